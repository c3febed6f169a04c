package transcript

import (
	"cmp"
	"slices"
	"strings"
)

func copilotWrote(r record) bool {
	return r.has("data") && slices.Contains([]string{"session.start", "session.resume", "tool.execution_start"},
		r.text("type"))
}

func readCopilot(_ string, calls *queue) func(record) {
	var session, cwd string
	asking := map[string]string{} // from an open permission request to its call
	return func(r record) {
		data := r.child("data")
		add := func(call record, nameKey string) {
			c := Call{Session: session, ID: call.text("toolCallId"), At: r.time()}
			calls.add(c, call.text(nameKey), call.unwrapped("arguments"), cwd)
		}
		switch r.text("type") {
		case "session.start", "session.resume":
			session, cwd = cmp.Or(data.text("sessionId"), session), cmp.Or(data.child("context").text("cwd"), cwd)
		case "session.context_changed":
			cwd = cmp.Or(data.text("cwd"), cwd)
		case "assistant.message":
			for _, request := range data.list("toolRequests") {
				add(request, "name")
			}
		case "tool.execution_start":
			add(data, "toolName")
		case "permission.requested":
			asking[data.text("requestId")] = data.child("permissionRequest").text("toolCallId")
		case "permission.completed":
			if data.child("result").text("kind") == "denied-interactively-by-user" {
				calls.note(asking[data.text("requestId")], outcome{declined: true})
			}
			delete(asking, data.text("requestId"))
		case "tool.execution_complete":
			o := outcome{result: data["result"], failed: !field[bool](data, "success")}
			if o.failed && data.has("error") {
				o.result = data["error"]
				o.declined = strings.HasPrefix(data.child("error").text("message"), "The user rejected this tool call")
			}
			calls.finish(data.text("toolCallId"), o)
		}
	}
}
