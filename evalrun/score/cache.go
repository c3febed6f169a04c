package score

import (
	"context"
	"maps"
	"slices"

	"example.com/intutic/engines"
	"example.com/intutic/engines/learned"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// job is one item on its way to an answer.
type job struct {
	item  *labeling.Item
	state string
	// keys are the cache keys of the rule's questions, and known the answers so far, by name.
	keys  []string
	known map[string]engines.Answer
	// logged are readings from the gate's log, which stand in for answers that are not cached.
	logged map[int]rule.Reading
}

// take gives the item its readings.
func (j *job) take(readings rule.Readings) {
	for i, reading := range j.logged {
		readings[i] = reading
	}
	j.item.Readings = readings
}

// recall gives items the learned judge's answers and those that a model has cached since a time, and
// returns what is left to ask. With keep, that leaves out the questions for which an item came with a reading.
func (s *Scorer) recall(digest string, items []*labeling.Item, since int64, keep bool) ([]*job, error) {
	var jobs []*job
	var keys []string
	screen(s.Judge(), items)
	if !s.Kind.Asks() {
		return nil, nil
	}
	digest = ModelOf(digest)
	model := digest + "\n" + s.Adapter() + "\n"
	if engines.IsWeak(digest) {
		// Two servers may give different weights one name.
		model += s.Engine.Config().URL + "\n"
	}
	for _, item := range items {
		if item.Settled {
			continue
		}
		state, err := s.Rule.State(item.Call.Call)
		had := item.Readings
		item.Readings, item.Oversize = nil, engines.CodeOf(err) == engines.TooLarge
		if item.Oversize {
			continue
		} else if err != nil {
			return nil, err
		}
		j := &job{item: item, state: state, known: map[string]engines.Answer{}}
		for i, q := range s.Rule.Questions {
			j.keys = append(j.keys, canon.SHA256(model + engines.AnswerKey(state, q.Question))[:32])
			if keep && had != nil && had[i].Known {
				if j.logged == nil {
					j.logged = map[int]rule.Reading{}
				}
				j.logged[i], j.known[q.Name] = had[i], engines.Answer{}
			}
		}
		jobs, keys = append(jobs, j), append(keys, j.keys...)
	}
	cached, err := s.Book.Store.Answers(keys, since)
	open := jobs[:0]
	for _, j := range jobs {
		for i, q := range s.Rule.Questions {
			if a, ok := cached[j.keys[i]]; ok {
				j.known[q.Name] = a
			}
		}
		if len(j.known) > 0 {
			j.take(s.Rule.Read(j.known))
		}
		if !j.item.Answered() {
			open = append(open, j)
		}
	}
	return open, err
}

// screen gives items the learned judge's opinion. An adversarial variant comes after its original
// and has its twin key, and is judged by the classifier that did not learn from the original.
func screen(j judge.Judge, items []*labeling.Item) {
	answers := j.ScreenAll(len(items), func(i int) *learned.Input { return items[i].Read() })
	_, hasFolds := j.Learned.(*learned.Lesson)
	originals := map[int64]int{}
	for i, item := range items {
		original, isVariant := originals[item.Twin]
		if !isVariant {
			originals[item.Twin] = i
		} else if hasFolds && items[original].Label == item.Label {
			fair := j
			fair.Learned = j.Learned.For(items[original].Read())
			answers[i] = fair.ScreenRead(item.Read())
		}
		if !answers[i].Settled {
			answers[i].Readings = item.Readings
		}
		item.Answer = answers[i]
	}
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

// Reveal gives explore items their cached and logged answers. As these will be shown, or order
// what is shown, every item that gets one becomes seen.
func (s *Scorer) Reveal(items []labeling.Item, digest string) error {
	if err := s.AddAnswers(items, digest); err != nil {
		return err
	}
	var twins []int64
	for i := range items {
		if item := &items[i]; !item.Seen && (item.Readings != nil || item.Opinion != nil || item.Logged != "") {
			item.Seen, twins = true, append(twins, item.Twin)
		}
	}
	return s.Book.Store.See(s.Book.Lineage, twins)
}

// AddAnswers is Reveal for figures that name no call, and so makes nothing seen.
func (s *Scorer) AddAnswers(items []labeling.Item, digest string) error {
	explore := slices.DeleteFunc(Pointers(items), func(i *labeling.Item) bool { return i.Fresh })
	if _, err := s.recall(digest, explore, 0, false); err != nil {
		return err
	}
	return s.Book.AddLogged(items, ModelOf(digest))
}
