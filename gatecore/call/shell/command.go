package shell

import (
	"slices"
	"strings"
)

// Command is one simple command, with its wrappers taken off.
type Command struct {
	// Name is the program's lower-case base name, without .exe, .cmd, .bat or .com. It is "" for
	// a statement that only assigns or redirects.
	Name string
	// Args start with the program.
	Args        []Word
	Assignments []Assignment
	// Redirects include those of the blocks around the command.
	Redirects []Redirect
	// Wrappers are the programs that run this one, outermost first: sudo, env, sh -c, eval.
	Wrappers []Wrapper
	// Statement numbers the command from 1. The stages of a pipeline share a Pipeline, and Parent
	// is the statement whose argument or script holds the command; both are 0 where there is none.
	Statement, Pipeline, Parent int
	// FunctionCall means that the script itself defines the program, and Recursive that this
	// call stands inside that definition.
	FunctionCall, Recursive bool
}

// Argv is the program and its arguments.
func (c Command) Argv() []string { return Values(c.Args) }

// Stdin lists the here-documents and here-strings that the command reads.
func (c Command) Stdin() []Word {
	var texts []Word
	for _, r := range c.Redirects {
		if r.Op == HereDoc {
			texts = append(texts, r.Target)
		}
	}
	return texts
}

// Assignment is NAME=value, before a command or on its own.
type Assignment struct {
	Name   string
	Value  Word
	Append bool
}

// The kinds of redirection.
const (
	Read      = "read"
	Write     = "write"
	Append    = "append"
	ReadWrite = "read_write"
	HereDoc   = "here_doc"
	Duplicate = "duplicate"
	Close     = "close"
)

// Redirect is one redirection. The target of a here-document or here-string is its text.
type Redirect struct {
	// FD is -1 for both outputs.
	FD     int
	Op     string
	Target Word
}

// Writes reports whether the target is a file that gets written.
func (r Redirect) Writes() bool { return r.Op == Write || r.Op == Append || r.Op == ReadWrite }

// Wrapper is a program that runs another. Argv holds its own arguments only.
type Wrapper struct {
	Name string
	Argv []string
}

// ProgramName reduces a program's path to the name that Command has.
func ProgramName(executable string) string {
	name := strings.ToLower(executable[strings.LastIndexAny(executable, `/\`)+1:])
	if dot := strings.LastIndexByte(name, '.'); dot > 0 &&
		slices.Contains([]string{".exe", ".cmd", ".bat", ".com"}, name[dot:]) {
		return name[:dot]
	}
	return name
}

// valuedOptions tells a wrapper from any other program, and lists its options that take a value.
func valuedOptions(program string) (options []string, wraps bool) {
	switch program {
	case "sudo":
		return strings.Fields(
			"-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type"), true
	case "doas":
		return []string{"-u", "-C"}, true
	case "env":
		return []string{"-u", "-C", "--unset", "--chdir"}, true
	case "exec":
		return []string{"-a"}, true
	}
	return nil, program == "command" || program == "nohup"
}

// unwrap names the command, after moving sudo, env and their like into its wrappers.
func (c *Command) unwrap() {
	for len(c.Args) > 0 {
		c.Name = ProgramName(c.Args[0].Value)
		valued, wraps := valuedOptions(c.Name)
		if !wraps {
			return
		}
		var assigned []Assignment
		next := 1
		for ; next < len(c.Args); next++ {
			arg := c.Args[next]
			name, value, assigns := strings.Cut(arg.Value, "=")
			if c.Name == "command" && strings.EqualFold(arg.Value, "-v") {
				return // it only looks the program up
			} else if slices.Contains(valued, arg.Value) {
				next++
			} else if strings.HasPrefix(arg.Value, "-") {
				continue
			} else if assigns {
				arg.Value = value
				assigned = append(assigned, Assignment{Name: name, Value: arg})
			} else {
				break
			}
		}
		if next >= len(c.Args) {
			return
		}
		c.Wrappers = append(c.Wrappers, Wrapper{c.Name, Values(c.Args[:next])})
		c.Assignments, c.Args = append(c.Assignments, assigned...), c.Args[next:]
	}
}

// IsShell reports whether the program is a shell.
func (c Command) IsShell() bool {
	switch c.Name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash":
		return true
	}
	return false
}

// InlineScripts are the scripts that a shell or eval is given to run. Their commands follow this
// one in its Script.
func (c Command) InlineScripts() []string {
	if c.Name == "eval" {
		return []string{strings.Join(c.Argv()[1:], " ")}
	}
	if !c.IsShell() {
		return nil
	}
	inline := false
	for i := 1; i < len(c.Args); i++ {
		arg := c.Args[i].Value
		switch {
		case strings.HasPrefix(arg, "--"):
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			inline = inline || strings.Contains(arg, "c")
			if strings.HasSuffix(arg, "o") { // -o pipefail
				i++
			}
		case inline:
			return []string{arg}
		default: // a file of commands
			return nil
		}
	}
	return Values(c.Stdin())
}
