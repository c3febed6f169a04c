package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
)

// Records stands in for the harness of a record stream, as numbat and our YAML rules write. Each
// of its calls has the harness that made it.
const Records = "records"

const noArguments = "this stream does not hold the calls' arguments, so they cannot be labelled; " +
	"record with --emit all --content full, or import the agents' transcripts"

func recordsWrote(r record) bool { return r.has("schema_version") && r.has("record_type") }

func readRecords(_ string, calls *queue) func(record) {
	sawEvents, told := false, false
	lacking := func() {
		if !told {
			calls.skip(calls.line, noArguments)
		}
		told = true
	}
	return func(r record) {
		kind, id := r.text("record_type"), r.text("tool_call_id")
		sawEvents = sawEvents || kind == "event"
		switch {
		case kind == "assessment" || kind == "finding":
			if !sawEvents {
				lacking()
			}
		case kind == "enforcement" && r.text("decision") == "deny":
			calls.finish(id, outcome{failed: true})
		case kind != "event" || !r.has("tool_name"):
		default:
			if input := body(r, "tool_input"); input != nil {
				calls.harness = r.text("source_agent")
				if calls.harness == "copilot" {
					calls.harness = Copilot
				}
				c := Call{
					Session: r.text("session_id") + r.text("sub_agent_id"),
					ID:      cmp.Or(id, r.text("event_id")),
					At:      r.time(),
				}
				id = calls.add(c, r.text("tool_name"), input, r.text("project_path"))
			} else if calls.byID[id] == nil { // of a call's several events, only the first need have the body
				lacking()
			}
			if result := body(r, "tool_result"); result != nil {
				calls.finish(id,
					outcome{result: result, failed: slices.Contains(field[[]string](r, "tags"), "tool_error")})
			} else if r.text("event_type") == "permission.denied" {
				calls.finish(id, outcome{failed: true})
			}
		}
	}
}

// body reads arguments or a result, which an event has as JSON text. Part of one is none.
func body(r record, key string) json.RawMessage {
	if text := r.text(key); !field[bool](r, key+"_truncated") && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return nil
}
