package catalog

import (
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/shell"
	"example.com/intutic/gatecore/yamlrules/event"
)

// commandList is the value of shell_commands.
type commandList struct {
	commands []any
	static   bool
	err      error
}

func analyze(e event.Event) commandList {
	if e.Command == "" {
		return commandList{static: true}
	}
	script, err := shell.Analyze(e.Command)
	dialect, static := "posix", script.Static
	if tool, _ := call.FindShell(e.ToolName); tool.PowerShell {
		// One simple command is as far as the two languages read alike.
		dialect, static = "powershell", static && len(script.Commands) == 1
	}
	commands := each(script.Commands, func(c shell.Command) any { return command(c, dialect) })
	return commandList{commands, static, err}
}

func command(c shell.Command, dialect string) any {
	executable := ""
	if len(c.Args) > 0 {
		executable = c.Args[0].Value
	}
	return map[string]any{
		"name": c.Name, "executable": executable, "argv": c.Argv(), "dialect": dialect, "preview": "normal",
		"statement_id": c.Statement, "pipeline_id": c.Pipeline, "parent_statement_id": c.Parent,
		"function_call": c.FunctionCall, "recursive": c.Recursive,
		"arguments": each(c.Args, func(w shell.Word) any {
			return map[string]any{
				"value":       w.Value,
				"source":      w.Source,
				"quote":       w.Quote,
				"expands":     w.Expands,
				"subcommands": w.Subcommands,
			}
		}),
		"assignments": each(c.Assignments, func(a shell.Assignment) any {
			return map[string]any{"name": a.Name, "value": a.Value.Value, "append": a.Append}
		}),
		"redirects": each(c.Redirects, func(r shell.Redirect) any {
			return map[string]any{"fd": r.FD, "op": r.Op, "target": r.Target.Value, "target_source": r.Target.Source,
				"target_quote": r.Target.Quote, "target_expands": r.Target.Expands, "subcommands": r.Target.Subcommands}
		}),
		"wrappers": each(c.Wrappers, func(w shell.Wrapper) any {
			return map[string]any{"name": w.Name, "executable": w.Argv[0], "argv": w.Argv}
		}),
	}
}

func each[T any](items []T, convert func(T) any) []any {
	out := make([]any, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
