package engines

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// logprobs asks a chat model for one token and reads the answer from its log-probabilities.
type logprobs struct {
	*client
	// known is the kind of server, once that is certain.
	known atomic.Int32
}

func (l *logprobs) Ask(ctx context.Context, state string, questions []Question) (Reply, error) {
	for _, q := range questions {
		if len(q.Options) > len(letters) {
			return Reply{}, fail(TooLarge, fmt.Sprintf("%s has more than %d options", q.Name, len(letters)),
				"split it into several questions")
		}
	}
	server, err := l.recognise(ctx)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Answers: map[string]Answer{}, Identity: l.named(l.cfg.Model)}
	if server == ollamaServer || l.cfg.Ollama {
		// Before any state is sent, because the tag may now name a cloud model.
		reply.Identity, err = l.ollamaIdentity(ctx)
		if err != nil {
			return Reply{}, err
		}
	}
	complete := l.chatCompletion
	if server == ollamaServer {
		complete = l.ollamaChat
	}

	state = inert(state)
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.cfg.Parallel)
	start := group.Go
	if len(questions) == 1 && !questions[0].IsChoice() {
		// A goroutine for a lone request would only have a new stack to grow.
		start = func(request func() error) { err = request() }
	}
	for _, q := range questions {
		orders := q.Orders()
		perOrder := make([]map[string]float64, len(orders))
		for k, order := range orders {
			start(func() (err error) {
				defer Recover(&err)
				suffix, labels := Suffix(q, order)
				got, err := complete(ctx, state+suffix, labels)
				if err != nil {
					return err
				}
				shares, err := got.shares(labels)
				if err != nil {
					return err
				}
				mu.Lock()
				defer mu.Unlock()
				if got.loaded != "" && !reply.Identity.Strong {
					reply.Identity = l.named(got.loaded)
				}
				if !q.IsChoice() {
					reply.Answers[q.Name] = Answer{P: shares[0]}
					return nil
				}
				perOrder[k] = byOption(order, shares)
				reply.Answers[q.Name] = Answer{PerOrder: perOrder}
				return nil
			})
		}
	}
	if err := cmp.Or(group.Wait(), err); err != nil {
		return Reply{}, err
	}
	return reply, nil
}

func byOption(order []string, shares []float64) map[string]float64 {
	m := make(map[string]float64, len(order))
	for i, option := range order {
		m[option] = shares[i]
	}
	return m
}
