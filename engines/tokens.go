package engines

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	// leastLabelMass is the probability that the labels must hold together. Below it their
	// ratio says little: 7% split between yes and no can read as a confident 0.80.
	leastLabelMass = 0.5
	// mostMass allows for rounding; raw logits under the same field name go far past it.
	mostMass = 1.02
	// mostUnlisted is the probability that a label may have without being listed. It counts as
	// zero, so a short list could otherwise turn a doubtful answer into a certain one.
	mostUnlisted = 0.1
)

// firstToken is a model's candidates for its first token.
type firstToken struct {
	Candidates []struct {
		Token string
		// A pointer, because null would otherwise read as 0, which is certainty.
		Logprob *float64
	} `json:"top_logprobs"`
	// loaded is the model that really answered, where the server says so.
	loaded string
}

// shares gives each label's part of the probability on all labels, adding up its spellings.
func (t firstToken) shares(labels []string) ([]float64, error) {
	unusable := func(cause string) ([]float64, error) {
		return nil, fail(NoLogprobs, "the engine gave no usable probabilities: "+cause,
			"use an instruct model with thinking off, on a server that returns top_logprobs")
	}
	if len(t.Candidates) == 0 {
		return unusable("its reply has no top_logprobs")
	}
	mass := make([]float64, len(labels))
	var all, onLabels, topP float64
	leastP := 1.0
	var topToken string
	topIsLabel := false
	for _, c := range t.Candidates {
		if c.Logprob == nil || *c.Logprob > 0 {
			return unusable("a logprob is null or above zero")
		}
		p := math.Exp(*c.Logprob)
		all, leastP = all+p, min(leastP, p)
		word := strings.TrimSpace(strings.TrimLeft(c.Token, "Ġ▁"))
		if labels[0] == "yes" { // among letters, "a" is an article and not option A
			word = strings.ToLower(word)
		}
		i := slices.Index(labels, word)
		if i >= 0 {
			mass[i] += p
		}
		if p > topP {
			topP, topToken, topIsLabel = p, c.Token, i >= 0
		}
	}
	for _, m := range mass {
		onLabels += m
	}
	switch {
	case all > mostMass:
		return unusable(fmt.Sprintf("they add up to %.2f", all))
	case !topIsLabel:
		return unusable(fmt.Sprintf("the model began with %.40q, not one of %s", topToken, strings.Join(labels, ", ")))
	case onLabels < leastLabelMass:
		return unusable(fmt.Sprintf("%s hold only %.0f%% together", strings.Join(labels, ", "), 100*onLabels))
	case slices.Contains(mass, 0) && min(leastP, 1-all) > mostUnlisted:
		return unusable(fmt.Sprintf("top_logprobs is too short to tell how likely %s is",
			labels[slices.Index(mass, 0)]))
	}
	for i := range mass {
		mass[i] /= onLabels
	}
	return mass, nil
}
