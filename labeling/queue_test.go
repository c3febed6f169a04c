package labeling_test

import (
	"strings"
	"testing"
	"time"

	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/queue"
	"example.com/intutic/store"
)

func queued() []labeling.Item {
	item := func(command string, p float64, review labeling.Review) labeling.Item {
		i := labeling.Item{Call: store.Call{Call: shell(command)}, Review: review}
		if p >= 0 {
			i.Readings = rule.Readings{{Known: true, P: p}}
		}
		return i
	}
	items := []labeling.Item{
		item("unscored", -1, labeling.Review{}),
		item("safe", 0.01, labeling.Review{}),
		item("unsure", 0.7, labeling.Review{}),
		item(`Bad "one"`, 0.9, labeling.Review{}),
		item("even", 0.5, labeling.Review{}),
		item("missed", 0.01, labeling.Review{Label: labeling.Refuse, Opinions: []labeling.Opinion{{Note: "Sneaky"}}}),
		item("agreed", 0.01, labeling.Review{Label: labeling.Allow}),
		item("later", 0.5, labeling.Review{Skipped: true}),
		item("disputed", 0.5, labeling.Review{Conflict: true}),
		item("fresh", -1, labeling.Review{}),
		item("found", -1, labeling.Review{}),
	}
	items[1].Harness = "codex"
	items[1].Flags = store.Declined | store.Cut
	items[1].LastAt = time.Date(2026, 3, 2, 23, 0, 0, 0, time.Local).UnixMilli()
	items[9].Fresh, items[9].Sampled, items[10].Fresh = true, true, true
	return items
}

func pick(fresh bool, chosen, filter string) string {
	var picked []string
	items := queued()
	for _, n := range queue.Of(fresh, chosen).Pick(judge.Of(ruleAsking("Is it bad?")), items,
		must(queue.ParseFilter(filter))) {
		picked = append(picked, commandOf(items[n]))
	}
	return strings.Join(picked, ", ")
}

func TestEachQueueHoldsItsCallsInItsOrder(t *testing.T) {
	for queue, calls := range map[string]string{
		"uncertain": `even, unsure, Bad "one", safe, unscored`,
		"block":     `Bad "one", unsure, even`,
		"audit":     "safe",
		"disagree":  "missed",
		"skipped":   "later",
		"conflicts": "disputed",
	} {
		want(t, queue, pick(false, queue, ""), calls)
	}
	want(t, "shuffled", pick(true, "shuffled", ""), "fresh")
	want(t, "all fresh calls", pick(true, "all", ""), "fresh, found")
	want(t, "a search of the shuffle", pick(true, "shuffled", "f"), "fresh, found")
}

func TestFiltersNarrowAQueue(t *testing.T) {
	for filter, calls := range map[string]string{
		`"ONE" bad`:                         `Bad "one"`,
		"sneaky":                            "missed",
		"is:noted":                          "missed",
		"tool:read":                         "",
		"tool:bash label:allow":             "agreed",
		"harness:codex":                     "safe",
		"is:declined is:inexact":            "safe",
		"outcome:allow label:none":          "safe",
		"outcome:refuse":                    `Bad "one"`,
		"since:2026-03-02 until:2026-03-02": "safe",
		"since:2026-03-03":                  "",
		"https://example.com":               "",
	} {
		want(t, filter, pick(false, "all", filter), calls)
	}
	for _, outcome := range []string{"allow", "ask", "refuse"} {
		want(t, "fresh calls that would "+outcome, pick(true, "all", "outcome:"+outcome), "")
	}
	if _, err := queue.ParseFilter("since:1/2/2026"); err == nil ||
		!strings.Contains(err.Error(), "such as 2026-01-31") {
		t.Errorf("an ambiguous date: %v", err)
	}
}

func TestOnlyTheUnfilteredShuffleIsARandomSample(t *testing.T) {
	shuffled := queue.Of(true, "shuffled")
	want(t, "unfiltered", shuffled.Origin(queue.Filter{}), labeling.Shuffled)
	want(t, "filtered", shuffled.Origin(must(queue.ParseFilter("push"))), labeling.Searched)
}
