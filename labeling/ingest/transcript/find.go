package transcript

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Find lists the transcripts in each harness's usual place, following the variables that move it.
// A folder that is missing or unreadable holds none.
func Find(userHome string, getenv func(string) string) []string {
	root := func(variable string, usual ...string) string {
		return cmp.Or(getenv(variable), filepath.Join(userHome, filepath.Join(usual...)))
	}
	openCode := filepath.Join(root("XDG_DATA_HOME", ".local", "share"), "opencode")
	database := cmp.Or(getenv("OPENCODE_DB"), "opencode.db")
	if !filepath.IsAbs(database) {
		database = filepath.Join(openCode, database)
	}
	found := slices.Concat(
		glob(root("CLAUDE_CONFIG_DIR", ".claude"),
			"projects/*/*.jsonl", "projects/*/*/subagents/*.jsonl"),
		glob(root("CODEX_HOME", ".codex"),
			"sessions/*/*/*/rollout-*.jsonl", "sessions/*/*/*/rollout-*.jsonl.zst",
			"archived_sessions/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl.zst"),
		glob(filepath.Join(root("GEMINI_CLI_HOME"), ".gemini"),
			"tmp/*/chats/session-*.jsonl", "tmp/*/chats/session-*.json", "tmp/*/chats/*/*.jsonl",
			"tmp/*/chats/*/*.json"),
		glob(filepath.Join(userHome, ".cursor"),
			"projects/*/agent-transcripts/*/*.jsonl", "projects/*/agent-transcripts/*/subagents/*.jsonl"),
		glob(root("COPILOT_HOME", ".copilot"), "session-state/*/events.jsonl"),
		[]string{database},
		glob(openCode, "storage/part/*/*.json"),
	)
	return slices.DeleteFunc(found, func(path string) bool { return !regular(path) })
}

// glob keeps dir out of the patterns, as a folder's name may hold brackets.
func glob(dir string, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(dir), pattern)
		for _, match := range matches {
			paths = append(paths, filepath.Join(dir, match))
		}
	}
	return paths
}
