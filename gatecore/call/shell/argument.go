package shell

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
)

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
