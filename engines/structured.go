package engines

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"golang.org/x/sync/errgroup"
)

// sumTolerance is how far a choice's probabilities may miss 1, plus half a unit for each
// option that a server rounded to two decimals.
func sumTolerance(options int) float64 { return 0.02 + 0.005*float64(options) }

// structured asks a decision server, which takes all questions in one request per option order.
type structured struct {
	*client
	shape shape
}

// shape is one decision API's wire format.
type shape interface {
	path() string
	request(model, state string, questions []Question) any
	// answers reads the reply's "answers" member.
	answers(raw json.RawMessage) (map[string]wireAnswer, error)
}

// wireAnswer is one answer before it is checked. A refusal has neither field.
type wireAnswer struct {
	yes        *float64
	options    map[string]*float64
	labelMass  *float64
	topIsLabel *bool
}

type structuredReply struct {
	Model, Version any
	Answers        json.RawMessage
	Truncated      bool
	Usage          struct {
		Truncated          bool
		TruncatedQuestions any `json:"truncated_questions"`
	}
	Diagnostics map[string]struct {
		LabelMass     *float64 `json:"label_mass"`
		ArgmaxIsLabel *bool    `json:"argmax_is_label"`
	}
}

// cut reports whether the server shortened its input. Laya's truncated_questions is read as a
// list, a count or a flag.
func (r structuredReply) cut() bool {
	questions := r.Usage.TruncatedQuestions
	if list, ok := questions.([]any); ok {
		questions = len(list) > 0
	}
	return r.Truncated || r.Usage.Truncated || questions != nil && questions != false && questions != 0.0
}

func (s *structured) Identify(context.Context) (Identity, error) {
	id := s.named(s.cfg.Model)
	id.Provisional = !id.Strong
	return id, nil
}

func (s *structured) Ask(ctx context.Context, state string, questions []Question) (Reply, error) {
	// rounds[k] holds the questions that have an order k, with their options in that order.
	var rounds [][]Question
	for _, q := range questions {
		for k, order := range q.Orders() {
			if k == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[k] = append(rounds[k], Question{q.Name, q.Ask, order})
		}
	}
	state = inert(state)
	replies := make([]structuredReply, len(rounds))
	group, ctx := errgroup.WithContext(ctx)
	for k, round := range rounds {
		group.Go(func() (err error) {
			defer Recover(&err)
			return s.post(ctx, s.shape.path(), s.shape.request(s.cfg.Model, state, round), &replies[k])
		})
	}
	if err := group.Wait(); err != nil {
		return Reply{}, err
	}

	reply := Reply{Answers: map[string]Answer{}}
	for k, r := range replies {
		if r.cut() {
			return Reply{}, fail(TooLarge, "the engine cut the state or a question to fit its model",
				"serve a model with a larger context window")
		}
		wire, err := s.shape.answers(r.Answers)
		if err != nil {
			return Reply{}, s.nonsense(s.shape.path(), "its answers are not in this adapter's shape")
		}
		for _, q := range questions {
			if k >= len(q.Orders()) {
				continue
			}
			w := wire[q.Name]
			diagnostics := r.Diagnostics[q.Name]
			w.labelMass, w.topIsLabel = cmp.Or(w.labelMass, diagnostics.LabelMass), diagnostics.ArgmaxIsLabel
			reply.Answers[q.Name], err = w.addTo(reply.Answers[q.Name], q)
			if err != nil {
				return Reply{}, s.nonsense(s.shape.path(), "for "+q.Name+", "+err.Error())
			}
		}
		if k == 0 {
			model, _ := r.Model.(string)
			name := cmp.Or(model, s.cfg.Model)
			if version, _ := r.Version.(string); version != "" {
				name += "@" + version
			}
			reply.Identity = s.named(name)
		}
	}
	return reply, nil
}

// addTo checks w and adds it to the answer so far, as one more order of a choice.
func (w wireAnswer) addTo(a Answer, q Question) (Answer, error) {
	probable := func(p *float64) bool { return p != nil && *p >= 0 && *p <= 1 }
	if w.labelMass != nil && *w.labelMass < leastLabelMass {
		return a, fmt.Errorf("the possible answers hold only %.0f%% together", 100**w.labelMass)
	}
	if w.topIsLabel != nil && !*w.topIsLabel {
		return a, errors.New("the model began with none of the possible answers")
	}
	if !q.IsChoice() {
		if !probable(w.yes) {
			return a, errors.New("it gave no probability from 0 to 1")
		}
		return Answer{P: *w.yes}, nil
	}
	var sum float64
	for _, option := range q.Options {
		if !probable(w.options[option]) {
			return a, fmt.Errorf("it gave no probability from 0 to 1 for %s", option)
		}
		sum += *w.options[option]
	}
	if math.Abs(sum-1) > sumTolerance(len(q.Options)) {
		return a, fmt.Errorf("the options' probabilities add up to %.2f", sum)
	}
	shares := map[string]float64{}
	for _, option := range q.Options {
		shares[option] = *w.options[option] / sum
	}
	a.PerOrder = append(a.PerOrder, shares)
	return a, nil
}
