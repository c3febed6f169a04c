package gate

import (
	"context"
	"fmt"
	"sync"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/canary"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/snapshot"
	"example.com/intutic/gatecore/sop"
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
	failure   engines.Code
	verdict   rule.Verdict
}

// choose keeps the first four rules, enforcing ones first.
func (e *evaluation) choose(records []snapshot.Record) {
	for _, enforcing := range []bool{true, false} {
		for _, r := range records {
			switch {
			case r.On(e.identity.Digest).Enforces() != enforcing:
			case len(e.results) < sop.MaxRulesPerTool:
				e.results = append(e.results, result{Record: r})
			case enforcing:
				e.crowded = true
			default:
				e.skipped = append(e.skipped, r.Rule.Ref())
			}
		}
	}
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
	if e.choose(records); e.crowded {
		e.results = nil
		return e
	}

	var work sync.WaitGroup
	if untrusted == nil {
		work.Go(func() {
			if untrusted = g.checkCanary(ctx, engine, e); untrusted != nil {
				cancel()
			}
		})
		// One request at a time gains nothing from overlap, and a failure then saves the rest.
		if e.config.Parallel == 1 {
			work.Wait()
		}
	}
	failures := make([]error, len(e.results))
	for i := range e.results {
		work.Go(func() {
			defer recoverInto(&failures[i])
			e.results[i].judgement, failures[i] = e.results[i].Rule.Judge(ctx, engine, req.Call)
		})
	}
	work.Wait()
	for i, err := range failures {
		if untrusted != nil {
			err = untrusted
		}
		e.results[i].conclude(e.identity, err)
	}
	return e
}

// recoverInto turns a panic into an error. Unrecovered in a goroutine it would end the process
// with an exit code that some harnesses read as no objection.
func recoverInto(err *error) {
	if v := recover(); v != nil {
		*err = fmt.Errorf("internal error: %v", v)
	}
}

// checkCanary returns nil when the engine's answers can be trusted.
func (g *Gate) checkCanary(ctx context.Context, engine engines.Engine, e *evaluation) (err error) {
	defer recoverInto(&err)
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
func (r *result) conclude(advance engines.Identity, err error) {
	r.failure = engines.CodeOf(err)
	switch {
	case err == nil:
		r.digest = r.judgement.Identity.Digest
	case !advance.Provisional: // a guess at the digest could miss the pin, and fail open
		r.digest = advance.Digest
	}
	if err != nil {
		r.judgement.Readings = nil
	}
	r.effective = r.On(r.digest)
	var combiner *rule.Combiner
	if r.effective.Enforces() {
		combiner = r.effective.Pin.Reducer()
	}
	r.verdict = r.Rule.Decide(r.judgement.Readings, combiner)
	if err != nil && r.failure != engines.TooLarge {
		r.verdict = rule.Verdict{Value: rule.U, Outcome: rule.Unavailable, Code: rule.CodeUnavailable}
	}
}
