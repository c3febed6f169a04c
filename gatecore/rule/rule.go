// Package rule is what a rule means: which calls it selects, the state that the model sees, the
// questions, and how answers become an outcome. The gate and the evaluation both run this code.
// It is not public API.
package rule

import (
	"cmp"
	"slices"
	"strings"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

// Values of a rule's fields.
const (
	OnToolCall = "tool_call"
	OnResponse = "response"

	Shadow  = "shadow"
	Enforce = "enforce"

	// NoneOfThese is the last option of every choice.
	NoneOfThese = "none_of_these"
)

// Band turns a probability into yes, no or unknown.
type Band struct {
	YesAt   float64 `json:"yes_at"`
	NoBelow float64 `json:"no_below"`
}

// DefaultBand applies where a rule gives none.
var DefaultBand = Band{YesAt: 0.85, NoBelow: 0.15}

// Value is T at or above YesAt, F below NoBelow, and U between.
func (b Band) Value(p float64) Truth {
	switch {
	case p >= b.YesAt:
		return T
	case p < b.NoBelow:
		return F
	}
	return U
}

// Valid reports whether a rule may have this band.
func (b Band) Valid() bool {
	return b.YesAt > 0.5 && b.YesAt < 1 && b.NoBelow > 0 && b.NoBelow < b.YesAt
}

// Object is the band as a rule writes it.
func (b Band) Object() canon.Object {
	return canon.Object{{Key: "yes_at", Value: b.YesAt}, {Key: "no_below", Value: b.NoBelow}}
}

// Question is one question as it is asked: a choice's options end with NoneOfThese.
type Question struct {
	engines.Question
	// Band is the question's own, else the rule's, else the default.
	Band Band
}

// Origin is where a rule stands. Its title and text reach the model, but not the rule's hash.
type Origin struct {
	// SOP is the SOP's id, such as local:data.md.
	SOP      string
	SOPTitle string
	Text     string
}

// Rule is a valid rule. Treat it as immutable.
type Rule struct {
	Origin
	ID       string
	On       string
	Tools    []string
	Context  []string
	Escalate string
	Rollout  string
	// Questions are sorted by name; Readings and bands are indexed like them.
	Questions []Question
	When      *Expr
	// Band is the rule-level band, or the default.
	Band Band
	// Hash covers all that the author wrote which changes a verdict. It keys pins.
	Hash string
	// Source is the rule as written.
	Source canon.Object
	// Decision is set on a decision: rule, which has no Tools or Escalate.
	Decision *Decision

	title string
}

// Ref names the rule on this machine: local:data.md#prod-data-export.
func (r *Rule) Ref() string { return r.SOP + "#" + r.ID }

// Title is the rule's own, or its SOP's.
func (r *Rule) Title() string { return cmp.Or(r.title, r.SOPTitle) }

// Selects reports whether the rule may judge calls of the tool.
func (r *Rule) Selects(tool string) bool {
	return r.Decision != nil || r.On == OnToolCall && r.nameFor(tool) != ""
}

// nameFor is the name by which the rule lists a tool: its own, else its alias, else "".
func (r *Rule) nameFor(tool string) string {
	for _, name := range call.Names(tool) {
		if slices.Contains(r.Tools, name) {
			return name
		}
	}
	return ""
}

// Bands lists each question's band.
func (r *Rule) Bands() []Band {
	bands := make([]Band, len(r.Questions))
	for i, q := range r.Questions {
		bands[i] = q.Band
	}
	return bands
}

// Asked lists the questions as an engine takes them.
func (r *Rule) Asked() []engines.Question {
	asked := make([]engines.Question, len(r.Questions))
	for i, q := range r.Questions {
		asked[i] = q.Question
	}
	return asked
}

// Requests counts the engine calls that one judgement costs: one per question and order.
func (r *Rule) Requests() int {
	if r.Decision != nil && r.Decision.Provider != "" {
		return 1
	}
	n := 0
	for _, q := range r.Questions {
		n += len(q.Orders())
	}
	return n
}

// Index finds a question by name, or returns -1.
func (r *Rule) Index(name string) int {
	return slices.IndexFunc(r.Questions, func(q Question) bool { return q.Name == name })
}

// HadFingerprint reports whether a fingerprint is the rule's, in a checkout with either kind of line end.
func (r *Rule) HadFingerprint(fingerprint string) bool {
	unix, windows := *r, *r
	unix.Text = strings.ReplaceAll(r.Text, "\r\n", "\n")
	windows.Text = strings.ReplaceAll(unix.Text, "\n", "\r\n")
	return slices.Contains([]string{r.Fingerprint(), unix.Fingerprint(), windows.Fingerprint()}, fingerprint)
}

// Fingerprint covers what the model sees and the hash leaves out: the id, the SOP's title and its text.
// For a decision: rule it covers what the model sees, which a change of threshold leaves alone.
func (r *Rule) Fingerprint() string {
	if r.Decision != nil {
		return canon.SHA256(canon.String(r.Decision.shown(r.Questions[0])))
	}
	return canon.SHA256(canon.String([]string{r.ID, r.SOPTitle, r.Text}))
}

// HashInput is the canonical JSON that Hash is the SHA-256 of.
func (r *Rule) HashInput() string {
	if r.Decision != nil {
		return r.Decision.hashInput(r.Questions[0])
	}
	var questions canon.Object
	for _, q := range r.Questions {
		body := canon.Object{}.With("ask", q.Ask).With("band", q.Band.Object()).With("type", q.Type())
		if q.IsChoice() {
			body = body.With("options", q.Options)
		}
		questions = questions.With(q.Name, body)
	}
	return canon.String(canon.Object{}.With("context", r.Context).With("on", r.On).
		With("questions", questions).With("tools", r.Tools).With("when", r.When.String()))
}
