package shell

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// MaxBytes is the longest script that is read.
	MaxBytes = 256 << 10
	// maxDepth bounds scripts and substitutions inside each other, each of which copies its text.
	maxDepth = 8
	// maxCommands and maxRedirects bound a script, since each command has those of its blocks too.
	maxCommands, maxRedirects = 4096, 64
)

// ErrTooLong reports a script past MaxBytes.
var ErrTooLong = errors.New("the command is over 256 KiB")

// Script is what can be told about a command line without running it.
type Script struct {
	// Commands are in source order, each before those that are nested in it.
	Commands []Command
	// Static means that the commands are exactly what will run: the script has no variable,
	// substitution, here-document, eval, inline script or function.
	Static bool
	// Partial means that a script did not parse, lay too deep or held too much, so commands may be missing.
	Partial bool
}

// Analyze lists a script's simple commands. It looks through sudo, doas, env, exec, command and
// nohup, and into sh -c, eval, substitutions and here-documents that are fed to a shell.
func Analyze(source string) (Script, error) {
	if len(source) > MaxBytes {
		return Script{Partial: true}, ErrTooLong
	}
	r := reader{script: Script{Static: true}}
	err := r.read(source, scope{})
	return r.script, err
}

// AnalyzeArgv is Analyze for a program that is started without a shell.
func AnalyzeArgv(argv []string) Script {
	r := reader{script: Script{Static: true}}
	c := r.open(scope{})
	for _, arg := range argv {
		c.Args = append(c.Args, literal(arg))
	}
	r.finish(c, scope{})
	return r.script
}

type reader struct {
	script    Script
	pipelines int
	functions map[string]bool
}

// scope is what a command inherits from all that stands around it.
type scope struct {
	source           string
	depth            int
	parent, pipeline int
	function         string
	redirects        []Redirect
	wrappers         []Wrapper
}

func (in scope) text(n syntax.Node) string {
	start, end := Span(n)
	end = min(end, len(in.source))
	return in.source[min(start, end):end]
}

func (r *reader) giveUp() { r.script.Partial, r.script.Static = true, false }

func (r *reader) read(source string, in scope) error {
	file, err := Parse(source)
	if err != nil {
		r.giveUp()
		return err
	}
	in.source = source
	r.inside(file, in)
	return nil
}

// inside reads the outermost statements below a node.
func (r *reader) inside(node syntax.Node, in scope) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			r.statement(n, in)
			return false
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp:
			r.script.Static = false
		}
		return true
	})
}

// substitutions reads the commands in part of a word, and returns their statements.
func (r *reader) substitutions(part syntax.Node, in scope) (statements []int) {
	if in.depth == maxDepth {
		r.giveUp()
		return nil
	}
	first := len(r.script.Commands)
	r.inside(part,
		scope{source: in.source, depth: in.depth + 1, parent: in.parent, function: in.function, wrappers: in.wrappers})
	for _, c := range r.script.Commands[first:] {
		if c.Parent == in.parent {
			statements = append(statements, c.Statement)
		}
	}
	return statements
}

func (r *reader) statement(s *syntax.Stmt, in scope) {
	if len(r.script.Commands) >= maxCommands || len(in.redirects)+len(s.Redirs) > maxRedirects {
		r.giveUp()
		return
	}
	switch cmd := s.Cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause:
		r.simple(s, in)
		return
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			if r.functions == nil {
				r.functions = map[string]bool{}
			}
			in.function, r.functions[cmd.Name.Value] = cmd.Name.Value, true
		}
		r.script.Static = false
	case *syntax.BinaryCmd:
		if (cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll) && in.pipeline == 0 {
			r.pipelines++
			in.pipeline = r.pipelines
		}
	}
	in.redirects = r.redirects(s, in)
	r.inside(s.Cmd, in)
}

// open takes the next statement's place, so that a command comes before its substitutions.
func (r *reader) open(in scope) Command {
	c := Command{
		Statement: len(r.script.Commands) + 1,
		Pipeline:  in.pipeline,
		Parent:    in.parent,
		Wrappers:  slices.Clip(in.wrappers),
	}
	r.script.Commands = append(r.script.Commands, c)
	return c
}

func (r *reader) simple(s *syntax.Stmt, in scope) {
	c := r.open(in)
	in.parent = c.Statement
	assign := func(a *syntax.Assign) {
		if value := r.word(a.Value, in); a.Name != nil && !a.Naked {
			c.Assignments = append(c.Assignments, Assignment{a.Name.Value, value, a.Append})
		}
		if a.Array != nil {
			r.inside(a.Array, in)
		}
	}
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		for _, a := range cmd.Assigns {
			assign(a)
		}
		for _, w := range cmd.Args {
			c.Args = append(c.Args, r.word(w, in))
		}
	case *syntax.DeclClause:
		c.Args = []Word{literal(cmd.Variant.Value)}
		for _, a := range cmd.Args {
			assign(a)
			c.Args = append(c.Args, literal(in.text(a)))
		}
	}
	c.Redirects = r.redirects(s, in)
	r.finish(c, in)
}

// finish stores a command, and reads the script that it hands to a shell.
func (r *reader) finish(c Command, in scope) {
	c.unwrap()
	if len(c.Args) > 0 && r.functions[c.Args[0].Value] {
		c.FunctionCall, c.Recursive = true, c.Args[0].Value == in.function
	}
	r.script.Commands[c.Statement-1] = c
	for _, script := range c.InlineScripts() {
		r.script.Static = false
		if in.depth == maxDepth || len(script) > MaxBytes {
			r.giveUp()
			continue
		}
		wrappers := append(slices.Clip(c.Wrappers), Wrapper{c.Name, c.Argv()})
		_ = r.read(script, scope{depth: in.depth + 1, parent: c.Statement, wrappers: wrappers}) // Partial tells of it
	}
}

func (r *reader) redirects(s *syntax.Stmt, in scope) []Redirect {
	all := slices.Clip(in.redirects)
	for _, written := range s.Redirs {
		re := Redirect{FD: 1, Op: Write, Target: r.word(written.Word, in)}
		op := written.Op.String()
		switch op {
		case "<":
			re.Op = Read
		case "<>":
			re.Op = ReadWrite
		case ">>", "&>>":
			re.Op = Append
		case "<<", "<<-":
			re.Op, r.script.Static = HereDoc, false
			// a quoted delimiter keeps the text as it is
			if written.Hdoc != nil && re.Target.Source != re.Target.Value {
				re.Target = literal(written.Hdoc.Lit())
			} else {
				re.Target = r.parts(written.Hdoc, in, inHereDoc)
			}
		case "<<<":
			re.Op, r.script.Static = HereDoc, false
		case "<&", ">&":
			if target := re.Target.Value; target == "-" {
				re.Op = Close
			} else if op == "<&" || strings.Trim(target, "0123456789-") == "" {
				re.Op = Duplicate
			} else {
				re.FD = -1
			}
		}
		switch {
		case written.N != nil:
			re.FD, _ = strconv.Atoi(written.N.Value)
		case op[0] == '<':
			re.FD = 0
		case op[0] == '&':
			re.FD = -1
		}
		all = append(all, re)
	}
	return all
}
