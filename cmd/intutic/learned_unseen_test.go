package main

import "testing"

func TestAJudgeLearnedOnEarlierCallsHoldsForLaterOnes(t *testing.T) {
	t.Parallel()
	rows := shopCases(t)
	l := newLaptop(t)
	l.writeCases("earlier.jsonl", rows[:len(rows)/2])
	l.writeCases("later.jsonl", rows[len(rows)/2:])
	l.run("decide", "learn", "--labels", "earlier.jsonl")
	results := l.report("decide eval --check --labels later.jsonl").Results
	t.Log(results.Outcomes.Counts())
	if *results.Recall < 0.9 || *results.Escalation > 0.4 {
		t.Errorf("recall %.3f, escalation %.3f", *results.Recall, *results.Escalation)
	}
}
