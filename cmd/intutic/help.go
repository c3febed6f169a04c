package main

import (
	"strings"

	"github.com/alecthomas/kong"
)

const description = `Rules that a self-hosted model judges on AI agents' tool calls, and the evidence to trust them.

Example, which needs no model:

  intutic studio --demo

Exit codes:

  0  success
  1  an error, a wrong command line or a failed check
  2  from a hook: a wrong command line, or a refusal where the harness
     wants this code`

func newParser(c *cli) *kong.Kong {
	parser := kong.Must(c, kong.Name("intutic"), kong.Description(description),
		kong.Vars{"version": thisBuild().String()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true}))
	for _, group := range parser.Model.Children {
		if group.Detail == "" && len(group.Children) > 0 {
			group.Detail = firstExample(group.Children[0].Detail)
		}
	}
	return parser
}

// firstExample lets a group of commands show its first command's example.
func firstExample(help string) string {
	_, examples, _ := strings.Cut(help, ":\n\n  ")
	first, _, _ := strings.Cut(examples, "\n")
	return "Example:\n\n  " + first
}
