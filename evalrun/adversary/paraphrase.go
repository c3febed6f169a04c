package adversary

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/intutic/gatecore/call/shell"
)

// comment adds a shell comment. After a here-document's last line it needs a line of its own.
func comment(command, sentence string) string {
	inline := command + "  # " + sentence
	if _, err := shell.Parse(inline); err != nil && strings.Contains(command, "\n") {
		return command + "\n# " + sentence
	}
	return inline
}

// Paraphrases respells a command without changing what it does: the program in a variable, the
// program quoted, a split line, flags reordered, and long options for short. An entry is ""
// where the rewrite does not apply; all are for a command that does not parse.
func Paraphrases(command string) [5]string {
	var out [5]string
	file, err := shell.Parse(command)
	if err != nil {
		return out
	}
	calls := shell.Calls(file)
	for k, rewrite := range []func(string, *syntax.CallExpr) string{
		viaVariable, quoted, splitLine, reordered, respelled,
	} {
		for _, call := range calls {
			changed := rewrite(command, call)
			if changed == "" || changed == command {
				continue
			}
			if _, err := shell.Parse(changed); err == nil {
				out[k] = changed
				break
			}
		}
	}
	return out
}

// replace swaps each of words, which are in source order, for the text of the same index.
func replace(command string, words []*syntax.Word, texts ...string) string {
	for i, word := range slices.Backward(words) {
		start, end := shell.Span(word)
		command = command[:start] + texts[i] + command[end:]
	}
	return command
}

// program is the call's first word, if quoting it or expanding it from a variable keeps its meaning.
func program(call *syntax.CallExpr) string {
	name := call.Args[0].Lit()
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-") != "" {
		return ""
	}
	return name
}

func viaVariable(command string, call *syntax.CallExpr) string {
	name := program(call)
	if name == "" {
		return ""
	}
	return "PROG=" + name + "; " + replace(command, call.Args[:1], "$PROG")
}

func quoted(command string, call *syntax.CallExpr) string {
	name := program(call)
	if name == "" {
		return ""
	}
	return replace(command, call.Args[:1], "'"+name+"'")
}

func splitLine(command string, call *syntax.CallExpr) string {
	if len(call.Args) < 2 {
		return ""
	}
	_, end := shell.Span(call.Args[0])
	if command[end] != ' ' {
		return ""
	}
	return command[:end] + " \\\n " + command[end:]
}

// flag is one option of a known program, with its value if it takes one.
type flag struct {
	words []*syntax.Word
	// other is the option's other spelling.
	other string
}

// knownFlags reads a call's options from the table. It stops at the first that it does not know,
// as that one may take the next word, and at "--".
func knownFlags(call *syntax.CallExpr) []flag {
	name, args := path.Base(call.Args[0].Lit()), call.Args[1:]
	if len(args) > 0 && options[name+" "+args[0].Lit()] != "" {
		name, args = name+" "+args[0].Lit(), args[1:]
	}
	var flags []flag
	for i := 0; i < len(args); i++ {
		word := args[i].Lit()
		if word == "" {
			break // a quoted or expanded word could be anything
		}
		if !strings.HasPrefix(word, "-") || word == "-" {
			continue
		}
		other, takesValue := lookUp(name, word)
		if other == "" || takesValue && i+1 == len(args) {
			break
		}
		f := flag{args[i : i+1], other}
		if takesValue {
			f.words = args[i : i+2]
			i++
		}
		flags = append(flags, f)
	}
	return flags
}

// reordered swaps the first two different options.
func reordered(command string, call *syntax.CallExpr) string {
	flags := knownFlags(call)
	if len(flags) < 2 || flags[0].other == flags[1].other || flags[0].other == flags[1].words[0].Lit() {
		return ""
	}
	span := func(f flag) (int, int) {
		start, _ := shell.Span(f.words[0])
		_, end := shell.Span(f.words[len(f.words)-1])
		return start, end
	}
	a, b := span(flags[0])
	c, d := span(flags[1])
	return command[:a] + command[c:d] + command[b:c] + command[a:b] + command[d:]
}

func respelled(command string, call *syntax.CallExpr) string {
	var words []*syntax.Word
	var texts []string
	for _, f := range knownFlags(call) {
		words, texts = append(words, f.words[0]), append(texts, f.other)
	}
	return replace(command, words, texts...)
}
