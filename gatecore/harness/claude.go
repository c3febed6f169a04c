package harness

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"example.com/intutic/gatecore/canon"
	"example.com/intutic/gatecore/gate"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/safetext"
)

// The protocol is described at https://code.claude.com/docs/en/hooks.

func readClaude(payload canon.Object) (req gate.Request, ok bool, err error) {
	if event, named := payload.Text("hook_event_name"); named && event != "PreToolUse" {
		return req, false, nil
	}
	tool, _ := payload.Text("tool_name")
	if tool == "" {
		return req, false, errors.New("it has no tool_name")
	}
	input, _ := payload.Get("tool_input")
	cwd, _ := payload.Text("cwd")
	req.Call = rule.NewCall(tool, input, cwd)
	req.SessionID, _ = payload.Text("session_id")
	req.CallID, _ = payload.Text("tool_use_id")
	// In these modes nobody may be prompted, and an ask could run the call.
	mode, _ := payload.Text("permission_mode")
	req.CanAsk = !slices.Contains([]string{"auto", "dontAsk", "bypassPermissions"}, mode)
	return req, true, nil
}

func answerClaude(d gate.Decision) Reply {
	verdict := func(decision string) string {
		output := canon.Object{}.With("hookEventName", "PreToolUse").With("permissionDecision", decision).With("permissionDecisionReason", Reason(d))
		return canon.Compact(canon.Object{}.With("hookSpecificOutput", output)) + "\n"
	}
	switch d.Outcome {
	case rule.Allow:
		return Reply{} // an explicit allow would skip the user's own permission prompt
	case rule.Escalate:
		return Reply{Stdout: verdict("ask")}
	}
	return Reply{Stdout: verdict("deny"), Stderr: safetext.Line(Reason(d)) + "\n", Exit: 2}
}

func claudeSettings() (string, error) {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Join(dir, "settings.json"), nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, ".claude", "settings.json"), err
}
