package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func TestVersionAndCompletion(t *testing.T) { runScripts(t, "testdata/about") }

// commands lists a node and the visible commands under it, in the order of the help.
func commands(node *kong.Node) []*kong.Node {
	all := []*kong.Node{node}
	for _, child := range node.Children {
		if !child.Hidden {
			all = append(all, commands(child)...)
		}
	}
	return all
}

func TestEveryHelpHasAnExampleThatParses(t *testing.T) {
	for _, node := range commands(newParser(new(cli)).Model.Node) {
		examples := examplesIn(t, node.Help+"\n"+node.Detail)
		if len(examples) == 0 {
			t.Errorf("%s --help has no example", node.FullPath())
		}
		for _, args := range examples {
			if trace, err := kong.Trace(newParser(new(cli)), args); err != nil || trace.Error != nil ||
				trace.Selected() == nil {
				t.Errorf("%s --help: the example %q does not parse", node.FullPath(), args)
			}
		}
	}
}

// examplesIn gives the arguments of each run of intutic in a help text's indented lines.
func examplesIn(t *testing.T, help string) (examples [][]string) {
	for line := range strings.Lines(strings.ReplaceAll(help, "\\\n", "")) {
		if !strings.HasPrefix(line, "  ") || !strings.Contains(line, "intutic ") {
			continue
		}
		script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		for node := range syntax.Preorder(script) {
			if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "intutic" {
				args, err := expand.Fields(nil, call.Args[1:]...)
				if err != nil {
					t.Fatalf("%s: %v", line, err)
				}
				examples = append(examples, args)
			}
		}
	}
	return examples
}
