package evalrun

import (
	"context"
	"maps"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/canon"
	"example.com/intutic/labeling"
)

// job is one item on its way to an answer.
type job struct {
	item  *labeling.Item
	state string
	// keys are the cache keys of the rule's questions, and known the answers so far, by name.
	keys  []string
	known map[string]engines.Answer
}

// recall gives items the answers that a model has cached since a time, and returns what is left to ask.
func (b *Bench) recall(digest string, items []*labeling.Item, since int64) ([]*job, error) {
	var jobs []*job
	var keys []string
	model := digest + "\n" + b.adapter() + b.apart + "\n"
	for _, item := range items {
		state, err := b.Rule.State(item.Call.Call)
		item.Readings, item.Oversize = nil, engines.CodeOf(err) == engines.TooLarge
		if item.Oversize {
			continue
		} else if err != nil {
			return nil, err
		}
		j := &job{item: item, state: state, known: map[string]engines.Answer{}}
		for _, q := range b.Rule.Questions {
			j.keys = append(j.keys, canon.SHA256(model + engines.AnswerKey(state, q.Question))[:32])
		}
		jobs, keys = append(jobs, j), append(keys, j.keys...)
	}
	cached, err := b.Store.Answers(keys, since)
	open := jobs[:0]
	for _, j := range jobs {
		for i, q := range b.Rule.Questions {
			if a, ok := cached[j.keys[i]]; ok {
				j.known[q.Name] = a
			}
		}
		if len(j.known) > 0 {
			j.item.Readings = b.Rule.Read(j.known)
		}
		if !j.item.Answered() {
			open = append(open, j)
		}
	}
	return open, err
}

// remainder is an engine that is asked only the questions that have no answer yet.
type remainder struct {
	engines.Engine
	known map[string]engines.Answer
}

func (r remainder) Ask(ctx context.Context, state string, questions []engines.Question) (engines.Reply, error) {
	var open []engines.Question
	for _, q := range questions {
		if _, ok := r.known[q.Name]; !ok {
			open = append(open, q)
		}
	}
	reply, err := r.Engine.Ask(ctx, state, open)
	if err == nil {
		maps.Copy(reply.Answers, r.known)
	}
	return reply, err
}
