package trial

import (
	"encoding/json"
	"fmt"
	"slices"

	"example.com/intutic/engines/learned"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// frozenAnswer is how the store keeps what a run made of one case or variant.
type frozenAnswer struct {
	Value    rule.Truth       `json:"value"`
	Oversize bool             `json:"oversize,omitempty"`
	Readings []frozenReading  `json:"readings,omitempty"`
	Opinion  *learned.Opinion `json:"opinion,omitempty"`
	Settled  bool             `json:"settled,omitempty"`
}

type frozenReading struct {
	P      float64   `json:"p"`
	Mean   []float64 `json:"mean,omitempty"`
	Spread []float64 `json:"spread,omitempty"`
}

// freeze gives, for each of the reviewer's cases, its answer and its variants' by their ids.
func (res *Result) freeze() (results []string) {
	var all []map[string]frozenAnswer
	for _, c := range res.Cases {
		a := frozenAnswer{Value: c.Value, Oversize: c.Oversize, Opinion: c.Opinion, Settled: c.Settled}
		for _, r := range c.Readings {
			a.Readings = append(a.Readings, frozenReading{r.P, r.Mean, r.Spread})
		}
		if c.Family == "" {
			c.Of, all = len(all), append(all, map[string]frozenAnswer{})
		}
		all[c.Of][c.Name] = a
	}
	for _, answers := range all {
		results = append(results, string(home.JSON(answers, "")))
	}
	return results
}

// thaw rebuilds a run from its frozen cases, with their answers if it has ended.
func thaw(scorer *score.Scorer, run store.Run) (*Result, error) {
	var report Report
	if err := json.Unmarshal([]byte(run.Report), &report); err != nil {
		return nil, fmt.Errorf("the stored report of %s does not read: %w", run.ID, err)
	}
	report.JudgeKind = judge.KindOf(report.ModelDigest)
	frozen, err := scorer.Book.Store.RunCases(run.ID)
	if err != nil {
		return nil, err
	}
	items, answers := make([]labeling.Item, len(frozen)), make([]map[string]frozenAnswer, len(frozen))
	for i, c := range frozen {
		if c.Call.Flags&store.Forgotten != 0 && run.Status == store.Incomplete {
			return nil, advice.Errorf("the case %s was forgotten, so the run cannot go on", c.Name).
				Next("register again, and evaluate on other cases")
		}
		items[i] = itemOf(c)
		if c.Result != "" {
			if err := json.Unmarshal([]byte(c.Result), &answers[i]); err != nil {
				return nil, fmt.Errorf("the stored answers of %s do not read: %w", run.ID, err)
			}
		}
	}
	res := newResult(scorer, report, items, true)
	// Without its learned judge a run still has its answers, and lacks only their reasons.
	res.learned = nil
	if ran, err := scorer.Under(run.Digest); err == nil {
		res.learned = ran.Learned
	}
	for i := range res.Cases {
		c, of := &res.Cases[i], i
		if c.Family != "" {
			of = c.Of
		}
		a := answers[of][c.Name]
		c.Value, c.Answer = a.Value, judge.Answer{Oversize: a.Oversize, Opinion: a.Opinion, Settled: a.Settled}
		for _, r := range a.Readings {
			c.Readings = append(c.Readings, rule.Reading{Known: true, P: r.P, Mean: r.Mean, Spread: r.Spread})
		}
	}
	return res, nil
}

func itemOf(c store.RunCase) labeling.Item {
	item := labeling.Item{
		Call:   c.Call,
		Review: labeling.Review{Label: labeling.Label(c.Label), Origin: labeling.Origin(c.Origin)},
		Seen:   true,
	}
	item.Name = c.Name
	return item
}

// Ended opens a registered run of the lineage by its id; "" is the latest that has ended.
// It is nil when there is none.
func Ended(scorer *score.Scorer, id string) (*Result, error) {
	runs, err := scorer.Book.Store.Runs(scorer.Book.Lineage)
	if err != nil {
		return nil, err
	}
	slices.Reverse(runs)
	i := slices.IndexFunc(runs, func(r store.Run) bool {
		return (r.Status == store.Passed || r.Status == store.Failed) && (id == "" || id == r.ID)
	})
	if i < 0 {
		return nil, nil
	}
	res, err := thaw(scorer, runs[i])
	if err != nil {
		return nil, err
	}
	if res.RuleHash != scorer.Rule.Hash {
		if err := res.restoreRule(scorer); err != nil {
			return res, err
		}
	}
	res.backfill(res.Cases)
	res.Diagnose()
	return res, nil
}

// restoreRule gives a result the earlier version of the rule that it ran.
func (res *Result) restoreRule(scorer *score.Scorer) error {
	versions, err := scorer.Book.Versions()
	if v := slices.IndexFunc(versions, func(v labeling.Version) bool { return v.Hash == res.RuleHash }); v >= 0 {
		res.Rule, res.Bands = versions[v].Rule, versions[v].Bands()
	} else if err == nil {
		err = advice.Errorf("the store cannot read the version of the rule that %s ran", res.EvalRunID).
			Next("its report is %s", reportFile(scorer.Home, res.RuleHash, res.EvalRunID))
	}
	return err
}
