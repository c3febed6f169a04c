package gatecore

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/judge/ask"
)

// Options adjust [Decide]. Every field is optional.
type Options struct {
	// When combines the answers, as in a rule: "exports AND dest != none_of_these". It must use
	// every question.
	When string
	// Band applies to each question that has none of its own.
	Band Band
	// RefuseUnknown makes an unknown When refuse instead of escalate.
	RefuseUnknown bool

	// Engine replaces the configured engine.
	Engine *Engine
	// Budget is the time for all the answers. Default: INTUTIC_DECIDE_BUDGET_MS, else 7.3 s.
	Budget time.Duration
	// Home holds Intutic's settings. Default: INTUTIC_HOME, else ~/.intutic.
	Home string
}

// An Engine is a model server that you run. Only Model is required. The host guard applies, and
// a key is read only from INTUTIC_DECIDE_API_KEY.
type Engine struct {
	// URL defaults to Ollama on this machine.
	URL string
	// Adapter is "logprobs" (the default), "systemone" or "decisions".
	Adapter string
	Model   string
	// Timeout is for one request, at most a minute. Default: 5 s.
	Timeout time.Duration
	// Parallel caps this process's requests in flight, at most 64. Default: 1 on port 11434, else 8.
	Parallel int
}

// An EngineError means that the engine could not answer.
type EngineError struct {
	// Code is "not_configured", "host_refused", "timeout", "upstream", "no_logprobs" or "bad_response".
	Code string
	// Status is the server's HTTP status, or 0.
	Status int
	// Message is the cause, then the next step on a line of its own.
	Message string
}

func (e *EngineError) Error() string { return e.Message }

// Decide asks the model the questions about state, and returns every answer or none. The error is
// an [*EngineError] when the engine cannot answer, and ctx's own once ctx is done. Any other error
// means that the arguments are invalid, and nothing was sent.
//
// It is safe to call from many goroutines.
func Decide(ctx context.Context, state string, questions Questions, opts Options) (*Result, error) {
	h, err := home.Find(opts.Home)
	if err != nil {
		return nil, &EngineError{Code: string(engines.NotConfigured), Message: advice.Of(err).String()}
	}
	members := opts.Band.addTo(canon.Object{}.With("questions", questions.object()))
	if opts.When != "" {
		members = members.With("when", opts.When)
	}
	if opts.RefuseUnknown {
		members = members.With("escalate", "refuse")
	}
	result, err := ask.Run(ctx, h,
		ask.Request{State: state, Rule: members, Engine: opts.Engine.settings(), Budget: opts.Budget})
	if failure, ok := errors.AsType[*engines.Error](err); ok {
		return nil, cmp.Or(
			ctx.Err(),
			error(&EngineError{string(failure.Code), failure.Status, advice.Of(failure).String()}),
		)
	} else if err != nil {
		return nil, err
	}
	return newResult(result), nil
}

func (e *Engine) settings() *engines.Settings {
	if e == nil {
		return nil
	}
	return &engines.Settings{URL: ifSet(e.URL), Adapter: ifSet(e.Adapter), Model: ifSet(e.Model),
		TimeoutMs: ifSet(float64(e.Timeout.Milliseconds())), Parallel: ifSet(float64(e.Parallel))}
}

func ifSet[T comparable](v T) any {
	if v == *new(T) {
		return nil
	}
	return v
}
