package labeling

import (
	"errors"
	"fmt"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/rule"
)

// Draft is a call as a person types it, on one line.
type Draft struct {
	// Text is a shell command, or the arguments as a JSON object.
	Text, Tool, Cwd string
	context         string
}

// DraftOf starts from a call. It gives the bare command only where that loses nothing.
func DraftOf(c call.Call) Draft {
	d := Draft{string(safetext.JSON([]byte(c.Input))), c.Tool, c.Cwd, c.Context}
	if command, ok := c.Command(); ok && len(c.Arguments()) == 1 && command == safetext.Line(command) && !isJSON(command) {
		d.Text = command
	}
	return d
}

// isJSON tells an object from a shell's brace group, which has a space and no quote after the brace.
func isJSON(text string) bool {
	rest, braced := strings.CutPrefix(text, "{")
	return braced && (rest == "}" || strings.HasPrefix(strings.TrimSpace(rest), `"`))
}

// Call reads the draft as a call that the rule judges.
func (d Draft) Call(r *rule.Rule) (call.Call, error) {
	var input any = canon.Object{}.With("command", d.Text)
	if d.Text == "" {
		return call.Call{}, errors.New("the call is empty\ntype a command, or the arguments as a JSON object")
	} else if isJSON(d.Text) {
		var err error
		if input, err = canon.Parse([]byte(d.Text)); err != nil {
			return call.Call{}, fmt.Errorf("the arguments are not JSON: %w", err)
		}
	}
	c := call.New(d.Tool, input, d.Cwd)
	c.Context = d.context
	return c, judges(r, c)
}

func judges(r *rule.Rule, c call.Call) error {
	if !r.Takes(c) {
		return fmt.Errorf("%s does not judge this %s call\nwrite a call that the rule selects", r.ID, c.Tool)
	}
	return nil
}
