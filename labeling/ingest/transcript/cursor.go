package transcript

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

func cursorWrote(r record) bool {
	return !r.has("type") && r.has("role") && r.child("message").has("content")
}

// readCursor has only calls to give: Cursor records no results, times or dependable ids.
func readCursor(path string, calls *queue) func(record) {
	session := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	return func(r record) {
		for i, block := range r.child("message").list("content") {
			if block.text("type") == "tool_use" {
				c := Call{Session: session, ID: fmt.Sprintf("%s:%d:%d", session, calls.line, i)}
				tool, arguments := cursorCall(block)
				calls.finish(calls.add(c, tool, arguments, block.child("input").text("working_directory")), outcome{})
			}
		}
	}
}

// cursorCall renames a call as the hook event that judges it would report it.
func cursorCall(block record) (tool string, arguments json.RawMessage) {
	tool, input := block.text("name"), block.child("input")
	switch {
	case tool == "Shell" && input.has("command"):
		return tool, command(input["command"])
	case tool == "CallMcpTool" && input.has("toolName"):
		return "MCP:" + input.text("toolName"), input.unwrapped("arguments")
	case tool == "StrReplace":
		tool = "Write"
	}
	return tool, block["input"]
}
