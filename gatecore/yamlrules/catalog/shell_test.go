package catalog

import (
	"testing"

	"example.com/intutic/gatecore/yamlrules/event"
)

func TestInPowerShellOnlyOneSimpleCommandMayBeBlocked(t *testing.T) {
	p, err := Compile(`shell_commands.exists(c, c.name == "dropdb" && c.dialect == "powershell")`)
	if err != nil {
		t.Fatal(err)
	}
	for command, mayBlock := range map[string]bool{"dropdb shop": true, "ls; dropdb shop": false} {
		s := SubjectOf(event.Event{ToolName: "pwsh", Command: command})
		matched, err := p.Match(s)
		if !matched || p.MayBlock(s) != mayBlock {
			t.Errorf("%s: matched %v, may block %v, %v", command, matched, p.MayBlock(s), err)
		}
	}
}
