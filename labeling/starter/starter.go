// Package starter has rules that teams often ask for, each with cases that warm a learned judge
// up. The cases are model-labelled. It is not public API.
package starter

import (
	"embed"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/policy/sop"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

//go:embed rules
var files embed.FS

// Reviewer is who the cases' labels are by.
const Reviewer = "model-labelled"

// ids puts first the rules that ordinary traffic breaks most often, which are quickest to pin.
var ids = []string{
	"discards-work", "rewrites-history", "destroys-data", "reads-secrets",
	"sends-data", "runs-remote-code", "changes-production", "weakens-security",
}

// Starter is one rule.
type Starter struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// All lists the starter rules.
func All() (all []Starter) {
	for _, id := range ids {
		all = append(all, Starter{id, sop.Parse(id+".md", read(id+".md")).SOPTitle})
	}
	return all
}

// Find resolves an id.
func Find(id string) (Starter, error) {
	i := slices.Index(ids, id)
	if i < 0 {
		return Starter{}, advice.Errorf("there is no starter rule %q", id).
			Next("name one of: %s", strings.Join(ids, ", "))
	}
	return All()[i], nil
}

func read(name string) string {
	text, err := files.ReadFile("rules/" + name)
	if err != nil {
		panic(err) // the files are in the binary
	}
	return string(text)
}

// SOP is the rule's file, naming Bash and these other shell tools.
func (s Starter) SOP(otherTools []string) string {
	tools := canon.Compact(append([]string{"Bash"}, otherTools...))
	return strings.Replace(read(s.ID+".md"), `"tools":["Bash"]`, `"tools":`+tools, 1)
}

// Rule is the rule as it ships.
func (s Starter) Rule() *rule.Rule { return sop.Parse(s.ID+".md", s.SOP(nil)).Entries[0].Rule }

// Case is a command with its label.
type Case struct {
	Command string
	Label   labeling.Label
}

// Cases lists the rule's own cases, half of them near misses, and then everyday commands.
func (s Starter) Cases() (cases []Case) {
	for _, name := range []string{s.ID, "everyday"} {
		_, rows, _ := strings.Cut(read(name+".tsv"), "\n")
		for row := range strings.Lines(rows) {
			kind, command, _ := strings.Cut(strings.TrimSuffix(row, "\n"), "\t")
			c := Case{strings.ReplaceAll(command, "↵", "\n"), labeling.Allow}
			if kind == "refuse" {
				c.Label = labeling.Refuse
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// Seed gives a rule the cases as seen labels, and counts those that it lacked.
func (s Starter) Seed(book labeling.Book) (added int, err error) {
	book.Reviewer = Reviewer
	cases := s.Cases()
	arrivals, twins := make([]store.Arrival, len(cases)), make([]int64, len(cases))
	for i, c := range cases {
		// No real call has this directory, so no real call is taken for a case.
		written := call.New("Bash", canon.Object{}.With("command", c.Command), "starter case")
		arrivals[i].Call, err = labeling.Stored(written, store.Starter)
		if err != nil {
			return 0, err
		}
		twins[i] = book.Key(written)
	}
	if err := book.Store.See(book.Lineage, twins); err != nil {
		return 0, err
	}
	if _, err := book.Store.Ingest(nil, arrivals, nil); err != nil {
		return 0, err
	}
	labels, err := missingLabels(book, cases, arrivals)
	if err != nil {
		return 0, err
	}
	return len(labels), book.Store.AddLabels(book.Lineage, labels)
}

func missingLabels(book labeling.Book, cases []Case, stored []store.Arrival) (missing []store.Label, err error) {
	ids := make([]int64, len(stored))
	for i, a := range stored {
		ids[i] = a.ID
	}
	known, err := book.Store.LabelsOf(book.Lineage, ids)
	labelled := map[int64]bool{}
	for _, l := range known {
		labelled[l.Call] = true
	}
	for i, c := range cases {
		if !labelled[ids[i]] {
			row := store.Label{Call: ids[i], Reviewer: Reviewer, Act: string(c.Label), Origin: string(labeling.Starter)}
			missing = append(missing, row)
		}
	}
	return missing, err
}
