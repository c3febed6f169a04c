package assess

import (
	"slices"
	"time"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/catalog"
	"example.com/intutic/gatecore/yamlrules/event"

	"example.com/intutic/gatecore/yamlrules/session"
)

// state is what hooks remember between calls. Rules that need none never open it.
type state struct {
	*evaluator
	dir string
}

// match runs the deterministic rules. Without a trail, sequences are silent and the rest still run.
func (s state) match(j *Job) {
	rules, ran := s.Enabled(), false
	run := func(trail *Trail) {
		ran = true
		j.matchAll(func(e event.Event, subject *catalog.Subject) ([]Match, []error) {
			return RunMatches(rules, e, subject, trail)
		})
	}
	if partition := Partition(j.events[0]); partition != "" &&
		slices.ContainsFunc(rules, func(e *catalog.Entry) bool { return e.Sequence != nil }) {
		trails := session.Store[Trail]{Root: s.dir, Name: "sequences", MaxFiles: MaxTrails}
		if err := trails.Update(partition, run); err != nil {
			s.diagnose("warn", err)
		}
	}
	if !ran {
		run(nil)
	}
}

func (s state) histories() session.Store[session.History] {
	limits := s.Config.State
	return session.Store[session.History]{
		Root:     s.dir,
		Name:     "history",
		MaxFiles: limits.MaxSessions,
		MaxBytes: limits.MaxBytes,
		Idle:     time.Duration(limits.IdleTTLMs) * time.Millisecond,
	}
}

func (s state) key(e event.Event) string {
	return session.Key(s.Config.Digest(), e.SourceAgent, e.SessionTreeID, e.SessionID, e.SubAgentID)
}

func (s state) update(e event.Event, change func(*session.History)) (ok bool) {
	err := s.histories().Update(s.key(e), change)
	if err != nil {
		s.diagnose("warn", err)
	}
	return err == nil
}

// observe adds a callback to its session's history, and gives the job what came before.
func (s state) observe(j *Job, c Callback) {
	e := j.events[0]
	if !s.keepsHistory() {
		return
	}
	if e.SessionID == "" {
		j.situation.Gaps = []string{session.GapNoIdentity, call.GapPrefix}
		return
	}
	if parent := e; e.SubAgentID != "" {
		parent.SubAgentID = ""
		s.update(parent, func(h *session.History) { h.Miss(session.GapCapture) })
	}
	switch {
	case e.Type == event.SessionStart:
		s.update(e, func(h *session.History) { h.Start(c.Fresh && e.SubAgentID == "") })
	case e.Type == event.SessionEnd:
		s.update(e, (*session.History).End)
	case c.Phase != "":
		step, whole := rule.Setting{Raw: s.Config.Raw()}.Mask(j.step(), s.Config.Keys(s.home)...)
		step.Complete = whole && (step.Result != nil || c.Phase == call.Pre || c.Phase == call.Denied)
		var then session.History
		ok := s.update(e, func(h *session.History) {
			j.situation = h.Observe(c.Phase, step, s.Config.State.MaxCalls, s.Config.State.MaxBytes)
			then = *h
		})
		if !ok {
			j.situation = call.Situation{Phase: c.Phase, Gaps: []string{call.GapPrefix, stateUnavailable}}
			return
		}
		j.freshness = func() session.Freshness {
			now, _ := s.histories().Read(s.key(e)) // what cannot be read confirms nothing
			return now.Since(then, step.CallID)
		}
	}
}

// refuse settles the job's call, of which no outcome will be heard.
func (s state) refuse(j *Job) {
	if e := j.events[0]; s.keepsHistory() && e.SessionID != "" {
		s.update(e, func(h *session.History) { h.Refuse(e.ToolCallID) })
	}
}
