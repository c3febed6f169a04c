package collect

import (
	"cmp"
	"strings"
	"time"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/yamlrules/event"
)

// toEvents reads one log record. It gives none for a record that is not about an agent's activity,
// and the phase "" for one that no decision: rule is asked about.
func toEvents(resource []*common.KeyValue, log *logs.LogRecord) (events []event.Event, phase string) {
	a := attributesOf(resource, log.GetAttributes())
	name := cmp.Or(log.GetEventName(), a.text("event.name", "event_name"), log.GetBody().GetStringValue())
	e := event.Event{
		SourceType:  event.FromTelemetry,
		SourceAgent: agent(a.text("service.name") + " " + name),
		Confidence:  "medium",
		Evidence:    event.Evidence{ArtifactType: event.FromTelemetry},
		SessionID:   a.text("gen_ai.conversation.id", "conversation.id", "session.id"),
		Model:       a.text("gen_ai.request.model", "model"),
		ToolName:    a.text("tool_name", "function_name", "gen_ai.tool.name", "tool.name"),
		ToolCallID:  a.text("tool_use_id", "call_id", "gen_ai.tool.call.id"),
		Timestamp:   a.text("event.timestamp"),
	}
	if nanos := cmp.Or(log.GetTimeUnixNano(), log.GetObservedTimeUnixNano()); nanos != 0 {
		e.Timestamp = canon.Time(time.Unix(0, int64(nanos)))
	}
	switch kind := name[strings.LastIndex(name, ".")+1:]; {
	case kind == "user_prompt":
		e.Type, e.Actor, e.Content = event.Prompt, "user", a.text("prompt")
		e.ContentBytes = len(e.Content)
		e.Preview(e.Content)
	case kind == "conversation_starts" || kind == "session_start":
		e.Type, e.Actor = event.SessionStart, "system"
	case kind == "tool_decision":
		e.Type, e.Actor, e.Decision = "permission.approved", "system", "allowed"
		if !strings.HasPrefix(a.text("decision"), "accept") && !strings.HasPrefix(a.text("decision"), "approve") {
			e.Type, e.Decision = event.PermissionDenied, "denied"
		}
	case kind == "tool_result" || kind == "tool_call":
		return toolEvents(e, a, true)
	case a.text("gen_ai.operation.name") == "execute_tool" || a.text("gen_ai.tool.name", "tool.name") != "":
		return toolEvents(e, a,
			a.first("process.exit.code", "duration_ms") != nil && event.TypeOf(e.ToolName) == event.CommandExec)
	default:
		return nil, ""
	}
	return []event.Event{e}, ""
}

func agent(service string) string {
	for _, known := range []string{
		"claude-code", "codex", "gemini-cli", "qwen-code", "copilot", "opencode", "openclaw", "cursor", "goose",
	} {
		if word, _, _ := strings.Cut(known, "-"); strings.Contains(strings.ToLower(service), word) {
			return known
		}
	}
	return "unknown"
}

// toolEvents reads a tool's record; ran means that it was written after the call.
func toolEvents(e event.Event, a attributes, ran bool) ([]event.Event, string) {
	e.ToolInput = a.json("tool_input", "arguments", "function_args", "gen_ai.tool.call.arguments",
		"tool.call.arguments", "tool_parameters")
	e.ToolResult = a.json("output", "gen_ai.tool.call.result")
	e.MCPServer, e.ExitCode = a.text("mcp_server", "mcp_server_name"), a.integer("process.exit.code")
	e.DurationMs = a.integer("duration_ms")
	if e.DurationMs != nil && *e.DurationMs < 0 {
		e.DurationMs = nil
	}
	// Claude Code puts the command among its own parameters.
	parameters, _ := canon.Parse([]byte(a.json("tool_parameters")))
	own, _ := parameters.(canon.Object)
	full, _ := own.Text("full_command")
	short, _ := own.Text("bash_command")
	e.Command = cmp.Or(a.text("command", "process.command_line"), full, short)

	// This is the only record of the call, so a file or web tool keeps the type that names its target.
	as, kind := call.Observed, event.TypeOf(e.ToolName)
	if ran && (kind == event.CommandExec || kind == event.ToolCall || e.SourceAgent == "codex") {
		as = call.Result
	}
	if a.text("success") == "false" {
		e.Tags = []string{"tool_error"}
	}
	events := e.Expand(as)
	switch first := &events[0]; {
	case a.text("url.full") != "":
		first.Type, first.URL = event.Network, a.text("url.full")
	case a.text("file.path") != "":
		operations := map[string]string{
			"write":  event.FileWrite,
			"create": event.FileWrite,
			"edit":   event.FileWrite,
			"delete": event.FileDelete,
		}
		if first.Type != event.FileWrite {
			first.Type = event.FileRead
		}
		first.Type, first.FilePath = cmp.Or(operations[a.text("file.operation")], first.Type), a.text("file.path")
	}
	if e.ToolResult != "" {
		return events, call.Result
	}
	return events, call.Observed
}
