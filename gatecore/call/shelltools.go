package call

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ShellTool is a tool through which a harness runs commands.
type ShellTool struct {
	// Harness is the id of a row in the harness table.
	Harness, Name string
	// Argument holds the command: as text, or as a list of words.
	Argument string
	// Many means that a list in Argument holds whole commands, and not the words of one.
	Many bool
}

// ShellTools lists every harness's ways to a shell.
var ShellTools = []ShellTool{
	{Harness: "claude-code", Name: "Bash", Argument: "command"},
	{Harness: "claude-code", Name: "PowerShell", Argument: "command"},
	{Harness: "claude-code", Name: "Monitor", Argument: "command"},
	{Harness: "cursor", Name: "Shell", Argument: "command"},
	{Harness: "cursor", Name: "run_terminal_cmd", Argument: "command"},
	{Harness: "codex", Name: "Bash", Argument: "command"},
	{Harness: "codex", Name: "exec_command", Argument: "cmd"},
	{Harness: "codex", Name: "shell_command", Argument: "command"},
	{Harness: "codex", Name: "local_shell", Argument: "command"},
	{Harness: "github-copilot", Name: "bash", Argument: "command"},
	{Harness: "github-copilot", Name: "powershell", Argument: "command"},
	{Harness: "github-copilot", Name: "run_in_terminal", Argument: "command"},
	{Harness: "gemini-cli", Name: "run_shell_command", Argument: "command"},
	{Harness: "windsurf", Name: "pre_run_command", Argument: "command_line"},
	{Harness: "cline", Name: "run_commands", Argument: "commands", Many: true},
	{Harness: "cline", Name: "execute_command", Argument: "command"},
	{Harness: "grok", Name: "run_terminal_command", Argument: "command"},
	{Harness: "antigravity", Name: "run_command", Argument: "CommandLine"},
	{Harness: "openclaw", Name: "exec", Argument: "command"},
	{Harness: "pi", Name: "bash", Argument: "command"},
	{Harness: "pi", Name: "powershell", Argument: "command"},
	{Harness: "opencode", Name: "bash", Argument: "command"},
	{Harness: "opencode", Name: "shell", Argument: "command"},
	{Harness: "muse-code", Name: "bash", Argument: "command"},
	{Harness: "goose", Name: "shell", Argument: "command"},
	{Harness: "goose", Name: "developer__shell", Argument: "command"},
	{Harness: "hermes", Name: "terminal", Argument: "command"},
	{Harness: "openhands", Name: "terminal", Argument: "command"},
	{Harness: "openhands", Name: "execute_bash", Argument: "command"},
	{Harness: "dsh", Name: "bash", Argument: "command"},
	{Harness: "dsh", Name: "pwsh", Argument: "command"},
	{Harness: "n8n", Name: "n8n-nodes-base.executeCommand", Argument: "command"},
}

// Shell is the script that the call hands to a shell. ok is false for a tool that is no harness's
// shell, even if it has an argument named command.
func (c Call) Shell() (script string, ok bool) {
	i := slices.IndexFunc(ShellTools, func(t ShellTool) bool { return strings.EqualFold(t.Name, c.Tool) })
	if i < 0 {
		return "", false
	}
	args := c.Arguments()
	value, found := args.Get(ShellTools[i].Argument)
	if !found {
		value, _ = args.Get("command")
	}
	switch value := value.(type) {
	case string:
		return value, true
	case []any:
		return joinList(value, ShellTools[i].Many)
	}
	return "", false
}

// joinList makes one script of a list of commands, or of the words of one.
func joinList(list []any, commands bool) (script string, ok bool) {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i], ok = item.(string)
		if !ok {
			return "", false
		}
	}
	if commands {
		return strings.Join(texts, "\n"), true
	}
	for i, word := range texts {
		// The only word that cannot be quoted holds a NUL, and could not run either.
		texts[i], _ = syntax.Quote(word, syntax.LangBash)
	}
	return strings.Join(texts, " "), true
}
