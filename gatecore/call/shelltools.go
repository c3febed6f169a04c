package call

import (
	"slices"
	"strings"
)

// ShellTool is a tool through which a harness runs commands.
type ShellTool struct {
	// Harness is the id of a row in the harness table.
	Harness, Name string
	// Argument holds the command: as text, or as a list of words.
	Argument string
	// Many means that a list in Argument holds whole commands, and not the words of one.
	Many bool
	// PowerShell means that the command is not written for a POSIX shell.
	PowerShell bool
	// Alias is the harness's main shell, whose rules judge this tool too.
	Alias string
}

// ShellTools lists every harness's ways to a shell. A call does not say which harness it is from,
// so rows that share a name must agree in all else.
var ShellTools = []ShellTool{
	{Harness: "claude-code", Name: "Bash", Argument: "command"},
	{Harness: "claude-code", Name: "PowerShell", Argument: "command", PowerShell: true},
	{Harness: "claude-code", Name: "Monitor", Argument: "command", Alias: "Bash"},
	{Harness: "cursor", Name: "Shell", Argument: "command"},
	{Harness: "cursor", Name: "run_terminal_cmd", Argument: "command"},
	{Harness: "codex", Name: "Bash", Argument: "command"},
	{Harness: "codex", Name: "exec_command", Argument: "cmd"},
	{Harness: "codex", Name: "shell_command", Argument: "command"},
	{Harness: "codex", Name: "shell", Argument: "command"},
	{Harness: "codex", Name: "local_shell", Argument: "command"},
	{Harness: "github-copilot", Name: "bash", Argument: "command"},
	{Harness: "github-copilot", Name: "powershell", Argument: "command", PowerShell: true},
	{Harness: "github-copilot", Name: "run_in_terminal", Argument: "command"},
	{Harness: "gemini-cli", Name: "run_shell_command", Argument: "command"},
	{Harness: "windsurf", Name: "pre_run_command", Argument: "command_line"},
	{Harness: "cline", Name: "run_commands", Argument: "commands", Many: true},
	{Harness: "cline", Name: "execute_command", Argument: "command"},
	{Harness: "grok", Name: "run_terminal_command", Argument: "command"},
	{Harness: "antigravity", Name: "run_command", Argument: "CommandLine"},
	{Harness: "openclaw", Name: "exec", Argument: "command"},
	{Harness: "pi", Name: "bash", Argument: "command"},
	{Harness: "pi", Name: "powershell", Argument: "command", PowerShell: true},
	{Harness: "opencode", Name: "bash", Argument: "command"},
	{Harness: "opencode", Name: "shell", Argument: "command"},
	{Harness: "muse-code", Name: "bash", Argument: "command"},
	{Harness: "goose", Name: "shell", Argument: "command"},
	{Harness: "goose", Name: "developer__shell", Argument: "command"},
	{Harness: "hermes", Name: "terminal", Argument: "command"},
	{Harness: "openhands", Name: "terminal", Argument: "command"},
	{Harness: "openhands", Name: "execute_bash", Argument: "command"},
	{Harness: "dsh", Name: "bash", Argument: "command"},
	{Harness: "dsh", Name: "pwsh", Argument: "command", PowerShell: true},
	{Harness: "n8n", Name: "n8n-nodes-base.executeCommand", Argument: "command"},
}

// FindShell looks a tool up in ShellTools, in any case.
func FindShell(tool string) (ShellTool, bool) {
	i := slices.IndexFunc(ShellTools, func(t ShellTool) bool { return strings.EqualFold(t.Name, tool) })
	if i < 0 {
		return ShellTool{}, false
	}
	return ShellTools[i], true
}

// Names lists the names by which a rule can mean a tool: its own, then its alias if it has one.
func Names(tool string) []string {
	if t, _ := FindShell(tool); t.Name == tool && t.Alias != "" {
		return []string{tool, t.Alias}
	}
	return []string{tool}
}
