// Package shell reads shell commands without running them. It is not public API.
package shell

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxNesting bounds both the parser's recursion and the depth of its tree. Neither has a limit
// of its own, and a Go stack that overflows ends the process beyond recovery.
const maxNesting = 2000

// ErrTooDeep reports a command that is nested, or chained, too deeply to read.
var ErrTooDeep = errors.New("the command is nested too deeply")

// Parse reads a command line as Bash, keeping its comments.
func Parse(command string) (*syntax.File, error) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(shallowReader{strings.NewReader(command)}, "")
	if err != nil {
		return nil, err
	}
	depth := 0
	syntax.Walk(file, func(n syntax.Node) bool {
		if n == nil {
			depth--
		} else {
			depth++
		}
		if depth > maxNesting {
			err = ErrTooDeep
		}
		return err == nil
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// shallowReader fails once its caller's stack is too deep. The parser reads a kilobyte at a time,
// which makes this the one place to stop it on its way down.
type shallowReader struct{ *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	// Short commands, which cannot go deep, are spared the cost of looking.
	if r.Size() > maxNesting && runtime.Callers(maxNesting, make([]uintptr, 1)) > 0 {
		return 0, ErrTooDeep
	}
	return r.Reader.Read(p)
}

// Calls lists the simple commands that have a program, at any depth, in source order.
func Calls(file *syntax.File) []*syntax.CallExpr {
	var calls []*syntax.CallExpr
	syntax.Walk(file, func(n syntax.Node) bool {
		if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			calls = append(calls, call)
		}
		return true
	})
	return calls
}

// Span is where a node stands in the source, in bytes.
func Span(n syntax.Node) (start, end int) { return int(n.Pos().Offset()), int(n.End().Offset()) }
