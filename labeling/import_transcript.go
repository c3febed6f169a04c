package labeling

import (
	"fmt"
	"io/fs"

	"example.com/intutic/gatecore/canon"
	"example.com/intutic/gatecore/redact"
	"example.com/intutic/gatecore/session"
	"example.com/intutic/labeling/transcript"
	"example.com/intutic/store"
)

// transcript reads a harness's record of a session, unless it is unchanged. It is read whole,
// since what became of a call is written after it.
func (run *importing) transcript(path, harness string, info fs.FileInfo) error {
	mark := fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano(), run.rulesMark())
	if run.source.Mark == mark && harness != "opencode" { // a database changes in its journal first
		return nil
	}
	replay := &session.Replay{Rules: run.Rules}
	err := transcript.Read(run.ctx, path, harness, func(c transcript.Call) error {
		run.Read++
		input, _ := canon.Parse([]byte(c.Input))
		call := c.Call
		call.Input = canon.String(redact.Value(input))
		stored, err := Stored(call, when(call.Input != c.Input, store.Redacted)|when(c.Cwd == "", store.NoCwd)|when(c.Declined, store.Declined))
		if err != nil {
			run.skip(path, c.Line, err.Error())
			return nil
		}
		sighting := &store.Sighting{Key: keyOf(fmt.Append(nil, c.Harness, " ", c.Session, " ", c.Line)), Harness: c.Harness, Session: c.Session, CallID: c.ID}
		if c.ID != "" {
			sighting.Key = keyOf([]byte(c.Harness + " " + c.ID)) // a resumed session repeats its calls under another name
		}
		if !c.At.IsZero() {
			sighting.At = c.At.UnixMilli()
		}
		arrival := store.Arrival{Call: stored, Sighting: sighting}
		run.add(arrival)
		if run.situations(replay, path, c, arrival); run.full() {
			_, err = run.flush()
		}
		return err
	}, func(line int, reason string) {
		run.Read++
		run.skip(path, line, reason)
	})
	if err != nil {
		return err
	}
	run.source.Mark = mark
	_, err = run.flush()
	return err
}
