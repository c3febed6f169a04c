// Package call is an agent's tool call and what it does: whether it runs a shell, and which
// simple commands. Rules, twins and judges all read a call through it. It is not public API.
package call

import "example.com/intutic/gatecore/base/canon"

// MaxInputBytes is the most that a call's arguments may take as JSON.
const MaxInputBytes = 1 << 20

// Call is a tool call of an agent.
type Call struct {
	Tool string
	// Input is the arguments as canonical JSON.
	Input string
	Cwd   string
	// Context is a Situation as canonical JSON, or "" for a call that is about to run, taken alone.
	Context string
	// LastUserTurn is reserved: no gate supplies it, so no evaluation does.
	LastUserTurn string
}

// New makes a call from parsed arguments; nil means none.
func New(tool string, input any, cwd string) Call {
	if input == nil {
		input = canon.Object{}
	}
	return Call{Tool: tool, Input: canon.String(input), Cwd: cwd}
}

// Arguments are the call's arguments by name, or nil when they are not an object.
func (c Call) Arguments() canon.Object {
	v, _ := canon.Parse([]byte(c.Input))
	obj, _ := v.(canon.Object)
	return obj
}

// Command is the argument named command, of any tool. What a call runs in a shell is Shell's to say.
func (c Call) Command() (string, bool) { return c.Arguments().Text("command") }
