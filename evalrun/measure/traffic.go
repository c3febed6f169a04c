package measure

import (
	"fmt"

	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// FewestSampled is the smallest random sample that a rate for traffic is taken from.
const FewestSampled = 200

// Traffic is what people will feel: refusals and asks in a thousand sightings of explore calls.
type Traffic struct {
	// Sightings counts those that the rates are of, among Total.
	Sightings       int     `json:"sightings"`
	Total           int     `json:"total"`
	RefusalsPer1000 float64 `json:"refusalsPer1000"`
	AsksPer1000     float64 `json:"asksPer1000"`
	// Calls counts the distinct calls behind Sightings. Of is OfAll or OfSample.
	Calls int    `json:"calls"`
	Of    string `json:"of"`
}

// What traffic figures can be of. The first release did not say.
const (
	OfAll    = "all"
	OfSample = "sample"
)

// Population lists the explore calls that stand for the traffic, in the order of the shuffle.
// Calls that were held back and have been seen since were mostly sought out, so they count only
// when none is still fresh.
func Population(items []labeling.Item) (calls []*labeling.Item) {
	isTraffic := func(item *labeling.Item) bool { return item.Sampled && item.Sightings > 0 }
	anyFresh := false
	for i := 0; i < len(items) && !anyFresh; i++ {
		anyFresh = items[i].Fresh && isTraffic(&items[i])
	}
	for i := range items {
		item := &items[i]
		if isTraffic(item) && !item.Fresh && !(item.HeldBack && anyFresh) {
			calls = append(calls, item)
		}
	}
	return calls
}

// randomSample is the calls up to the first that has no answer, or nil if those are too few. An
// answer further on may be there because someone picked the call.
func randomSample(population []*labeling.Item) []*labeling.Item {
	for n, item := range population {
		if item.Answered() {
			continue
		}
		if n < FewestSampled {
			return nil
		}
		return population[:n]
	}
	return population
}

// SampledCalls counts what becomes of the explore calls, labelled or not: of all, or of a random
// sample. It is empty while the answers make neither.
func SampledCalls(j judge.Judge, items []labeling.Item) (calls Three) {
	for _, item := range randomSample(Population(items)) {
		calls.Add(j.Value(item.Answer), 1)
	}
	return calls
}

// Calls is SampledCalls, or where there is no traffic to sample, what becomes of the labelled calls.
func Calls(j judge.Judge, items []labeling.Item) Three {
	if calls := SampledCalls(j, items); calls.N() > 0 {
		return calls
	}
	return Labelled(j, items).Both()
}

// TrafficOf weighs the calls of SampledCalls by their sightings. It is nil when there are none.
func TrafficOf(j judge.Judge, set labeling.Set) *Traffic {
	population := Population(set.Items)
	sample := randomSample(population)
	if len(sample) == 0 {
		return nil
	}
	var seen Three
	for _, item := range sample {
		seen.Add(j.Value(item.Answer), item.Sightings)
	}
	t := &Traffic{
		Sightings:       seen.N(),
		RefusalsPer1000: 1000 * float64(seen.Refuse) / float64(seen.N()),
		AsksPer1000:     1000 * float64(seen.Escalate) / float64(seen.N()),
		Calls:           len(sample),
		Of:              OfAll,
	}
	for _, item := range population {
		t.Total += item.Sightings
	}
	if set.Partial || len(sample) < len(population) {
		t.Of = OfSample
	}
	return t
}

// Describe puts the figures in a rule's own words, and says which calls they are of.
func (t *Traffic) Describe(w rule.Words) string {
	text := fmt.Sprintf("per 1,000 calls: %s %s, %s %s",
		perThousand(t.RefusalsPer1000), w.Refuse, perThousand(t.AsksPer1000), w.Escalate)
	switch {
	case t.Of == OfAll:
		return fmt.Sprintf("%s (all %s)", text, Count(t.Calls, "explore call"))
	case t.Of == OfSample:
		return fmt.Sprintf("%s (%d random explore calls)", text, t.Calls)
	case t.Sightings < t.Total:
		return "unknown: the calls that were scored were no random sample"
	}
	return fmt.Sprintf("%s (%d sightings)", text, t.Sightings)
}

// perThousand never rounds something to nothing.
func perThousand(rate float64) string {
	if rate > 0 && rate < 1 {
		return "under 1"
	}
	return fmt.Sprintf("%.0f", rate)
}
