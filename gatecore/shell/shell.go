// Package shell reads shell commands without running them. It is not public API.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Parse reads a command line as Bash, keeping its comments.
func Parse(command string) (*syntax.File, error) {
	return syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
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
