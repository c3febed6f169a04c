package judge

import (
	"encoding/json"
	"os"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
)

// Kind is what scores a rule.
type Kind string

const (
	// Model is a server that answers the rule's questions.
	Model Kind = "model"
	// Learned is a classifier that was learned from the reviewer's labels.
	Learned Kind = "learned"
	// Cascade lets the learned judge pass familiar, harmless calls, and asks the model about the rest.
	Cascade Kind = "cascade"
)

// Kinds lists them.
var Kinds = []Kind{Learned, Model, Cascade}

// Learns reports whether a classifier has a part in it.
func (k Kind) Learns() bool { return k == Learned || k == Cascade }

// Asks reports whether a model has a part in it.
func (k Kind) Asks() bool { return k != Learned }

// KindOf reads a digest.
func KindOf(digest string) Kind {
	learnedDigest, modelDigest := pin.Split(digest)
	switch {
	case learnedDigest == "":
		return Model
	case modelDigest == "":
		return Learned
	}
	return Cascade
}

// LearnedName stands where a model's name would.
const LearnedName = "learned judge"

func choicesFile(h home.Home) string { return h.Decide("judges.json") }

// readChoices treats a bad file as empty, since it holds only preferences.
func readChoices(h home.Home) map[string]Kind {
	choices := map[string]Kind{}
	data, _ := os.ReadFile(choicesFile(h))
	if json.Unmarshal(data, &choices) != nil || choices == nil {
		return map[string]Kind{}
	}
	return choices
}

// Chosen is the kind that the reviewer picked for a rule, or "".
func Chosen(h home.Home, r *rule.Rule) Kind {
	switch kind := readChoices(h)[r.Ref()]; kind {
	case Model, Learned, Cascade:
		return kind
	}
	return ""
}

// Choose remembers the reviewer's pick. It never changes what a pin enforces.
func Choose(h home.Home, r *rule.Rule, kind Kind) error {
	choices := readChoices(h)
	choices[r.Ref()] = kind
	return home.WriteJSON(choicesFile(h), choices)
}
