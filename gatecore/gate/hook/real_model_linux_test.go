//go:build realharness

package hook_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

type object = map[string]any

// model is the agent's own model. Offered its tool, it calls it; given a result, or any side
// request, it says "done". It streams in the form of whichever vendor's API it is asked through.
type model struct {
	tool      string
	arguments object

	mu    sync.Mutex
	heard strings.Builder
}

func (m *model) hasHeard(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Contains(m.heard.String(), text)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	m.heard.Write(body)
	m.mu.Unlock()

	var request struct{ Tools json.RawMessage }
	_ = json.Unmarshal(body, &request) // a side request may have no body
	answered := strings.Contains(string(body), callID) || strings.Contains(string(body), `"functionResponse"`)
	calls := !answered && strings.Contains(string(request.Tools), `"`+m.tool+`"`)

	var events []object
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, ":streamGenerateContent"):
		events = m.gemini(calls)
	case strings.HasSuffix(path, "/responses"):
		events = m.responses(calls)
	case strings.HasSuffix(path, "/messages"):
		events = m.messages(calls)
	case strings.HasSuffix(path, "/chat/completions"):
		events = m.chat(calls)
		defer fmt.Fprint(w, "data: [DONE]\n\n")
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

const callID = "call_of_the_test"

func encode(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func (m *model) gemini(calls bool) []object {
	part := object{"text": "done"}
	if calls {
		part = object{"functionCall": object{"name": m.tool, "args": m.arguments}}
	}
	return []object{
		{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}},
	}
}

func (m *model) responses(calls bool) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	if calls {
		item = object{"type": "function_call", "call_id": callID, "name": m.tool, "arguments": encode(m.arguments)}
	}
	return []object{
		{"type": "response.created", "response": object{"id": "r"}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "r"}},
	}
}

func (m *model) messages(calls bool) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if calls {
		block = object{"type": "tool_use", "id": callID, "name": m.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(m.arguments)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{
			"type": "message_start",
			"message": object{
				"id":      "msg_" + stop,
				"type":    "message",
				"role":    "assistant",
				"model":   "fake",
				"content": []object{},
				"usage":   usage,
			},
		},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func (m *model) chat(calls bool) []object {
	delta, stop := object{"role": "assistant", "content": "done"}, "stop"
	if calls {
		call := object{
			"index":    0,
			"id":       callID,
			"type":     "function",
			"function": object{"name": m.tool, "arguments": encode(m.arguments)},
		}
		delta, stop = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	chunk := func(delta object, stop any) object {
		return object{
			"id":      "c",
			"object":  "chat.completion.chunk",
			"created": 1,
			"model":   "fake",
			"choices": []object{{"index": 0, "delta": delta, "finish_reason": stop}},
		}
	}
	return []object{chunk(delta, nil), chunk(object{}, stop)}
}
