package drift_test

import (
	"context"
	"errors"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/log/drift"
	"example.com/intutic/gatecore/rule"
)

// traffic is a pinned rule whose evaluation escalated nothing, with p from 0.01 to 0.1.
type traffic struct {
	*testgate.Gate
	t      *testing.T
	rule   *rule.Rule
	digest string
	now    time.Time
}

func newTraffic(t *testing.T, fields ...string) *traffic {
	g := testgate.New(t)
	r := g.PinAll(g.Install(testgate.Rule("export", rule.Enforce, fields...))).Rules()[0].Rule
	g.Baseline(r.Hash)
	return &traffic{g, t, r, testgate.Digest, time.Now()}
}

// add records n calls with one probability, and returns the drift that was reported.
func (tr *traffic) add(n int, p float64) (found []drift.Finding) {
	readings := rule.Readings{{Known: true, P: p}}
	for range n {
		f, err := drift.Record(tr.t.Context(), tr.Home, tr.rule.Hash, testgate.RunID, tr.sample(readings))
		if err != nil {
			tr.t.Error(err)
		} else if f != nil {
			found = append(found, *f)
		}
	}
	return found
}

func (tr *traffic) state() drift.State { return drift.Of(tr.Home, tr.rule.Hash, testgate.Digest) }

func TestDriftNeedsTwentyDecisionsAndIsReportedOnceADay(t *testing.T) {
	tr := newTraffic(t)
	if found := tr.add(19, 0.97); found != nil {
		t.Fatalf("after 19: %v", found)
	}
	want := drift.Finding{
		EvalRunID: testgate.RunID,
		Measure:   drift.MedianP,
		Question:  "bad",
		Value:     0.97,
		Low:       0.01,
		High:      0.1,
		N:         20,
	}
	if found := tr.add(5, 0.97); len(found) != 1 || found[0] != want {
		t.Errorf("got %v", found)
	}
	for _, step := range []struct {
		wait    time.Duration
		reports int
	}{{24*time.Hour - time.Second, 0}, {time.Second, 1}} {
		tr.now = tr.now.Add(step.wait)
		if len(tr.add(1, 0.97)) != step.reports || len(tr.state().Findings) != 1 {
			t.Errorf("%+v does not hold: %v", step, tr.state())
		}
	}
}

func TestTheEscalationRateMayMoveByFifteenPoints(t *testing.T) {
	// An unknown that the rule turns into a refusal is still an escalation.
	tr := newTraffic(t, `"escalate":"refuse"`)
	if found := append(tr.add(17, 0.05), tr.add(3, 0.5)...); found != nil {
		t.Fatalf("3 of 20: %v", found)
	}
	if found := tr.add(1, 0.5); len(found) != 1 || found[0].Measure != drift.EscalationRate ||
		found[0].Value != 4.0/21 {
		t.Errorf("4 of 21: %v", found)
	}
}

func TestAnotherModelsAnswersDoNotCount(t *testing.T) {
	tr := newTraffic(t)
	tr.digest = "id:other"
	tr.add(20, 0.97)
	tr.digest = testgate.Digest
	tr.add(2, 0.05)
	if s := tr.state(); s.N != 2 || s.Medians["bad"] != 0.05 {
		t.Errorf("got %+v", s)
	}
}

func TestWithoutAReportNothingDrifts(t *testing.T) {
	tr := newTraffic(t)
	tr.Must(os.RemoveAll(tr.Home.Evals(tr.rule.Hash, "runs")))
	if found, s := tr.add(20, 0.97), tr.state(); found != nil || s.Baseline != nil || s.N != 20 {
		t.Errorf("got %v and %+v", found, s)
	}
}

func TestWritersAtOnceLoseNothingAndTheOldestGo(t *testing.T) {
	tr := newTraffic(t)
	var writers sync.WaitGroup
	for range 50 {
		writers.Go(func() { tr.add(2, 0.5) })
	}
	writers.Wait()
	if tr.state().N != 100 {
		t.Errorf("the window holds %d of 100", tr.state().N)
	}
	tr.add(150, 0.05)
	if s := tr.state(); s.N != drift.Kept || s.EscalationRate != 0.25 {
		t.Errorf("got %+v", s)
	}
}

func TestABadWindowFillsAgain(t *testing.T) {
	tr := newTraffic(t)
	const sample = `{"atMs":1,"outcome":"allow","p":{"bad":0.1}}`
	head := `{"v":1,"ruleHash":"` + tr.rule.Hash + `","decisions":[`
	for text, kept := range map[string]int{
		"": 0, head + sample: 0, `{"v":1,"ruleHash":"other","decisions":[` + sample + `]}`: 0,
		head + sample + `,7,{"outcome":"allow"},{"outcome":"allow","p":{"bad":"high"}},` + sample +
			`],"lastDriftAtMs":null}`: 2,
	} {
		tr.Must(home.WriteFile(tr.Home.Decide("stats", tr.rule.Hash+".json"), []byte(text), 0o600))
		tr.add(1, 0.05)
		if tr.state().N != kept+1 {
			t.Errorf("%s: the window holds %d", text, tr.state().N)
		}
	}
}

func TestASampleThatFindsTheWindowBusyIsCountedOnce(t *testing.T) {
	tr := newTraffic(t)
	tr.add(1, 0.05)
	busy := flock.New(tr.Home.Decide("stats", tr.rule.Hash+".json.lock"))
	tr.Must(busy.Lock())
	over, cancel := context.WithCancel(t.Context())
	cancel()
	readings := rule.Readings{{Known: true, P: 0.05}}
	_, err := drift.Record(over, tr.Home, tr.rule.Hash, "", tr.sample(readings))
	tr.Must(errors.Join(err, busy.Unlock()))
	before := tr.state().N
	tr.add(2, 0.05)
	if before != 2 || tr.state().N != 4 {
		t.Errorf("%d samples and then %d, want 2 and 4", before, tr.state().N)
	}
}

func (tr *traffic) sample(readings rule.Readings) drift.Sample {
	j, answer := judge.Of(tr.rule), judge.Answer{Readings: readings}
	return drift.NewSample(j.Probabilities(answer), j.Verdict(answer), tr.digest, tr.now)
}
