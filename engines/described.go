package engines

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

const meaningsHeader = "\nWHAT EACH OPTION MEANS:"

// Described is a choice whose options, in sorted order, each come with a meaning. The meanings
// are part of its wording, so that any adapter sends them and AnswerKey covers them.
func Described(name, instructions string, meanings map[string]string) Question {
	q := Question{Name: name, Ask: instructions + meaningsHeader, Options: slices.Sorted(maps.Keys(meanings))}
	for _, option := range q.Options {
		q.Ask += "\n" + option + ": " + strconv.Quote(meanings[option])
	}
	return q
}

// Meanings undoes Described. Any other question is all instructions, with no meanings.
func (q Question) Meanings() (instructions string, meanings map[string]string) {
	at := strings.LastIndex(q.Ask, meaningsHeader+"\n")
	if at < 0 {
		return q.Ask, nil
	}
	meanings = map[string]string{}
	for line := range strings.SplitSeq(q.Ask[at+len(meaningsHeader)+1:], "\n") {
		option, quoted, _ := strings.Cut(line, ": ")
		meaning, err := strconv.Unquote(quoted)
		if err != nil {
			return q.Ask, nil
		}
		meanings[option] = meaning
	}
	return q.Ask[:at], meanings
}
