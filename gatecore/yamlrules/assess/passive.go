package assess

import (
	"context"
	"io"
	"sync"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/yamlrules/event"

	"example.com/intutic/gatecore/yamlrules/record"
	"example.com/intutic/gatecore/yamlrules/session"
)

// Passive runs the rules on what has already happened. It only advises, and never touches a
// hook's state. It is safe for concurrent use.
type Passive struct {
	*evaluator
	// Out has the records, until the caller flushes it.
	Out *record.Writer

	mu      sync.Mutex
	player  Player
	windows session.Memory[window]
	// warned holds the problems that have been told, since an engine that is down fails every call alike.
	warned sync.Map
}

// window is the recent events of one session in one file.
type window struct {
	steps   []call.Step
	evicted bool
}

var errNoFindings = advice.Errorf("a decision: rule's assessments go out with the findings").
	Next("add --emit findings")

// NewPassive loads the rules, all or none.
func NewPassive(
	h home.Home, source Source, output record.Options, stdout io.Writer, warn func(error),
) (*Passive, error) {
	set, err := source.LoadAll(h)
	if err != nil {
		return nil, err
	}
	if set.Config != nil && !output.EmitsFindings() {
		return nil, errNoFindings
	}
	out, err := record.Open(output, h, stdout)
	if err != nil {
		return nil, err
	}
	if idle := set.Idle(); idle != nil {
		warn(idle)
	}
	p := &Passive{evaluator: newEvaluator(set, h, out, warn), Out: out, player: Player{Rules: set.Enabled()}}
	if set.Config != nil {
		p.windows.Max = set.Config.State.MaxSessions
	}
	return p, nil
}

// Admit runs the deterministic rules and the selectors on one call's events, and fixes the
// evidence that a model would get. phase is "" for an event that is not about a tool. The job must
// then be given to Run, or skipped.
func (p *Passive) Admit(events []event.Event, phase string) *Job {
	p.mu.Lock()
	defer p.mu.Unlock()
	j := p.newJob(events, phase)
	j.matchAll(p.player.Play)
	e := events[0]
	if len(events) == 1 {
		j.situation.EventType = e.Type
	}
	j.situation.Gaps = []string{"history_coverage_unverified"}
	switch {
	case phase == "" || !p.keepsHistory():
	case e.Evidence.LocalPath == "":
		j.situation.Gaps = append(j.situation.Gaps, "history_origin_unknown")
	default:
		w := p.windows.Get(session.Key(e.SourceAgent, e.Evidence.LocalPath, e.ProjectPath, e.SessionID, e.SessionTreeID,
			e.SubAgentID))
		j.situation.History = w.steps
		if w.evicted {
			j.situation.Gaps = append(j.situation.Gaps, session.GapEvicted)
		}
		step := j.step()
		step.Phase, step.EventType, step.ExitCode = phase, j.situation.EventType, e.ExitCode
		kept, evicted := session.Fit(append(w.steps, step), p.Config.State.MaxCalls, p.Config.State.MaxBytes)
		w.steps, w.evicted = kept, w.evicted || evicted
	}
	return j
}

// Run asks the job's rules, and counts those that got no answer.
func (p *Passive) Run(ctx context.Context, j *Job) (unanswered int) {
	j.Ask(ctx)
	for _, a := range j.assessments {
		if err := a.unanswered(); err != nil {
			unanswered++
			if _, told := p.warned.LoadOrStore(a.RuleID+" "+a.Reason, true); !told {
				p.Warn(err)
			}
		}
	}
	return unanswered
}

// Warn records a problem that does not stop the run, and tells the person.
func (p *Passive) Warn(problem error) { p.diagnose("warn", problem) }
