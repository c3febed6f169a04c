package trial

import (
	"cmp"
	"os"
	"reflect"
	"slices"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/rule"
)

// reports reads the run reports of one version of the rule, newest first.
func reports(scorer *score.Scorer, ruleHash string) (all []*Report) {
	entries, _ := os.ReadDir(scorer.Home.Evals(ruleHash, "runs"))
	for _, e := range entries {
		if r, err := readReport(scorer.Home.Evals(ruleHash, "runs", e.Name())); err == nil {
			all = append(all, r)
		}
	}
	slices.SortFunc(all, func(x, y *Report) int { return cmp.Compare(y.CompletedAt, x.CompletedAt) })
	return all
}

// latestReport finds the newest report of any version that fits, as a result without cases.
func latestReport(scorer *score.Scorer, fits func(*rule.Rule, *Report) bool) (*Result, error) {
	versions, err := scorer.Book.Versions()
	rules := map[string]*rule.Rule{}
	for _, v := range versions {
		rules[v.Hash] = v.Rule
	}
	rules[scorer.Rule.Hash] = scorer.Rule
	var latest *Result
	for hash, r := range rules {
		for _, report := range reports(scorer, hash) {
			// One without a mode is Intutic 3.0's, and lacks the counts.
			if report.Mode != "" && fits(r, report) && (latest == nil || report.CompletedAt > latest.CompletedAt) {
				latest = &Result{Report: *report, Rule: r, Bands: r.Bands()}
			}
		}
	}
	return latest, err
}

// Recall opens a run by its id. With "" it is the latest registered run that has ended, or
// failing that the latest of any kind. Only a registered run comes with its cases.
func Recall(scorer *score.Scorer, id string) (*Result, error) {
	res, err := Ended(scorer, id)
	if res == nil && err == nil {
		res, err = latestReport(scorer, func(_ *rule.Rule, r *Report) bool { return id == "" || id == r.EvalRunID })
	}
	switch {
	case res != nil || err != nil:
		return res, err
	case id != "":
		return nil, advice.Errorf("%s has no finished run %s", scorer.Rule.ID, id).
			Next("leave --run out for the latest, or see intutic decide pins")
	}
	return nil, advice.Errorf("%s has not been evaluated", scorer.Rule.ID).
		Next("run intutic decide eval %s --labels <file>", scorer.Rule.ID)
}

// LastExplored is the newest run that put the rule's present questions to this model.
func LastExplored(scorer *score.Scorer, digest string) (*Result, error) {
	return latestReport(scorer, func(r *rule.Rule, report *Report) bool {
		return report.ModelDigest == digest && report.Fingerprint == scorer.Rule.Fingerprint() &&
			r.When.String() == scorer.Rule.When.String() && reflect.DeepEqual(r.Asked(), scorer.Rule.Asked())
	})
}
