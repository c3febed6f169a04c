package trial

import (
	"fmt"
	"os"
	"path/filepath"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/policy"
	"example.com/intutic/labeling"
)

// Suite is what one command found out about one rule or many.
type Suite struct {
	Passed bool    `json:"passed"`
	Rules  []Entry `json:"rules"`
}

// Entry is one rule of a suite: its result, or why there is none.
type Entry struct {
	// Rule is its id, or for a line that does not read, its place.
	Rule string `json:"rule"`
	// Place is its file and line.
	Place  string          `json:"place"`
	Passed bool            `json:"passed"`
	Error  *advice.Problem `json:"error,omitempty"`
	Report *Report         `json:"report"`
	Result *Result         `json:"-"`
}

// Add enters a rule's result, which may be nil, and the error that came with it. Exploration has
// no marks, so it does not fail a suite.
func (s *Suite) Add(scorer *score.Scorer, res *Result, err error) Entry {
	e := Entry{Rule: scorer.Rule.ID, Place: policy.Place(scorer.Source), Result: res}
	if res != nil {
		e.Report, e.Passed = &res.Report, res.Passed || res.Mode == Explored
		if err == nil && res.Mode != Explored {
			err = res.Unfinished()
		}
	}
	if err != nil {
		e.Passed, e.Error = false, new(advice.Of(err))
	}
	return s.add(e)
}

// AddProblem fails the suite for a rule that does not read.
func (s *Suite) AddProblem(p policy.Problem) Entry {
	place := fmt.Sprintf("%s:%d", p.Name, p.Line)
	return s.add(Entry{Rule: place, Place: place, Error: new(advice.New(p.Message, "see intutic decide lint"))})
}

func (s *Suite) add(e Entry) Entry {
	s.Passed, s.Rules = e.Passed && (s.Passed || len(s.Rules) == 0), append(s.Rules, e)
	return e
}

// LabelsIn is the rule's labels file: path itself, or in a folder the file named after the rule.
func LabelsIn(book *labeling.Book, path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, book.Rule.ID+".jsonl")
	}
	return path
}
