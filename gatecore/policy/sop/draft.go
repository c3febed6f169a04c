package sop

import (
	"fmt"
	"os"
	"strings"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/rule"
)

// Draft is a new SOP with one rule, in shadow, that refuses when the answer to its question is yes.
type Draft struct {
	ID, Ask, Policy string
	// Tools are separated by commas or spaces.
	Tools string
}

func (d Draft) line() string {
	tools := []any{}
	for _, tool := range strings.Fields(strings.ReplaceAll(d.Tools, ",", " ")) {
		tools = append(tools, tool)
	}
	question := canon.Object{}.With("type", "yes_no").With("ask", d.Ask)
	return canon.Compact(canon.Object{}.With("id", d.ID).With("on", rule.OnToolCall).With("tools", tools).
		With("questions", canon.Object{}.With("breaks", question)).With("when", "breaks").With("rollout", rule.Shadow))
}

// Check says what is wrong with the draft, as the gate would read it.
func (d Draft) Check() error {
	if _, err := rule.Parse(d.line(), rule.Origin{}); err != nil {
		return err
	} else if d.Policy == "" {
		return advice.Errorf("the policy is empty").
			Next("say in a sentence what is forbidden, for whoever labels and for a model")
	}
	return nil
}

// Create writes the draft into a workspace, and returns its rule's ref. It overwrites nothing.
func (d Draft) Create(root string) (ref string, err error) {
	if err := d.Check(); err != nil {
		return "", err
	}
	return Create(root, d.ID+".md", fmt.Sprintf("---\ndecide: %s\n---\n# %s\n\n%s\n", d.line(), d.ID, d.Policy))
}

// Create writes a new SOP with one sound rule into a workspace, and returns that rule's ref.
func Create(root, name, text string) (ref string, err error) {
	w := &Workspace{Root: root}
	if err := os.MkdirAll(w.Abs(""), 0o755); err != nil {
		return "", err
	}
	if created, err := create(w.Abs(name), text); err != nil {
		return "", err
	} else if !created {
		return "", advice.Errorf("%s exists already", w.Abs(name)).Next("choose another id, or edit that file")
	}
	_, _, err = Init(root)
	return Parse(name, text).Entries[0].Rule.Ref(), err
}
