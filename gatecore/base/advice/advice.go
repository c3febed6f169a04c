// Package advice keeps what to try next apart from what went wrong. An error's own text is its
// cause alone, so that it can be wrapped, quoted or put on one line; whoever shows it to a person
// asks for the advice too. It is not public API.
package advice

import (
	"fmt"
	"slices"
	"strings"
)

// Giver is an error that knows what to try next.
type Giver interface {
	Advice() string
}

// Cause is what went wrong. Its Next makes an error of it.
type Cause struct {
	err error
}

// Errorf states a cause, as fmt.Errorf does.
func Errorf(format string, args ...any) Cause {
	return Cause{fmt.Errorf(format, args...)}
}

// About takes an error as the cause.
func About(err error) Cause {
	return Cause{err}
}

// Next gives the error, with the thing to try.
func (c Cause) Next(format string, args ...any) error {
	return &advised{cause: c.err, next: fmt.Sprintf(format, args...)}
}

type advised struct {
	cause error
	next  string
}

func (e *advised) Error() string  { return e.cause.Error() }
func (e *advised) Unwrap() error  { return e.cause }
func (e *advised) Advice() string { return e.next }

// Problem is an error as a value, to show or to report.
type Problem struct {
	Cause string
	// Steps are the things to try, the most particular first.
	Steps []string
}

// Of takes an error apart. It finds the advice of all that the error wraps.
func Of(err error) Problem {
	return Problem{Cause: err.Error(), Steps: stepsOf(err)}
}

// New is a problem that did not begin as an error.
func New(cause string, steps ...string) Problem {
	return Problem{Cause: cause, Steps: steps}
}

func stepsOf(err error) []string {
	var steps []string
	switch wrapper := err.(type) {
	case interface{ Unwrap() error }:
		steps = stepsOf(wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range wrapper.Unwrap() {
			steps = append(steps, stepsOf(inner)...)
		}
	}
	giver, ok := err.(Giver)
	if ok && giver.Advice() != "" && !slices.Contains(steps, giver.Advice()) {
		steps = append(steps, giver.Advice())
	}
	return steps
}

// Next is the steps on one line, or "".
func (p Problem) Next() string {
	return strings.Join(p.Steps, "; ")
}

// Line is the cause and the steps on one line, for a log or a harness's message.
func (p Problem) Line() string {
	return strings.ReplaceAll(p.String(), "\n", "; ")
}

// String is the cause, then each step on a line of its own.
func (p Problem) String() string {
	return strings.Join(append([]string{p.Cause}, p.Steps...), "\n")
}

// MarshalText makes a problem one JSON string, as the fields that hold one were released.
func (p Problem) MarshalText() ([]byte, error) {
	return []byte(p.String()), nil
}
