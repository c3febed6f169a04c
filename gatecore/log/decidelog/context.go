package decidelog

import (
	"encoding/json"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/secrets"
)

const maxContextBytes = 4096

// contextExcerpt fits a call's result and history into a line: the result is shortened to half of
// the room, and then whole earlier calls go, the oldest first.
func contextExcerpt(c call.Call, masker secrets.Masker) (text string, redacted, cut bool) {
	s := c.Situation()
	clean := func(part json.RawMessage, limit int) json.RawMessage {
		v, err := canon.Parse(part)
		if err != nil {
			return nil
		}
		text, hid, shortened := masker.Excerpt(v, limit)
		redacted, cut = redacted || hid, cut || shortened
		if !json.Valid([]byte(text)) {
			text = canon.String(text)
		}
		return json.RawMessage(text)
	}
	for name, value := range s.Fields {
		s.Fields[name] = masker.Field(name, value)
		redacted = redacted || s.Fields[name] != value
	}
	s.Result = clean(s.Result, maxContextBytes/2)
	history := s.History
	if history != nil {
		s.History = []call.Step{}
	}
	text = c.In(s).Context
	for i := len(history) - 1; i >= 0; i-- {
		history[i].Arguments, history[i].Result = clean(history[i].Arguments, maxContextBytes), clean(history[i].Result,
			maxContextBytes)
		longer := s
		longer.History = history[i:]
		if len(c.In(longer).Context) > maxContextBytes {
			s.Gaps = call.WithGaps(s.Gaps, call.GapHistoryBytes)
			return c.In(s).Context, redacted, true
		}
		s = longer
		text = c.In(s).Context
	}
	return text, redacted, cut
}
