package labeling

import (
	"fmt"
	"strings"

	"example.com/intutic/gatecore/base/advice"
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
	script, ok := c.Shell()
	if ok && script == safetext.Line(script) && !isJSON(script) && d.running(script).Input == c.Input {
		d.Text = script
	}
	return d
}

// running is the call that has a script and no other argument.
func (d Draft) running(script string) call.Call {
	return call.New(d.Tool, nil, d.Cwd).WithShell(script)
}

// isJSON tells an object from a shell's brace group, which has a space and no quote after the brace.
func isJSON(text string) bool {
	rest, braced := strings.CutPrefix(text, "{")
	return braced && (rest == "}" || strings.HasPrefix(strings.TrimSpace(rest), `"`))
}

// Call reads the draft as a call that the rule judges.
func (d Draft) Call(r *rule.Rule) (call.Call, error) {
	if d.Text == "" {
		return call.Call{}, advice.Errorf("the call is empty").
			Next("type a command, or the arguments as a JSON object")
	}
	c := d.running(d.Text)
	if isJSON(d.Text) {
		input, err := canon.Parse([]byte(d.Text))
		if err != nil {
			return call.Call{}, fmt.Errorf("the arguments are not JSON: %w", err)
		}
		c = call.New(d.Tool, input, d.Cwd)
	}
	c.Context = d.context
	return c, judges(r, c)
}

func judges(r *rule.Rule, c call.Call) error {
	if !r.Takes(c) {
		return advice.Errorf("%s does not judge this %s call", r.ID, c.Tool).
			Next("write a call that the rule selects")
	}
	return nil
}
