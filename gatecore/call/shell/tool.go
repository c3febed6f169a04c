package shell

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
)

// IsTool reports whether some harness gives this name to the tool that runs commands.
func IsTool(tool string) bool {
	name := strings.ToLower(tool)
	if server := strings.LastIndex(name, "__"); server >= 0 {
		name = name[server+2:]
	}
	switch name {
	case "bash", "sh", "shell", "terminal", "powershell", "exec", "exec_command", "execute_bash", "execute_command", "local_shell",
		"run_command", "run_commands", "run_in_terminal", "run_shell_command", "run_terminal_cmd", "run_terminal_command", "shell_command":
		return true
	}
	return false
}

// Argument is a string or a list of strings, at any depth in a call's arguments.
type Argument struct {
	// Key is the nearest key above it, in lower case.
	Key  string
	Text string
	// Argv is set for a list, whose items are also given one by one.
	Argv []string
}

// Arguments lists all that might be a command or a path in parsed JSON.
func Arguments(v any) []Argument { return appendArguments(nil, "", v) }

func appendArguments(all []Argument, key string, v any) []Argument {
	switch v := v.(type) {
	case string:
		return append(all, Argument{Key: key, Text: v})
	case canon.Object:
		for _, m := range v {
			all = appendArguments(all, strings.ToLower(m.Key), m.Value)
		}
	case []any:
		var argv []string
		for _, item := range v {
			if s, ok := item.(string); ok {
				argv = append(argv, s)
			}
		}
		if len(argv) > 1 {
			all = append(all, Argument{key, strings.Join(argv, " "), slices.Clip(argv)})
		}
		for _, item := range v {
			all = appendArguments(all, key, item)
		}
	}
	return all
}

// Script reads the argument as a command. One that does not parse is Partial.
func (a Argument) Script() Script {
	if a.Argv != nil {
		return AnalyzeArgv(a.Argv)
	}
	script, _ := Analyze(a.Text)
	return script
}
