package event

import (
	"strings"

	"example.com/intutic/gatecore/call"
)

// Of is a call in a situation as selectors see it, without the session, agent and time that only
// its source knows.
func Of(c call.Call, s call.Situation) []Event {
	whole := Event{
		ToolName:    c.Tool,
		ToolInput:   c.Input,
		ToolResult:  string(s.Result),
		ExitCode:    s.ExitCode,
		ProjectPath: strings.ReplaceAll(c.Cwd, `\`, "/"),
	}
	events := whole.Expand(s.Phase)
	if s.EventType != "" {
		events[0].Type = s.EventType
		return events[:1]
	}
	return events
}
