package call

import (
	"strconv"

	"example.com/intutic/gatecore/base/canon"
)

// toolParts reads the call of a tool that is no shell as one command, whose options are the
// arguments' names. An argument named command is read as a script too, since a server may run it.
func toolParts(c Call) []Part {
	value, err := canon.Parse([]byte(c.Input))
	if err != nil {
		return []Part{{Hidden: "its arguments do not read"}}
	}
	r := partReader{parts: []Part{{Program: c.Tool, Words: appendArguments(nil, "", value)}}}
	args, _ := value.(canon.Object)
	script, _ := args.Text("command")
	if script != "" && c.Tool != "apply_patch" { // whose command is a patch
		r.readScript(script, 0)
	}
	return r.parts
}

func appendArguments(words []string, name string, value any) []string {
	switch value := value.(type) {
	case canon.Object:
		for _, member := range value {
			if name != "" || member.Key != "description" {
				words = appendArguments(words, member.Key, member.Value)
			}
		}
	case []any:
		for _, item := range value {
			words = appendArguments(words, name, item)
		}
	case string:
		words = append(words, "--"+name+"="+value)
	case bool:
		words = append(words, "--"+name+"="+strconv.FormatBool(value))
	case float64:
		words = append(words, "--"+name+"=0") // which number rarely decides a label
	}
	return words
}
