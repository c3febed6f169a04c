package harness

import "slices"

// Claude Code's protocol, and those that follow it.

// claude is described at https://code.claude.com/docs/en/hooks.
var claude = protocol{
	tool:    "tool_name",
	input:   "tool_input",
	cwd:     "cwd",
	session: "session_id",
	call:    "tool_use_id",
	result:  "tool_response",
	refine: func(e *Event) error {
		// In these modes nobody may be prompted, and an ask could run the call.
		e.CanAsk = !slices.Contains([]string{"auto", "dontAsk", "bypassPermissions"},
			text(e.Payload, "permission_mode"))
		return nil
	},
	refuse: denyAndFail,
	ask:    verdict("ask"),
}

// codex is described at https://developers.openai.com/codex/hooks. It runs the call after an ask,
// or after an answer with a key that it does not know.
var codex = protocol{
	tool:    "tool_name",
	input:   "tool_input",
	cwd:     "cwd",
	session: "session_id",
	call:    "tool_use_id",
	result:  "tool_response",
	refuse:  verdict("deny"),
}

// muse is described at https://dev.meta.ai/docs/muse-code/extending.
var muse = protocol{
	tool:    "tool_name",
	input:   "tool_input",
	cwd:     "cwd",
	session: "session_id",
	call:    "tool_use_id",
	result:  "tool_response",
	pass:    "{}\n",
	refuse:  denyAndFail,
}

func verdict(decision string) func(string) Reply {
	return func(reason string) Reply {
		return printing("hookSpecificOutput",
			object("hookEventName", "PreToolUse", "permissionDecision", decision, "permissionDecisionReason", reason))
	}
}

func denyAndFail(reason string) Reply { return verdict("deny")(reason).failing(reason) }
