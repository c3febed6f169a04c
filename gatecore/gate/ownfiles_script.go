package gate

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/call/shell"
)

// among reports whether word is in a list that spaces part.
func among(word, list string) bool { return word != "" && strings.Contains(" "+list+" ", " "+word+" ") }

const (
	readers = "cat head tail less more bat ls tree stat file wc du df grep egrep fgrep rg jq cut nl od strings diff " +
		"cmp comm " +
		"sha256sum shasum md5sum readlink realpath dirname basename test [ echo printf pwd which type true export sh " +
		"bash zsh dash ksh ash eval"
	gitReaders   = "add blame commit diff grep log ls-files show status"
	removers     = "rm rmdir shred trash mv"
	runners      = "timeout nice ionice stdbuf setsid xargs watch"
	interpreters = "python node deno bun perl ruby php awk gawk pwsh powershell cmd osascript"
)

func (p *place) inScript(arg shell.Argument) string {
	script := arg.Script()
	// What a reader prints into xargs becomes the operands of another program.
	fed := map[int]bool{}
	for _, c := range script.Commands {
		if c.Name == "xargs" && c.Pipeline != 0 &&
			!slices.ContainsFunc(c.Argv(), func(a string) bool { return among(a, readers) }) {
			fed[c.Pipeline] = true
		}
	}
	for _, c := range script.Commands {
		if hit := p.inCommand(c, fed[c.Pipeline]); hit != "" {
			return hit
		}
	}
	if script.Partial {
		return p.inCode(arg.Text)
	}
	return ""
}

func (p *place) inCommand(c shell.Command, feedsXargs bool) string {
	for _, a := range c.Assignments {
		p.vars[a.Name] = p.expand(a.Value.Value)
	}
	for _, r := range c.Redirects {
		if r.Writes() {
			if hit := p.reaches(r.Target.Value, false); hit != "" {
				return hit
			}
		}
	}
	if c.Name == "" {
		return ""
	}
	args := c.Argv()[1:]
	switch {
	case c.Name == "cd" || c.Name == "pushd":
		p.enter(append([]string{"~"}, args...)[len(args)])
		return ""
	case c.Name == "intutic":
		return p.inIntutic(args)
	case among(c.Name, runners) && slices.ContainsFunc(args, isIntutic):
		return p.inIntutic(args[slices.IndexFunc(args, isIntutic)+1:])
	case c.Name == "apply_patch":
		return p.inPatch(strings.Join(append(args, shell.Values(c.Stdin())...), "\n"))
	case among(strings.TrimRight(c.Name, "0123456789."), interpreters):
		return p.inCode(strings.Join(append(args, shell.Values(c.Stdin())...), " "))
	case reads(c.Name, args) && !feedsXargs:
		return ""
	case among(c.Name, "cp rsync") && len(args) > 0 && !slices.ContainsFunc(args, namesTarget):
		args = args[len(args)-1:]
	}
	for i, arg := range args {
		_, value, _ := strings.Cut(arg, "=") // of=FILE, --output=FILE
		removed := among(c.Name, removers) && (c.Name != "mv" || i < len(args)-1)
		for _, name := range append(braces(arg), value) {
			if hit := p.reaches(name, removed); hit != "" {
				return hit
			}
		}
	}
	return ""
}

func namesTarget(arg string) bool { return arg == "-t" || strings.HasPrefix(arg, "--target") }

// reads reports whether a command leaves the files that it names as they are.
func reads(program string, args []string) bool {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
		})
	}
	switch program {
	case "git":
		return len(args) > 0 && among(args[0], gitReaders) && !has("--output")
	case "sed":
		return !has("-i", "--in-place", "-Ei", "-ri", "-ni")
	case "sort":
		return !has("-o", "--output")
	case "find":
		return !has("-delete", "-exec", "-ok", "-fprint", "-fls")
	}
	return among(program, readers)
}

// braces expands the first {a,b} in a word.
func braces(word string) []string {
	before, rest, _ := strings.Cut(word, "{")
	list, after, closed := strings.Cut(rest, "}")
	if !closed || !strings.Contains(list, ",") || len(word) > maxPathBytes {
		return []string{word}
	}
	words := strings.Split(list, ",")
	for i, item := range words {
		words[i] = before + item + after
	}
	return words
}

// inCode is for text whose meaning is unknown: any mention of a protected path counts.
func (p *place) inCode(code string) string {
	for word := range strings.FieldsFuncSeq(code, func(r rune) bool {
		return strings.ContainsRune(" \t\r\n'\"`(),;=+<>|&[]", r)
	}) {
		if strings.ContainsAny(word, `/\.`) {
			if hit := p.reaches(word, false); hit != "" {
				return hit
			}
		}
	}
	return ""
}
