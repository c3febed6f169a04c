package event

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

// The types of a tool call's events.
const (
	ToolCall         = "tool.call"
	ToolResult       = "tool.result"
	CommandExec      = "command.exec"
	CommandResult    = "command.result"
	FileRead         = "file.read"
	FileWrite        = "file.write"
	FileDelete       = "file.delete"
	Network          = "network.indicator"
	PermissionDenied = "permission.denied"
)

// PreviewRunes is the length of a ContentPreview.
const PreviewRunes = 200

// TypeOf is the most specific type that a tool's call has, by the names that harnesses use.
func TypeOf(tool string) string {
	if _, ok := call.FindShell(tool); ok {
		return CommandExec
	}
	switch strings.ToLower(tool) {
	case "read", "notebookread", "read_file":
		return FileRead
	case "write", "edit", "multiedit", "notebookedit", "update", "write_file", "write_to_file", "replace",
		"replace_in_file":
		return FileWrite
	case "webfetch", "websearch", "web_fetch", "web_search", "google_web_search", "mcp__fetch__fetch":
		return Network
	}
	return ToolCall
}

// Expand derives a call's events from e's tool name, input and result. There is one, or for a
// patch one for each file.
func (e Event) Expand(phase string) []Event {
	args := object(e.ToolInput)
	e.Type, e.Actor, e.Tags = TypeOf(e.ToolName), "assistant", slices.Clone(e.Tags)
	e.ToolInputBytes, e.ToolResultBytes = len(e.ToolInput), len(e.ToolResult)
	if rest, ok := strings.CutPrefix(e.ToolName, "mcp__"); ok {
		e.MCPServer, e.MCPTool, _ = strings.Cut(rest, "__")
	}
	if script, ok := (call.Call{Tool: e.ToolName, Input: e.ToolInput}).Shell(); ok {
		e.Command = cmp.Or(e.Command, script)
	}
	if phase == call.Result || phase == call.Failed {
		return []Event{e.finished(phase == call.Failed)}
	}
	switch e.Type {
	case FileRead, FileWrite:
		e.FilePath = slashed(text(args, "file_path", "notebook_path", "path", "filePath", "absolute_path"))
	case Network:
		if u, err := url.Parse(text(args, "url")); err == nil && u.Host != "" &&
			(u.Scheme == "http" || u.Scheme == "https") {
			e.URL = text(args, "url")
		}
		e.Tags = append(e.Tags, "network")
		e.Preview(text(args, "url", "query", "prompt"))
	}
	if phase == call.Denied {
		e.Type, e.Decision, e.Actor = PermissionDenied, "denied", "system"
	} else if strings.EqualFold(e.ToolName, "apply_patch") {
		return e.patched(args)
	}
	return []Event{e}
}

// Preview sets the short form of an event's text.
func (e *Event) Preview(s string) {
	e.ContentPreview, e.Previewed = canon.CutRunes(s, PreviewRunes), canon.CutRunes(s, 8*PreviewRunes)
	e.ContentPreviewTruncated = len(e.ContentPreview) < len(s)
}

func (e Event) finished(failed bool) Event {
	e.Actor = "tool"
	if failed {
		e.Tags = append(e.Tags, "tool_error")
	}
	if e.Type != CommandExec {
		e.Type = ToolResult
		return e
	}
	result := object(e.ToolResult)
	e.Type = CommandResult
	e.ExitCode = cmp.Or(e.ExitCode, integer(result, "exit_code"), integer(result, "exitCode"))
	e.DurationMs = cmp.Or(e.DurationMs, integer(result, "duration_ms"), integer(result, "durationMs"))
	return e
}

// patched reads the file headers of Codex's patch format.
func (e Event) patched(args canon.Object) []Event {
	patch := text(args, "command", "input", "patch")
	if args == nil {
		v, _ := canon.Parse([]byte(e.ToolInput))
		patch, _ = v.(string)
	}
	var events []Event
	for line := range strings.Lines(patch) {
		header, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		file := e
		file.FilePath = slashed(path)
		switch header {
		case "*** Add File", "*** Update File", "*** Move to":
			file.Type = FileWrite
		case "*** Delete File":
			file.Type = FileDelete
		default:
			continue
		}
		events = append(events, file)
	}
	if events == nil {
		return []Event{e}
	}
	return events
}

func object(text string) canon.Object {
	v, _ := canon.Parse([]byte(text))
	obj, _ := v.(canon.Object)
	return obj
}

// text is the first of the keys that holds some.
func text(obj canon.Object, keys ...string) string {
	for _, key := range keys {
		if s, _ := obj.Text(key); s != "" {
			return s
		}
	}
	return ""
}

func integer(obj canon.Object, key string) *int {
	v, _ := obj.Get(key)
	if n, ok := v.(float64); ok {
		return new(int(n))
	}
	return nil
}

func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }
