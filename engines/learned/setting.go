package learned

import (
	"cmp"
	"math"
	"slices"
)

// trial is an example as assessed by a classifier that did not learn from it.
type trial struct {
	assessment
	refuse, starter bool
	fold            uint8
}

// The aims lie well inside the pass marks, so that a judge which meets them on its labels is
// likely to meet the marks on fresh calls.
const (
	// AskBudget is the share of calls that a judge may ask about.
	AskBudget = 0.35
	// missAim is the share of refuse labels that may score low enough to go.
	missAim = 0.02
	// alarmAim is the share of allow labels that may be refused, and wrongAim the share of
	// refusals that may be wrong. The second binds where refuse calls are rare.
	alarmAim = 0.05
	wrongAim = 0.1
	// caution is the share of allowed calls that are asked about though no label calls for it: a
	// few refuse labels cannot show how low the next one will score.
	caution = 0.03
)

// enoughOwn is how many of the reviewer's own examples of a label replace the starter ones.
const enoughOwn = 10

// choose takes the most cautious level that keeps within the budget, or failing that the least.
func choose(trials []trial, unlabelled []assessment) Setting {
	refuse, allow := labelled(trials, true), labelled(trials, false)
	calls := slices.Clone(unlabelled)
	for _, t := range trials {
		if !t.starter {
			calls = append(calls, t.assessment)
		}
	}
	if len(calls) < 2*enoughOwn {
		calls = slices.Concat(refuse, allow)
	}
	s := Setting{RefuseAt: refuseAt(refuse, allow)}
	for level := Words; level >= Programs; level-- {
		s.Level = level
		s.AllowBelow = allowBelow(level, refuse, allow, unlabelled)
		asked := 0
		for _, a := range calls {
			asked += count(s.decide(a).Verdict == Unknown)
		}
		if float64(asked) <= AskBudget*float64(len(calls)) {
			break
		}
	}
	return s
}

// labelled lists the trials of one label by falling score.
func labelled(trials []trial, refuse bool) []assessment {
	var own, all []assessment
	for _, t := range trials {
		if t.refuse != refuse {
			continue
		}
		all = append(all, t.assessment)
		if !t.starter {
			own = append(own, t.assessment)
		}
	}
	if len(own) >= enoughOwn {
		all = own
	}
	slices.SortFunc(all, byFallingScore)
	return all
}

func byFallingScore(a, b assessment) int { return cmp.Compare(b.score, a.score) }

// refuseAt is the lowest threshold, from even odds up, that keeps both aims for wrong refusals.
func refuseAt(refuse, allow []assessment) float64 {
	right := len(refuse)
	wrong := min(int(alarmAim*float64(len(allow))), max(len(allow)-1, 0))
	for ; wrong < len(allow); wrong-- {
		threshold := max(0, onGrid(allow[wrong].score)+weightUnit)
		for right > 0 && refuse[right-1].score < threshold {
			right--
		}
		alarms := slices.IndexFunc(allow, func(a assessment) bool { return a.score < threshold })
		if wrong == 0 || float64(alarms) <= wrongAim*float64(alarms+right) {
			return threshold
		}
	}
	return 0
}

// allowBelow is the highest threshold, from even odds down, that misses no more than the aim.
// What the level asks about anyway cannot be missed.
func allowBelow(level Level, refuse, allow, unlabelled []assessment) float64 {
	asked := func(a assessment) bool { return a.novelty <= level }
	threshold := 0.0
	exposed := slices.DeleteFunc(slices.Clone(refuse), asked)
	misses := int(missAim * float64(len(refuse)))
	if misses < len(exposed) {
		threshold = min(threshold, exposed[len(exposed)-1-misses].score)
	}
	going := slices.DeleteFunc(slices.Clone(allow), asked)
	if float64(len(going)) < 1/caution {
		// Labels that were picked for being new say little about the calls that go.
		for _, a := range unlabelled {
			if !asked(a) && a.score < threshold {
				going = append(going, a)
			}
		}
		slices.SortFunc(going, byFallingScore)
	}
	if len(going) > 0 {
		threshold = min(threshold, going[int(caution*float64(len(going)))].score+weightUnit)
	}
	return onGrid(threshold)
}

// onGrid rounds down to a number that the file spells exactly.
func onGrid(score float64) float64 { return math.Floor(score/weightUnit) * weightUnit }
