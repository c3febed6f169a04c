package evalrun

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/store"
)

// Request is a registered run that is to be made, or resumed.
type Request struct {
	Registration *Registration
	// Labels is a labels file; with "" the cases are the store's fresh pool.
	Labels string
	// Revalidate takes, in place of fresh cases, those that pinned this rule on another model.
	Revalidate bool
	// DespiteCanary measures a model that fails the canary. Such a run never passes.
	DespiteCanary bool
	Watch         Watcher
	// SoFar, if there is a Watch, is given the result so far with each step of progress, to keep.
	SoFar func(*Result)
}

// Run scores fresh cases and their adversarial variants under a registration, and pins the rule
// if they pass. Until the cases are frozen an error spends nothing; afterwards the same request
// resumes the run.
func (b *Bench) Run(ctx context.Context, req Request) (*Result, error) {
	if b.taped {
		return nil, errTaped
	}
	if req.Registration.RuleHash != b.Rule.Hash {
		return nil, advice.Errorf("the registration no longer holds: %s", b.Outdated(req.Registration, "")).
			Next("register again")
	}
	b, err := b.Under(req.Registration.ModelDigest)
	if err != nil {
		return nil, err
	}
	id, err := b.Identify(ctx)
	if err != nil {
		return nil, err
	}
	if why := b.Outdated(req.Registration, id.Digest); why != "" {
		return nil, advice.Errorf("the registration no longer holds: %s", why).Next("register again")
	}
	run, err := b.resumeOrStart(ctx, id, req)
	if err != nil {
		return nil, err
	}
	res, err := b.thaw(run)
	if err != nil {
		return nil, err
	}
	pass := b.scoring(id, res.watched(req))
	pass.since = run.StartedAt
	if err := pass.score(ctx, res.toScore()); errors.Is(err, ErrModelChanged) {
		return nil, cmp.Or(b.Store.EndRun(run.ID, store.Void, run.Report, nil),
			advice.About(err).
				Next("the run is void and its cases are spent: register again, on a model that stays put"))
	} else if err != nil {
		return nil, interrupted(ctx, err)
	}
	res.Failure = pass.failure
	return res, b.finish(res)
}

// finish writes the report, then the pin, and only then ends the run: a crash in between leaves
// a run that resumes with every answer cached, and never a pin without its report.
func (b *Bench) finish(res *Result) (err error) {
	if res.tally(); res.Incomplete {
		res.caution()
		return nil
	}
	h := b.Home
	if older := pin.For(pin.List(h, res.RuleHash), res.ModelDigest); older != nil && !res.Passed {
		res.warn("the pin of the older run %s still holds; to revoke it: intutic decide unpin %s", older.EvalRunID, b.Rule.ID)
	}
	if p := pin.Learned(b.pins()); res.Passed && p != nil && p.ModelDigest != res.ModelDigest {
		res.warn("this pin replaces that of %s at the gate", p.EvalRunID)
	}
	if err := b.conclude(res); err != nil {
		return err
	}
	status := store.Failed
	if res.Passed {
		if res.Pin, err = pin.Write(h, res.RuleHash, res.pin()); err != nil {
			return err
		}
		if err := b.retireOthers(res.ModelDigest); err != nil {
			return err
		}
		if res.Gate, err = b.Source.Compile(); err != nil {
			return err
		}
		status = store.Passed
	}
	return b.Store.EndRun(res.EvalRunID, status, string(home.JSON(res.Report, "")), res.freeze())
}

func (res *Result) pin() pin.Pin {
	p := pin.Pin{ModelDigest: res.ModelDigest, EvalRunID: res.EvalRunID, Source: "local"}
	if c := res.combiner(); c != nil {
		weights := *c
		weights.Band = nil // a pin keeps it beside the combiner
		p.Combiner, p.Band = &weights, c.Band
	}
	return p
}

// Unfinished is the error that an incomplete result amounts to, or nil.
func (res *Result) Unfinished() error {
	if !res.Incomplete {
		return nil
	}
	return advice.Errorf("the run is incomplete, as the engine left %s unanswered: %w", Count(res.EngineErrors, "case"), cmp.Or(res.Failure, errors.New("it was stopped"))).
		Next("run it again to resume; nothing is asked twice")
}

// watched is the request's watcher, which also reports the result so far if that is wanted.
func (res *Result) watched(req Request) Watcher {
	if req.Watch == nil || req.SoFar == nil {
		return req.Watch
	}
	return func(p Progress) {
		partial := *res
		partial.Cases = slices.Clone(res.Cases)
		partial.tally()
		req.Watch(p)
		req.SoFar(&partial)
	}
}

var errTaped = advice.Errorf("a registered run takes only answers that the model gives after it starts").
	Next("leave out --record and --replay")
