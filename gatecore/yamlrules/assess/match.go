package assess

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/yamlrules/catalog"
	"example.com/intutic/gatecore/yamlrules/event"
)

// leastWindow is how many events back a sequence can start, unless its within_events is more.
const leastWindow = 256

// MaxTrails is how many sessions' sequences are followed at once.
const MaxTrails = 4096

// Match is a rule that an event satisfied.
type Match struct {
	Entry *catalog.Entry
	Event event.Event
	// Earlier are the events of a sequence's other steps.
	Earlier []Mark
	// MayBlock is false when the rule read a command that can do more than it shows.
	MayBlock bool
	// Repeat means that a sequence is past its max_matches: it still blocks, but has no finding.
	Repeat bool
}

// Trail is what sequences remember of one session. It holds nothing of what the events said.
type Trail struct {
	Seen    int            `json:"seen"`
	Marks   []Mark         `json:"marks,omitempty"`
	Matches map[string]int `json:"matches,omitempty"`
}

// Mark is an event that satisfied some steps.
type Mark struct {
	At       int            `json:"at"`
	Time     string         `json:"time,omitempty"`
	ID       string         `json:"id"`
	Evidence event.Evidence `json:"evidence"`
	// Steps has a bit for each step that held, by sequence.
	Steps map[string]int `json:"steps"`
}

// Partition names the trail that an event belongs to, or is "" for a live event with no session.
func Partition(e event.Event) string {
	if e.SessionID == "" && e.Evidence.LocalPath == "" {
		return ""
	}
	return canon.SHA256(canon.String([]string{
		e.SourceAgent, e.SourceType, e.SessionID, e.ProjectPath, e.Evidence.LocalPath,
	}))
}

// RunMatches tries the rules on one event, and adds it to the trail. With a nil trail no sequence matches.
// A condition that fails is false, and is among errs.
func RunMatches(
	rules []*catalog.Entry, e event.Event, subject *catalog.Subject, trail *Trail,
) (matches []Match, errs []error) {
	trail = cmp.Or(trail, &Trail{})
	trail.Seen++
	mark, window := Mark{trail.Seen, e.Timestamp, e.ID, e.Evidence, map[string]int{}}, leastWindow
	for _, r := range rules {
		if r.Decision != nil {
			continue
		}
		held := 0
		for i, step := range r.Steps {
			if ok, err := step.Match(subject); err != nil {
				errs = append(errs, advice.Errorf("%s: %s fails on event %s: %w", r.Place(), r.ID, e.ID, err).
					Next("it counts as no match; guard the expression"))
			} else if ok {
				held |= 1 << i
			}
		}
		last := len(r.Steps) - 1
		m, complete := Match{Entry: r, Event: e}, held>>last == 1
		if r.Sequence != nil {
			window = max(window, r.Sequence.WithinEvents)
			if held != 0 {
				mark.Steps[key(r)] = held
			}
			complete = complete && trail.complete(&m, mark)
		}
		if complete {
			m.MayBlock = r.Steps[last].MayBlock(subject)
			matches = append(matches, m)
		}
	}
	trail.Marks = slices.DeleteFunc(trail.Marks, func(m Mark) bool { return m.At <= trail.Seen-window })
	if len(mark.Steps) > 0 {
		trail.Marks = append(trail.Marks, mark)
	}
	return matches, errs
}

// key changes with a sequence's steps, so that marks made under other steps do not count.
func key(r *catalog.Entry) string {
	return r.ID + " " + canon.SHA256(fmt.Sprintf("%q", r.Sequence.Steps))[:8]
}

// complete finds the earliest chain of a sequence's other steps that leads up to end.
func (t *Trail) complete(m *Match, end Mark) bool {
	r, name := m.Entry, key(m.Entry)
	for _, mark := range t.Marks {
		step := len(m.Earlier)
		if step < len(r.Steps)-1 && mark.Steps[name]>>step&1 == 1 && (step > 0 || within(r, mark, end)) {
			m.Earlier = append(m.Earlier, mark)
		}
	}
	if len(m.Earlier) < len(r.Steps)-1 {
		return false
	}
	if t.Matches == nil {
		t.Matches = map[string]int{}
	}
	t.Matches[name]++
	m.Repeat = t.Matches[name] > max(r.Sequence.MaxMatches, 1)
	return true
}

func within(r *catalog.Entry, start, end Mark) bool {
	if n := r.Sequence.WithinEvents; n > 0 && end.At-start.At >= n {
		return false
	}
	from, err1 := time.Parse(time.RFC3339, start.Time)
	to, err2 := time.Parse(time.RFC3339, end.Time)
	return r.Within == 0 || err1 == nil && err2 == nil && !to.Before(from) && to.Sub(from) <= r.Within
}
