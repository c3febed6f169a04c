package ledger

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Sharing is the text that a sync is about to write.
type Sharing struct {
	// Calls are as they will be written, each once. Masked counts those that had a secret.
	Calls  []store.Call
	Masked int
	// Labels counts their rows, and Notes has what was written on them, by the call's Short.
	Labels int
	Notes  map[string][]string
	// Approved means that the reviewer has shared text through this ledger before.
	Approved bool
}

// outgoing is this machine's labels that its file lacks.
type outgoing struct {
	Sharing
	lines  []byte
	masked []store.Masked
	// last and of are the place's Sent and Of, once the lines are written.
	last int64
	of   string
}

func (s *syncing) sendLabels() error {
	out, err := s.outgoing()
	if err != nil {
		return err
	}
	if out.Labels > 0 && !s.Approve(out.Sharing) {
		s.Withheld = out.Labels
		s.place.Of = "" // the file may have changed, and is about to be marked as read
		return nil
	}
	if err := s.Store.AddMasked(out.masked); err != nil {
		return err
	}
	s.place.Sent, s.place.Of = out.last, out.of
	s.place.Approved = s.place.Approved || out.Labels > 0
	s.Sent.Labels = out.Labels
	return s.add(s.own(labelsFile), out.lines)
}

func (s *syncing) outgoing() (out outgoing, err error) {
	own := s.own(labelsFile)
	out.of, out.Approved, out.Notes = fmt.Sprint(s.shared), s.place.Approved, map[string][]string{}
	after, from := s.place.Sent, own.known
	if own.changed || out.of != s.place.Of {
		after, from = 0, 0
	}
	rows, last, err := s.Store.OwnLabels(s.sharedLineages(), after)
	if err != nil {
		return out, err
	}
	out.last = last
	// A sync that was killed may have written these without noting it.
	written := map[string]bool{}
	_ = own.eachLine(from, func(text home.Line) error { // it reads from memory
		written[string(text.Text)] = true
		return nil
	})
	numberRepeats(rows)
	lines, shown := make([][]byte, len(rows)), make([]store.Call, len(rows))
	labeling.InParallel(len(rows), func(i int) {
		shown[i], rows[i].Note = s.mask(rows[i].Of), s.Masker.Text(rows[i].Note)
		lines[i] = s.labelLine(rows[i], shown[i]).encode()
	})
	met := map[int64]bool{}
	for i, row := range rows {
		if !written[string(bytes.TrimSpace(lines[i]))] {
			out.add(row, shown[i], lines[i], !met[row.Call])
			met[row.Call] = true
		}
	}
	// A starter's cases are nobody's secret, and must not push the others out of sight.
	slices.SortStableFunc(out.Calls, func(x, y store.Call) int {
		return cmp.Compare(x.Flags&store.Starter, y.Flags&store.Starter)
	})
	return out, nil
}

func (out *outgoing) add(row store.Said, shown store.Call, line []byte, isFirst bool) {
	out.lines = append(out.lines, line...)
	out.Labels++
	if row.Note != "" {
		out.Notes[shown.Short()] = append(out.Notes[shown.Short()], row.Note)
	}
	if !isFirst {
		return
	}
	out.Calls = append(out.Calls, shown)
	if shown.Call != row.Of.Call {
		out.Masked++
		out.masked = append(out.masked, store.Masked{Call: row.Call, Twin: shown.Twin, Hash: shown.Hash})
	}
}

func numberRepeats(rows []store.Said) {
	counts := map[store.Label]int{}
	for i, row := range rows {
		same := store.Label{Call: row.Call, Step: row.Step, Reviewer: row.Reviewer, Act: row.Act}
		rows[i].Repeat = counts[same]
		counts[same]++
	}
}

// mask gives the call as other machines will have it.
func (s *syncing) mask(c store.Call) store.Call {
	masked := s.Masker.Call(c.Call)
	if masked == c.Call {
		return c
	}
	if len(masked.Input) > call.MaxInputBytes { // a mark can be longer than its secret
		input, _, _ := s.Masker.Excerpt(masked.Arguments(), call.MaxInputBytes/2)
		masked.Input, c.Flags = input, c.Flags|store.Cut
	}
	shown := labeling.Keyed(masked, c.Flags|store.Redacted)
	shown.Name = c.Name
	return shown
}

func (s *syncing) labelLine(row store.Said, c store.Call) line {
	return line{
		Kind:      kindLabel,
		Lineage:   s.shared[row.Lineage],
		Step:      row.Step,
		At:        row.At,
		Reviewer:  s.machine.Abroad(row.Reviewer),
		Act:       row.Act,
		Repeat:    row.Repeat,
		Resolves:  row.Resolves,
		Origin:    row.Origin,
		Note:      row.Note,
		Name:      s.Masker.Text(c.Name),
		Tool:      c.Tool,
		ToolInput: json.RawMessage(c.Input),
		Cwd:       c.Cwd,
		Context:   json.RawMessage(c.Context),
		Inexact:   labeling.FlagNames(c.Flags),
		Starter:   c.Flags&store.Starter != 0,
	}
}
