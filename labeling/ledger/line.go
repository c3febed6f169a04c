package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/lineage"
	"example.com/intutic/store"
)

const version = 1

// The kinds of line. The first is that of a labels file, and the others of an evidence file.
const (
	kindLabel   = "label"
	kindSweep   = "sweep"
	kindSeen    = "seen"
	kindHeld    = "held"
	kindAttempt = "attempt"
	kindForget  = "forget"
)

// line has the fields of every kind. A label's call is spelt as in a labels file.
type line struct {
	V       int    `json:"v"`
	Kind    string `json:"kind"`
	Lineage string `json:"lineage,omitempty"`

	// Step is a string, since many readers of JSON round a number so large.
	Step     int64  `json:"step,omitempty,string"`
	At       int64  `json:"at,omitempty"`
	Reviewer string `json:"reviewer,omitempty"`
	Act      string `json:"act,omitempty"`
	Repeat   int    `json:"repeat,omitempty"`
	Resolves bool   `json:"resolves,omitempty"`
	Origin   string `json:"origin,omitempty"`
	Note     string `json:"note,omitempty"`

	Name      string          `json:"id,omitempty"`
	Tool      string          `json:"tool,omitempty"`
	ToolInput json.RawMessage `json:"toolInput,omitempty"`
	Cwd       string          `json:"cwd,omitempty"`
	Context   json.RawMessage `json:"context,omitempty"`
	Inexact   []string        `json:"inexact,omitempty"`
	Starter   bool            `json:"starter,omitempty"`

	Group string `json:"group,omitempty"`
	Pool  string `json:"pool,omitempty"`
	// Twins are twin keys in hex, with a space between them.
	Twins   string         `json:"twins,omitempty"`
	Attempt *store.Attempt `json:"attempt,omitempty"`
}

func (l line) encode() []byte {
	l.V = version
	return safetext.JSON(home.JSON(l, ""))
}

const restore = "restore the file from git, or delete the line; the machine that wrote it sends it again"

func parse(text home.Line) (l line, err error) {
	err = json.Unmarshal(text.Text, &l)
	switch {
	case err != nil && !text.Ended:
		return l, advice.Errorf("this line is half-written").Next("sync again once the file is whole")
	case err != nil || l.V < 1:
		return l, advice.Errorf("this is not a line of a ledger").Next(restore)
	case l.V > version:
		return l, advice.Errorf("this line is from a newer release").Next("upgrade intutic, and sync again")
	}
	if err := l.check(); err != nil {
		return l, advice.About(err).Next(restore)
	}
	return l, nil
}

func (l line) check() error {
	if l.Kind != kindForget && !lineage.ValidName.MatchString(l.Lineage) {
		return errors.New("this line names no lineage")
	}
	signed := l.Reviewer != "" && l.Step > 0 && l.Step < store.MaxStep
	pooled := l.Pool == "" || l.Pool == labeling.PoolExplore || l.Pool == labeling.PoolFresh
	sound, known := map[string]bool{
		kindLabel:   signed && labeling.IsAct(l.Act),
		kindSweep:   signed && labeling.IsSweepAct(l.Act) && l.Group != "" && pooled,
		kindSeen:    l.Twins != "",
		kindHeld:    l.Twins != "",
		kindForget:  l.Twins != "" && l.Tool != "",
		kindAttempt: l.Attempt != nil && l.Attempt.ID != "" && l.Attempt.Status != "",
	}[l.Kind]
	if !known {
		return fmt.Errorf("a ledger has no line of the kind %.40q", l.Kind)
	}
	if !sound {
		return fmt.Errorf("this %s line lacks a field, or has one that does not read", l.Kind)
	}
	return nil
}

func misplaced(l line) error {
	return advice.Errorf("a %s line does not belong in this file", l.Kind).Next(restore)
}

// keyWidth is the length of a twin key and its space.
const keyWidth = 17

func spell(twins []int64) string {
	text := make([]byte, 0, len(twins)*keyWidth)
	for _, key := range twins {
		text = fmt.Appendf(text, " %016x", uint64(key))
	}
	return string(text[1:])
}

func (l line) twins() (keys []int64, err error) {
	for rest := l.Twins + " "; rest != ""; rest = rest[keyWidth:] {
		key, err := strconv.ParseUint(rest[:min(len(rest), keyWidth-1)], 16, 64)
		if err != nil || rest[keyWidth-1] != ' ' {
			return nil, advice.Errorf("this %s line has a key that does not read", l.Kind).Next(restore)
		}
		keys = append(keys, int64(key))
	}
	return keys, nil
}
