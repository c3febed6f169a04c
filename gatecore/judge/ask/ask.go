// Package ask puts a caller's own questions about any text to the engine: no canary, pin or log.
// It is what gatecore.Decide and intutic decide ask both run. It is not public API.
package ask

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
)

const (
	budgetVariable = "INTUTIC_DECIDE_BUDGET_MS"
	defaultBudget  = 7300 * time.Millisecond
)

// Request is a state and what to ask about it.
type Request struct {
	State string
	// Rule has a rule's members questions and, optionally, when, band and escalate.
	Rule canon.Object
	// Engine, if set, replaces this machine's settings.
	Engine *engines.Settings
	// Budget is the time for all the answers; 0 leaves it to the environment.
	Budget time.Duration
}

// Result is what the model said.
type Result struct {
	Questions []rule.Question
	// Readings is indexed like Questions.
	Readings rule.Readings
	engines.Reply
	// Verdict is nil without a when.
	Verdict *rule.Verdict
	// TooLarge means that the state did not fit, so every answer is unknown.
	TooLarge bool
	Adapter  string
	Latency  time.Duration
}

// Run asks. An *engines.Error means that the engine could not answer, and any other error that
// the request is at fault.
func Run(ctx context.Context, h home.Home, req Request) (Result, error) {
	start := time.Now()
	r, err := validate(req.Rule)
	if err != nil {
		return Result{}, advice.About(err).
			Next("write questions, when, band and escalate as in a decide: rule")
	}
	budget, err := Budget(h, req.Budget)
	if err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()

	engine := open(h, req.Engine)
	result := Result{
		Questions: r.Questions,
		Adapter:   engine.Config().Adapter,
		TooLarge:  len(req.State) > rule.MaxStateBytes,
	}
	if !result.TooLarge {
		result.Reply, err = engine.Ask(ctx, req.State, r.Asked())
		result.TooLarge = engines.CodeOf(err) == engines.TooLarge
		if err != nil && !result.TooLarge {
			return Result{}, err
		}
	}
	result.Readings = r.Read(result.Answers)
	if r.When != nil {
		result.Verdict = new(judge.Of(r).Verdict(judge.Answer{Readings: result.Readings}))
	}
	result.Latency = time.Since(start)
	return result, nil
}

// Budget is the time that a caller gave, else the environment's, else the default.
func Budget(h home.Home, given time.Duration) (time.Duration, error) {
	text := strings.TrimSpace(h.Env(budgetVariable))
	switch {
	case given != 0:
		return given, nil
	case text == "":
		return defaultBudget, nil
	}
	ms, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, &engines.Error{Code: engines.NotConfigured, Cause: fmt.Sprintf("%s is %q", budgetVariable, text),
			Next: "set it to a whole number of milliseconds, or unset it"}
	}
	return time.Duration(ms) * time.Millisecond, nil
}

func open(h home.Home, settings *engines.Settings) engines.Engine {
	if settings == nil {
		return h.Engine("")
	}
	cfg, err := settings.Resolve(func(string) string { return "" }, "")
	if err != nil {
		return engines.Broken(cfg, err)
	}
	// These two have no place in settings: a caller can neither pass a key nor widen the host guard.
	cfg.APIKey, cfg.ListedHosts = strings.TrimSpace(h.Env(engines.APIKeyVariable)), h.Env(engines.HostsVariable)
	engine, err := engines.Open(cfg)
	if err != nil {
		return engines.Broken(cfg, err)
	}
	return engine
}
