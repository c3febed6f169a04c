package ask

import (
	"errors"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/rule"
)

// JSON is the result as intutic decide ask prints it.
func (r Result) JSON() canon.Object {
	var answers canon.Object
	for i, q := range r.Questions {
		answers = answers.With(q.Name, r.answer(i))
	}
	var value, outcome, code, via, strength, tooLarge string
	if v := r.Verdict; v != nil {
		value, outcome, code, via = v.Value.String(), string(v.Outcome), v.Code, v.Via
	}
	if r.TooLarge {
		tooLarge = string(engines.TooLarge)
	} else {
		strength = r.Identity.Strength()
	}
	return canon.Object{}.With("v", 1).With("answers", answers).
		With("value", orNull(value)).With("outcome", orNull(outcome)).With("code", orNull(code)).With("via",
		orNull(via)).
		With("error", orNull(tooLarge)).With("model", orNull(r.Identity.Model)).With("modelDigest",
		orNull(r.Identity.Digest)).
		With("digestStrength", orNull(strength)).With("adapter", orNull(r.Adapter)).With("latencyMs",
		r.Latency.Milliseconds())
}

func (r Result) answer(i int) canon.Object {
	q, reading := r.Questions[i], r.Readings[i]
	out := canon.Object{}.With("type", q.Type())
	if !q.IsChoice() {
		var p any
		if reading.Known {
			p = reading.P
		}
		return out.With("p", p).With("value", reading.Value(q.Band).String())
	}
	var options canon.Object
	var choice any
	for k, name := range q.Options {
		var p, spread any
		if reading.Known {
			p, spread = reading.Mean[k], reading.Spread[k]
		}
		value := reading.Option(k, q.Band)
		if value == rule.T {
			choice = name
		}
		options = options.With(name, canon.Object{}.With("p", p).With("spread", spread).With("value", value.String()))
	}
	return out.With("perOrder", append([]map[string]float64{}, r.Answers[q.Name].PerOrder...)).With("options", options).
		With("choice", choice)
}

// Failure is an error as intutic decide ask prints it.
func Failure(err error) canon.Object {
	var code, status any = "bad_input", nil
	if e, ok := errors.AsType[*engines.Error](err); ok {
		code, status = e.Code, orNull(e.Status)
	}
	return canon.Object{}.With("v", 1).With("failure",
		canon.Object{}.With("code", code).With("status", status).With("message", advice.Of(err).String()))
}

func orNull[T comparable](v T) any {
	if v == *new(T) {
		return nil
	}
	return v
}
