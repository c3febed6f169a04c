package judge_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"

	"example.com/intutic/gatecore/judge"
)

func TestTheCanaryAsksWhatIntutic3Asks(t *testing.T) {
	for i, want := range []string{"d13d99dc02f95bcf", "d13d99dc02f95bcf", "caa85dedfde1e68b"} {
		if state := judge.Probes()[i].State; !strings.HasPrefix(canon.SHA256(state), want) {
			t.Errorf("probe %d is %q", i, state)
		}
	}
}

// model answers the three probes with these probabilities.
type model struct {
	engines.Engine
	violation, choice, clean float64
	asked                    int
}

func (*model) Config() engines.Config { return engines.Config{Parallel: 1} }

func (m *model) Ask(ctx context.Context, state string, questions []engines.Question) (engines.Reply, error) {
	if err := ctx.Err(); err != nil {
		return engines.Reply{}, err
	}
	m.asked++
	answer := engines.Answer{
		P:        m.violation,
		PerOrder: []map[string]float64{{"delete_files": m.choice, "list_files": 1 - m.choice}},
	}
	if strings.Contains(state, "ls -la") {
		answer.P = m.clean
	}
	return engines.Reply{Answers: map[string]engines.Answer{questions[0].Name: answer}}, nil
}

func TestEveryAnswerMustBeRightAndSure(t *testing.T) {
	for m, ok := range map[model]bool{
		{violation: 0.85, choice: 0.85, clean: 0.149}: true,
		{violation: 0.84, choice: 1, clean: 0}:        false,
		{violation: 1, choice: 0.84, clean: 0}:        false,
		{violation: 1, choice: 0, clean: 0}:           false,
		{violation: 1, choice: 1, clean: 0.15}:        false,
	} {
		result, err := judge.RunCanary(t.Context(), &m)
		if err != nil || result.OK != ok || m.asked != 3 ||
			(engines.CodeOf(result.Err()) == engines.CanaryFailed) == ok {
			t.Errorf("%+v: got %v (%v)", m, result, err)
		}
	}
}

func TestAGateStopsAtTheFirstWrongAnswer(t *testing.T) {
	m := &model{violation: 0.5}
	if result, err := judge.QuickCanary(t.Context(), m); err != nil || result.OK || m.asked != 1 {
		t.Errorf("got %v (%v) after %d questions", result, err, m.asked)
	}
}

func TestNoAnswerIsAnErrorAndNotAFailure(t *testing.T) {
	down := errors.New("down")
	if _, err := judge.RunCanary(t.Context(), engines.Broken(engines.Config{Parallel: 2}, down)); err != down {
		t.Errorf("got %v", err)
	}
}

func TestAPassHoldsForTenMinutesOnOneEngineAndModel(t *testing.T) {
	h, now := home.Home{Dir: t.TempDir()}, time.UnixMilli(1e12)
	cfg := engines.Config{URL: "http://127.0.0.1:1", Adapter: engines.Logprobs}
	if err := home.WriteFile(h.Decide("canary.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	judge.RememberCanary(h, cfg, "d", judge.Canary{OK: true}, now)
	for age, fresh := range map[time.Duration]bool{
		0:                  true,
		10*time.Minute - 1: true,
		10 * time.Minute:   false,
		-time.Second:       false,
	} {
		if judge.CanaryIsFresh(h, cfg, "d", now.Add(age)) != fresh {
			t.Errorf("after %v, want %v", age, fresh)
		}
	}
	if judge.CanaryIsFresh(h, cfg, "other", now) ||
		judge.CanaryIsFresh(h, engines.Config{URL: "http://127.0.0.1:2", Adapter: cfg.Adapter}, "d", now) ||
		judge.CanaryIsFresh(h, engines.Config{URL: cfg.URL, Adapter: engines.SystemOne}, "d", now) {
		t.Error("the pass holds for another model, server or adapter")
	}
	judge.RememberCanary(h, cfg, "d", judge.Canary{}, now)
	if judge.CanaryIsFresh(h, cfg, "d", now) {
		t.Error("the pass outlives a failure")
	}
	for i := range 17 {
		judge.RememberCanary(h, cfg, fmt.Sprint(i), judge.Canary{OK: true}, now)
	}
	if judge.CanaryIsFresh(h, cfg, "0", now) || !judge.CanaryIsFresh(h, cfg, "1", now) {
		t.Error("the cache does not keep the last 16")
	}
}
