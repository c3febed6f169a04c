package match

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"example.com/intutic/gatecore/catalog"
	"example.com/intutic/gatecore/event"
	"example.com/intutic/gatecore/expr"
	"example.com/intutic/gatecore/home"
	"example.com/intutic/gatecore/session"
)

const maxLineBytes = 64 << 20

// Player runs rules over a stream of events, keeping its trails in memory.
type Player struct {
	Rules  []*catalog.Entry
	trails session.Memory[Trail]
}

// Play is Run on the trail that the event belongs to.
func (p *Player) Play(e event.Event, subject *expr.Subject) ([]Match, []error) {
	var trail *Trail
	if partition := Partition(e); partition != "" {
		p.trails.Max = MaxTrails
		trail = p.trails.Get(partition)
	}
	return Run(p.Rules, e, subject, trail)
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
			return nil, nil, fmt.Errorf("%s:%d: %w\nwrite one JSON event a line", name, number, err)
		}
		if cmp.Or(line.RecordType, "event") != "event" {
			continue
		}
		if line.Type == "" {
			return nil, nil, fmt.Errorf("%s:%d: the event has no event_type\nadd one, such as command.exec", name, number)
		}
		line.ID, line.Evidence.LocalPath = cmp.Or(line.ID, fmt.Sprint("line-", number)), cmp.Or(line.Evidence.LocalPath, name)
		matches, errs := player.Play(line.Event, expr.Of(line.Event))
		found = append(found, slices.DeleteFunc(matches, func(m Match) bool { return m.Repeat })...)
		warnings = append(warnings, errs...)
	}
	if err := lines.Err(); err != nil {
		return nil, nil, fmt.Errorf("%s:%d: %w\nkeep each line under 64 MiB", name, number, err)
	}
	return found, warnings, nil
}
