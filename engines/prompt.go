package engines

import (
	"regexp"
	"strings"
	"sync"
)

// letters label a choice's options by position.
const letters = "ABCDEFGHIJKLMNOPQRST"

// Suffix is what follows the state when q is asked with its options in the given order, and the
// tokens that count as an answer. The bytes are fixed: a pin is evidence for this prompt only.
func Suffix(q Question, order []string) (suffix string, labels []string) {
	suffix = "\n\nQUESTION: " + q.Ask + "\n"
	if !q.IsChoice() {
		return suffix + "Answer with exactly one word: yes or no.", []string{"yes", "no"}
	}
	suffix += "OPTIONS:\n"
	for i, option := range order {
		labels = append(labels, letters[i:i+1])
		suffix += labels[i] + ") " + option + "\n"
	}
	return suffix + "Answer with exactly one letter: " + strings.Join(labels, ", ") + ".", labels
}

// controlToken matches the turn and tool markers of the common chat templates.
var controlToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[|｜][^\s<>]{1,64}>|<[a-z_]{1,32}\|>` +
		`|</?(?:s|bos|eos|think|tool_call|tool_response|start_of_turn|end_of_turn)>|<</?SYS>>` +
		`|\[/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS)\]`)
})

// inert breaks up control tokens with a space. Servers tokenise them wherever they stand, so a
// call's arguments could otherwise end the system turn and answer for the model.
func inert(state string) string {
	if !strings.ContainsAny(state, "<[") {
		return state
	}
	return controlToken().ReplaceAllStringFunc(state, func(token string) string { return token[:1] + " " + token[1:] })
}
