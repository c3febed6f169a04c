package transcript

import "strings"

func claudeWrote(r record) bool {
	switch r.text("type") {
	case "user", "assistant":
		return r.has("sessionId") && r.has("message")
	case "summary":
		return r.has("leafUuid")
	case "file-history-snapshot", "queue-operation":
		return true
	}
	return false
}

func readClaude(_ string, calls *queue) func(record) {
	return func(r record) {
		blocks := r.child("message").list("content")
		for _, block := range blocks {
			switch block.text("type") {
			case "tool_use":
				c := Call{Session: r.text("sessionId"), ID: block.text("id"), At: r.time()}
				calls.add(c, block.text("name"), block["input"], r.text("cwd"))
			case "tool_result":
				o := outcome{result: block["content"], failed: field[bool](block, "is_error")}
				o.declined = o.failed && claudeDeclined(r.text("toolDenialKind"), block.prose("content"))
				// toolUseResult is what the hook sees, but it belongs to the line, not to a block.
				if !o.failed && len(blocks) == 1 && r.has("toolUseResult") {
					o.result = r["toolUseResult"]
				}
				calls.finish(block.text("tool_use_id"), o)
			}
		}
	}
}

// claudeDeclined falls back on the text for builds that record no kind of denial.
func claudeDeclined(kind, text string) bool {
	if kind != "" {
		return kind == "user-rejected"
	}
	return strings.HasPrefix(text, "The user doesn't want to proceed with this tool use")
}
