package score

import (
	"context"
	"errors"
	"fmt"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
)

// Record makes the scorer append the model's answers to a file, the canary's too, until stop is
// called. What the file already holds is not asked again.
func (s *Scorer) Record(ctx context.Context, path string) (stop func() error, err error) {
	if !s.Kind.Asks() {
		return nil, advice.Errorf("a learned judge needs no recording").Next("leave out --record")
	}
	id, err := s.IdentifyModel(ctx)
	if err != nil {
		return nil, err
	}
	recorder, err := engines.Record(s.Engine, id, path)
	if err != nil {
		return nil, err
	}
	s.Engine, s.Taped = recorder, true
	return recorder.Close, nil
}

// Replay makes the scorer answer from a recording alone.
func (s *Scorer) Replay(path string) error {
	engine, err := engines.Open(engines.Config{Adapter: engines.Replay, Recording: path, Parallel: 1})
	if err != nil {
		return err
	}
	s.Engine, s.Taped = replayed{engine, path}, true
	return nil
}

// replayed says what to do about a missing answer when the recording is the user's own.
type replayed struct {
	engines.Engine
	path string
}

func (r replayed) Ask(ctx context.Context, state string, questions []engines.Question) (engines.Reply, error) {
	reply, err := r.Engine.Ask(ctx, state, questions)
	if e, ok := errors.AsType[*engines.Error](err); ok {
		e.Next = fmt.Sprintf("the rule or its labels changed after the recording: "+
			"run this with --record %s where there is a model", r.path)
	}
	return reply, err
}
