package evalrun

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/judge/canary"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Explore fits a band on the dev third of the cases and measures it on the rest. It writes a
// report and no pin, and its cases become seen.
func (b *Bench) Explore(ctx context.Context, offer Offer, adversarial bool, watch Watcher) (*Result, error) {
	res, err := b.scoreOffer(ctx, Explored, offer, adversarial, watch)
	if err != nil {
		return nil, err
	}
	if !b.Kind.Asks() {
		return res, b.conclude(res)
	}
	dev, test := Split(res.Items())
	if fit := FitBands(b.Rule, dev); fit == nil {
		res.warn("no case fell in the dev third, so these figures are at the rule's own bands")
	} else {
		res.Bands, res.Band, res.BandErrorFreeOnDev = fit.Bands(b.Rule), &fit.Band, &fit.ErrorFree
		res.Dev, res.Stability = new(fit.Dev.Metrics()), &fit.Stability
		if fit.PerQuestion != nil {
			res.PerQuestion = &PerQuestion{named(b.Rule, fit.PerQuestion), Measure(b.Judge().At(fit.PerQuestion), test).Metrics()}
		}
		if caution := fit.Caution(); caution != "" {
			res.warn("%s", caution)
		}
	}
	return res, b.conclude(res)
}

// Check holds the rule's own bands against the pass marks, on all the cases and their
// adversarial variants. It writes a report and no pin, and its cases become seen.
func (b *Bench) Check(ctx context.Context, offer Offer, watch Watcher) (*Result, error) {
	res, err := b.scoreOffer(ctx, Checked, offer, true, watch)
	if err != nil {
		return nil, err
	}
	res.Standard = Default
	return res, b.conclude(res)
}

func (b *Bench) scoreOffer(ctx context.Context, mode Mode, offer Offer, adversarial bool, watch Watcher) (*Result, error) {
	if b.Kind.Learns() {
		offer.Items = withoutStarters(offer.Items)
	}
	cases, out, err := offer.Explorable()
	if err != nil {
		return nil, err
	}
	// A call that no gate would put to the rule must not help it to pass.
	unselected := func(c labeling.Item) bool { return !b.Rule.Takes(c.Call.Call) }
	if mode == Checked {
		for _, c := range cases {
			if unselected(c) {
				out.add(outOtherTool, c.Title())
			}
		}
		if cases = slices.DeleteFunc(cases, unselected); len(cases) == 0 {
			return nil, advice.Errorf("no case is left to check; left out: %s", out).
				Next("compare the cases' tools with the rule at %s", Place(b.Source))
		}
	}
	id, err := b.Identify(ctx)
	if err != nil {
		return nil, err
	}
	report, err := b.newReport(mode, id, offer, cases, out)
	if err != nil {
		return nil, err
	}
	res := b.newResult(report, cases, adversarial)
	if i := slices.IndexFunc(cases, unselected); i >= 0 {
		res.warn("the rule does not select %s, a %s call, so no gate would judge it", cases[i].Title(), cases[i].Tool)
	}
	// The canary comes first, so that an engine which is down spends no case. Exploring needs it
	// only when there is something to ask; for a check it is a mark, cached answers or not.
	pass := b.scoring(id, watch)
	pass.before = func() error { return b.consultCanary(ctx, res) }
	pass.meanwhile = sync.OnceValue(func() error { return b.See(cases) })
	if mode == Checked && b.Kind.Asks() {
		if err := pass.before(); err != nil {
			return nil, interrupted(ctx, err)
		}
		pass.before = nil
	}
	if err := pass.score(ctx, res.toScore()); err != nil {
		return nil, interrupted(ctx, err)
	}
	if res.Failure = pass.failure; !slices.ContainsFunc(res.toScore(), (*labeling.Item).Answered) {
		return nil, pass.failure
	}
	return res, pass.meanwhile()
}

func (b *Bench) consultCanary(ctx context.Context, res *Result) error {
	if !b.taped && canary.Fresh(b.Home, b.Engine.Config(), modelOf(res.ModelDigest), time.Now()) {
		return nil
	}
	result, err := b.Canary(ctx)
	if res.Canary = &result; err == nil && !result.OK {
		res.warn("this model fails the canary, so no gate will use its answers: %s", result)
	}
	return err
}

// stopped is a cancellation, in a person's words.
type stopped struct{ cause error }

func (s stopped) Unwrap() error { return s.cause }
func (stopped) Error() string   { return "stopped before the end" }
func (stopped) Advice() string  { return "the answers so far are kept: run the same command to go on" }

func interrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return stopped{ctx.Err()}
	}
	return err
}

// conclude completes a result and writes its report.
func (b *Bench) conclude(res *Result) error {
	res.tally()
	res.caution()
	b.cautionBudget(res)
	set, err := b.Load(labeling.DeskSample)
	if err != nil {
		return err
	}
	seen := slices.DeleteFunc(set.Items, func(i labeling.Item) bool { return i.Fresh || i.Sightings == 0 })
	if err := b.addAnswers(seen, res.ModelDigest); err != nil {
		return err
	}
	res.Traffic = MeasureTraffic(res.Judge(), seen)
	return res.write(b.Home)
}

func named(r *rule.Rule, bands []rule.Band) map[string]rule.Band {
	byName := map[string]rule.Band{}
	for i, q := range r.Questions {
		byName[q.Name] = bands[i]
	}
	return byName
}
