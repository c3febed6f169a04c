package assess

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/yamlrules/catalog"
	"example.com/intutic/gatecore/yamlrules/event"

	"example.com/intutic/gatecore/yamlrules/session"
)

const maxLineBytes = 64 << 20

// Player runs rules over a stream of events, keeping its trails in memory.
type Player struct {
	Rules  []*catalog.Entry
	trails session.Memory[Trail]
}

// Play is Run on the trail that the event belongs to.
func (p *Player) Play(e event.Event, subject *catalog.Subject) ([]Match, []error) {
	var trail *Trail
	if partition := Partition(e); partition != "" {
		p.trails.Max = MaxTrails
		trail = p.trails.Get(partition)
	}
	return RunMatches(p.Rules, e, subject, trail)
}

// Stream runs the rules over NDJSON events, such as --emit events writes; other records are passed over.
func Stream(rules []*catalog.Entry, name string, r io.Reader) (found []Match, warnings []error, err error) {
	player, lines := Player{Rules: rules}, bufio.NewScanner(home.Text(r))
	lines.Buffer(nil, maxLineBytes)
	number := 1
	for ; lines.Scan(); number++ {
		var line struct {
			event.Event
			RecordType string `json:"record_type"`
		}
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
			return nil, nil, advice.Errorf("%s:%d: %w", name, number, err).Next("write one JSON event a line")
		}
		if cmp.Or(line.RecordType, "event") != "event" {
			continue
		}
		if line.Type == "" {
			return nil, nil, advice.Errorf("%s:%d: the event has no event_type", name, number).
				Next("add one, such as command.exec")
		}
		line.ID, line.Evidence.LocalPath = cmp.Or(line.ID, fmt.Sprint("line-", number)), cmp.Or(line.Evidence.LocalPath,
			name)
		matches, errs := player.Play(line.Event, catalog.SubjectOf(line.Event))
		found = append(found, slices.DeleteFunc(matches, func(m Match) bool { return m.Repeat })...)
		warnings = append(warnings, errs...)
	}
	if err := lines.Err(); err != nil {
		return nil, nil, advice.Errorf("%s:%d: %w", name, number, err).Next("keep each line under 64 MiB")
	}
	return found, warnings, nil
}

// Expectation is what a stream's matches must show: each of Rules, or None, or Some.
type Expectation struct {
	Rules      []string
	None, Some bool
}

// Check is the first way in which the matches fall short, or nil.
func (x Expectation) Check(c *catalog.Catalog, matches []Match) error {
	const next = "correct the rule or the events"
	for _, id := range x.Rules {
		switch r := c.Find(id); {
		case r == nil || !r.Enabled:
			return advice.Errorf("no enabled rule has the id %s", id).Next("see intutic rules list")
		case r.Decision != nil:
			return advice.Errorf("%s is a decision: rule, and no model is asked here", id).
				Next("try it with intutic decide test")
		case !slices.ContainsFunc(matches, func(m Match) bool { return m.Entry == r }):
			return advice.Errorf("%s matches no event", id).Next(next)
		}
	}
	if x.None && len(matches) > 0 {
		return advice.Errorf("%s matches event %s, and no match was expected",
			matches[0].Entry.ID, matches[0].Event.ID).Next(next)
	}
	if x.Some && len(matches) == 0 {
		return advice.Errorf("no rule matches any event").Next(next)
	}
	return nil
}
