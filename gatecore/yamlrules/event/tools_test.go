package event

import (
	"fmt"
	"strings"
	"testing"

	"example.com/intutic/gatecore/call"
)

func TestACallGetsItsMostSpecificType(t *testing.T) {
	const patch = `"*** Begin Patch\n*** Update File: a.go\n+x\n*** Delete File: b.go\n*** End Patch"`
	for _, c := range [][4]string{
		{"Bash", `{"command":"ls"}`, call.Pre, "command.exec ls"},
		{"shell", `{"command":["sh","-c","echo 'a'; b"]}`, call.Pre, `command.exec sh -c 'echo '\''a'\''; b'`},
		{"Bash", `{"command":"ls"}`, call.Failed, "command.result ls tool_error 3"},
		{"Bash", `{"command":"ls"}`, call.Denied, "permission.denied ls"},
		{"Read", `{"file_path":"C:\\x\\y"}`, call.Pre, "file.read C:/x/y"},
		{"Read", `{"file_path":"x"}`, call.Result, "tool.result"},
		{"NotebookEdit", `{"notebook_path":"n"}`, call.Pre, "file.write n"},
		{"WebFetch", `{"url":"https://example.org/a"}`, call.Pre, "network.indicator https://example.org/a network"},
		{"WebFetch", `{"url":"file:///etc/passwd"}`, call.Pre, "network.indicator network"},
		{"mcp__db__run__sql", `{}`, call.Pre, "tool.call db run__sql"},
		{"Grep", `[1]`, call.Pre, "tool.call"},
		{"apply_patch", patch, call.Pre, "file.write a.go file.delete b.go"},
		{"apply_patch", `{"command":` + patch + `}`, call.Pre, "file.write a.go file.delete b.go"},
	} {
		var words []string
		for _, e := range (Event{ToolName: c[0], ToolInput: c[1], ToolResult: `{"exit_code":3}`}).Expand(c[2]) {
			words = append(append(words, e.Type, e.Command, e.FilePath, e.URL, e.MCPServer, e.MCPTool), e.Tags...)
			if e.ExitCode != nil {
				words = append(words, fmt.Sprint(*e.ExitCode))
			}
		}
		if got := strings.Join(strings.Fields(strings.Join(words, " ")), " "); got != c[3] {
			t.Errorf("%v: got %q", c, got)
		}
	}
}
