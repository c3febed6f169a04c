package gate

import (
	"context"
	"sync"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/judge/canary"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/rule"
)

// evaluation is the decide rules' work on one call.
type evaluation struct {
	Request
	config   engines.Config
	identity engines.Identity
	// canary is "cached", "ok", "failed", or "" when it gave no answer.
	canary  string
	results []result
	// skipped are the shadow rules past the fourth.
	skipped []string
	// crowded means that more than four rules enforce, so none was asked.
	crowded bool
	took    time.Duration
}

// result is one rule's part in an evaluation.
type result struct {
	snapshot.Record
	effective snapshot.Effective
	digest    string
	judgement rule.Judgement
	err       error
	failure   engines.Code
	verdict   rule.Verdict
}

func (g *Gate) evaluate(ctx context.Context, req Request, records []snapshot.Record) *evaluation {
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, req.Budget)
	defer cancel()
	engine := g.Engine()
	e := &evaluation{Request: req, config: engine.Config()}
	defer func() { e.took = time.Since(start) }()

	var untrusted error
	if e.identity, untrusted = engine.Identify(ctx); untrusted != nil {
		engine = engines.Broken(e.config, untrusted)
	}
	for i := range records {
		records[i] = records[i].Switched(g.Home)
	}
	waves := e.choose(records)

	var checking sync.WaitGroup
	if untrusted == nil && len(waves) > 0 {
		checking.Go(func() {
			if untrusted = g.checkCanary(ctx, engine, e); untrusted != nil {
				cancel()
			}
		})
	}
	for i, wave := range waves {
		// One request at a time gains nothing from overlap, and a failure then saves the rest.
		if e.config.Parallel == 1 || i > 0 {
			checking.Wait()
		}
		var asking sync.WaitGroup
		for k := range wave {
			asking.Go(func() { wave[k].ask(ctx, engine, req.Call) })
		}
		asking.Wait()
	}
	checking.Wait()
	for i := range e.results {
		r := &e.results[i]
		if untrusted != nil && r.failure != budgetSkip {
			r.err = untrusted
		}
		r.conclude(e.advanceDigest())
	}
	return e
}

// advanceDigest is the model's digest before it has answered. A guess could miss a pin and so
// fail open; with "" every rule that is stamped enforce goes on enforcing.
func (e *evaluation) advanceDigest() string {
	if e.identity.Provisional {
		return ""
	}
	return e.identity.Digest
}

func (r *result) ask(ctx context.Context, engine engines.Engine, c call.Call) {
	defer engines.Recover(&r.err)
	r.judgement, r.err = r.Rule.Judge(ctx, engine, c)
}

// checkCanary returns nil when the engine's answers can be trusted.
func (g *Gate) checkCanary(ctx context.Context, engine engines.Engine, e *evaluation) (err error) {
	defer engines.Recover(&err)
	if canary.Fresh(g.Home, e.config, e.identity.Digest, time.Now()) {
		e.canary = "cached"
		return nil
	}
	result, err := canary.Quick(ctx, engine)
	if err != nil {
		return err
	}
	canary.Remember(g.Home, e.config, e.identity.Digest, result, time.Now())
	if e.canary = "failed"; result.OK {
		e.canary = "ok"
	}
	return result.Err()
}

// conclude settles the rule's rollout, by the model that really answered, and its verdict.
func (r *result) conclude(advanceDigest string) {
	if r.err != nil {
		r.failure, r.judgement.Readings = engines.CodeOf(r.err), nil
	}
	if r.digest = advanceDigest; r.failure == "" {
		r.digest = r.judgement.Identity.Digest
	}
	r.effective = r.On(r.digest)
	var combiner *rule.Combiner
	if r.effective.Enforces() && r.failure == "" {
		combiner = r.effective.Pin.Reducer()
	}
	switch {
	case r.failure == budgetSkip && !r.effective.Enforces():
		r.verdict = rule.Verdict{Value: rule.U, Outcome: rule.Allow}
	case r.failure == "" || r.failure == budgetSkip || r.failure == engines.TooLarge:
		r.verdict = r.Rule.Decide(r.judgement.Readings, combiner)
	default:
		r.verdict = rule.Verdict{Value: rule.U, Outcome: rule.Unavailable, Code: rule.CodeUnavailable}
	}
}
