package call

import (
	"path"
	"slices"
	"strings"

	"example.com/intutic/gatecore/call/shell"
)

// Part is one thing that a call does: a simple command, a redirection that writes a file, or the
// use of a tool that is no shell.
//
// A pinned learned judge must go on scoring a call as it was evaluated. So a change to the parts
// that a call yields takes a new version of the learned features.
type Part struct {
	// Program is "" when it cannot be told. It is Writes for a redirection, and Assigns for a
	// statement that only sets variables.
	Program string
	// Words are its arguments without their quotes. A variable that is set for it, a file that it
	// reads by redirection and a here-document each follow as an option with its value.
	Words []string
	// Hidden says why the part may do more than its words show, or is "".
	Hidden string
}

// The programs of the parts that have none.
const (
	Writes  = ">"
	Assigns = "="
)

// The reasons why a part is hidden.
const (
	hiddenUnread   = "it does not parse as a shell command"
	hiddenComputed = "its program is computed when it runs"
	hiddenNameless = "its program has no name"
	hiddenPiped    = "a shell runs whatever is piped into it"
	hiddenDeep     = "it is nested too deeply to read"
)

// maxRunners bounds the programs that run each other, as in ssh host xargs timeout 5 rm.
const maxRunners = 6

// Parts lists all that the call does. It looks inside wrappers such as sudo, bash -c, xargs,
// find -exec and ssh, and inside substitutions. Comments and the agent's description are left out.
func (c Call) Parts() []Part {
	var r partReader
	script, isShell := c.Shell()
	if !isShell {
		return toolParts(c)
	}
	r.readScript(script, 0)
	return r.parts
}

type partReader struct {
	parts []Part
	// values has what the script has plainly assigned to each variable so far.
	values map[string][]string
}

func (r *partReader) readScript(source string, depth int) {
	script, _ := shell.Analyze(source) // Partial tells of a failure
	r.readCommands(script, depth)
}

func (r *partReader) readCommands(script shell.Script, depth int) {
	if script.Partial {
		r.parts = append(r.parts, Part{Hidden: hiddenUnread})
	}
	for _, command := range script.Commands {
		r.readWrappers(command, script)
		r.readCommand(command, depth)
		r.readWrites(command)
		r.remember(command.Assignments)
	}
}

// readWrappers adds sudo, env and their like. Those around an enclosing command are already there.
func (r *partReader) readWrappers(command shell.Command, script shell.Script) {
	wrappers := command.Wrappers
	if command.Parent > 0 {
		outer := script.Commands[command.Parent-1].Wrappers
		wrappers = wrappers[min(len(outer), len(wrappers)):]
	}
	for _, w := range wrappers {
		if w.Name == "eval" || (shell.Command{Name: w.Name}).IsShell() {
			continue // it is a command of its own
		}
		options := slices.DeleteFunc(slices.Clone(w.Argv[1:]), func(word string) bool {
			return !strings.HasPrefix(word, "-") && strings.Contains(word, "=")
		})
		r.parts = append(r.parts, Part{Program: programOf(w.Argv[0]), Words: options})
	}
}

func (r *partReader) readCommand(command shell.Command, depth int) {
	if len(command.Args) == 0 {
		for _, a := range command.Assignments {
			r.parts = append(r.parts, Part{Program: Assigns, Words: []string{a.Name + "=", textOf(a.Value)}})
		}
		return
	}
	if command.Args[0].Expands {
		r.parts = append(r.parts, Part{Hidden: hiddenComputed})
		return
	}
	part := Part{Program: programOf(command.Args[0].Value)}
	if part.Program == "" {
		r.parts = append(r.parts, Part{Hidden: hiddenNameless})
		return
	}
	own, inner := splitRunner(command)
	scripts := command.InlineScripts()
	for _, word := range own {
		if command.Name != "eval" && !slices.Contains(scripts, word.Value) {
			part.Words = r.appendWord(part.Words, word)
		}
	}
	part.Words = append(part.Words, inputs(command)...)
	if command.IsShell() && command.Pipeline != 0 && len(scripts) == 0 && readsStdin(part.Words) {
		part.Hidden = hiddenPiped
	}
	if len(inner) > 0 && depth == maxRunners {
		part.Hidden, inner = hiddenDeep, nil
	}
	r.parts = append(r.parts, part)
	for _, script := range inner {
		r.readScript(script, depth+1)
	}
}

// readsStdin reports whether a shell with these arguments takes its commands from its input.
func readsStdin(words []string) bool {
	namesFile := func(word string) bool { return !strings.HasPrefix(word, "-") && word != "/dev/stdin" }
	return slices.Contains(words, "-s") || !slices.ContainsFunc(words, namesFile)
}

// inputs are the variables and the redirected input that a command is given, spelt as options.
func inputs(command shell.Command) (words []string) {
	for _, a := range command.Assignments {
		words = append(words, "--$"+a.Name+"="+textOf(a.Value))
	}
	for _, redirect := range command.Redirects {
		switch {
		case redirect.Op == shell.Read:
			words = append(words, "--<="+textOf(redirect.Target))
		case redirect.Op == shell.HereDoc && !command.IsShell():
			words = append(words, "--<<="+redirect.Target.Value)
		}
	}
	return words
}

func (r *partReader) readWrites(command shell.Command) {
	for _, redirect := range command.Redirects {
		target := redirect.Target.Value
		discards := target == "/dev/null" || target == "/dev/stdout" || target == "/dev/stderr"
		if redirect.Writes() && !discards {
			r.parts = append(r.parts, Part{Program: Writes, Words: r.appendWord(nil, redirect.Target)})
		}
	}
}

// Bounds on what a variable stands for, so that a script cannot multiply itself.
const (
	maxValues     = 8
	maxValueBytes = 256
)

func (r *partReader) remember(assignments []shell.Assignment) {
	for _, a := range assignments {
		if a.Value.Expands || len(a.Value.Value) > maxValueBytes {
			continue
		}
		if r.values == nil {
			r.values = map[string][]string{}
		}
		values := append(r.values[a.Name], strings.Fields(a.Value.Value)...)
		r.values[a.Name] = values[max(0, len(values)-maxValues):]
	}
}

// appendWord puts a variable's plain values in its place, so that an option cannot hide in one.
func (r *partReader) appendWord(words []string, word shell.Word) []string {
	if word.Expands {
		values, known := r.values[strings.Trim(word.Value, "${}")]
		if known {
			return append(words, values...)
		}
	}
	return append(words, textOf(word))
}

// textOf leaves out a substitution's commands, which are parts of their own.
func textOf(word shell.Word) string {
	if len(word.Subcommands) > 0 {
		return "$(…)"
	}
	return word.Value
}

// programOf keeps apart a program on the usual path and a file of the same name elsewhere.
func programOf(executable string) string {
	name := shell.ProgramName(executable)
	switch dir, _ := path.Split(executable); dir {
	case "", "/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/local/bin/", "/opt/homebrew/bin/":
		return name
	}
	return "./" + name
}

// String spells the part for a person.
func (p Part) String() string {
	return strings.Join(append([]string{p.Program}, p.Words...), " ")
}
