package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
)

const sumTolerance = 1e-5

// optionsOf puts a yes/no question, such as the canary's, as a choice.
func optionsOf(q engines.Question) []string {
	if q.IsChoice() {
		return q.Options
	}
	return []string{"no", "yes"}
}

// request is the body that asks q. A state that is not a JSON object goes as a string.
func (p Endpoint) request(state string, q engines.Question) []byte {
	instructions, meanings := q.Meanings()
	criteria := map[string]string{}
	for _, option := range optionsOf(q) {
		criteria[option] = cmp.Or(meanings[option], strings.ReplaceAll(option, "_", " "))
	}
	body := struct {
		Model     string         `json:"model"`
		State     any            `json:"state"`
		Questions map[string]any `json:"questions"`
		Provider  *Routing       `json:"provider,omitempty"`
	}{p.Model, state, map[string]any{
		rule.Policy: map[string]any{"type": "choice", "instructions": instructions, "criteria": criteria},
	}, p.Routing}
	if strings.HasPrefix(state, "{") && json.Valid([]byte(state)) {
		body.State = json.RawMessage(state)
	}
	return bytes.TrimSpace(home.JSON(body, ""))
}

// answer checks a reply to q.
func (p Endpoint) answer(body []byte, q engines.Question) (engines.Answer, error) {
	bad := func(reason, cause string) (engines.Answer, error) {
		return engines.Answer{}, invalid{reason, &engines.Error{
			Code:  engines.BadResponse,
			Cause: "the provider's reply " + cause,
			Next:  "check provider.endpoint, model, expected_model and max_response_bytes",
		}}
	}
	if len(body) > p.MaxResponseBytes {
		return bad(Contract, fmt.Sprintf("is over %d bytes", p.MaxResponseBytes))
	}
	r, ok := readReply(body)
	switch {
	case !ok:
		return bad(Contract, "is not a "+Protocol+" answer")
	case r.model != p.returnedModel():
		return bad(Contract, "is from another model than "+p.returnedModel())
	case r.truncated:
		return bad(Contract, "is about a request that it cut short")
	case len(r.shares) != len(optionsOf(q)):
		return bad(OptionSet, "has other options than the rule")
	}
	sum := 0.0
	for _, option := range optionsOf(q) {
		share, given := r.shares[option]
		sum += share
		if !given || share < 0 || share > 1 {
			return bad(Probabilities, "has no probability from 0 to 1 for "+option)
		}
	}
	if math.Abs(sum-1) > sumTolerance {
		return bad(Probabilities, fmt.Sprintf("has probabilities that add up to %g", sum))
	}
	if r.shares[r.choice] != slices.Max(slices.Collect(maps.Values(r.shares))) {
		return bad(Probabilities, "chooses an option that is not its most probable")
	}
	if !q.IsChoice() {
		return engines.Answer{P: r.shares["yes"]}, nil
	}
	return engines.Answer{PerOrder: []map[string]float64{r.shares}}, nil
}

type reply struct {
	model, choice string
	shares        map[string]float64
	truncated     bool
}

// readReply is stricter than encoding/json, which folds the case of keys and takes null for 0.
func readReply(body []byte) (r reply, ok bool) {
	value, err := canon.Parse(body)
	if err != nil || hasDuplicateKey(body, value) {
		return r, false
	}
	top, ok1 := only(value, "id", "provider", "model", "answers", "usage")
	answers, ok2 := only(top["answers"], rule.Policy)
	policy, ok3 := only(answers[rule.Policy], "type", "choice", "probabilities", "confidence")
	shares, ok4 := policy["probabilities"].(canon.Object)
	ok = ok1 && ok2 && ok3 && ok4 && policy["type"] == "choice"
	r.model, _ = top["model"].(string)
	r.choice, _ = policy["choice"].(string)
	r.shares = map[string]float64{}
	for _, m := range shares {
		share, isNumber := m.Value.(float64)
		r.shares[m.Key], ok = share, ok && isNumber
	}
	usage, isObject := top["usage"].(canon.Object)
	if cut, given := usage.Get("truncated"); given && cut != false {
		r.truncated = true
	}
	if cut, given := usage.Get("truncated_questions"); given && canon.String(cut) != "[]" {
		r.truncated = true
	}
	return r, ok && (isObject || top["usage"] == nil)
}

// only reads an object that has no key but these.
func only(v any, keys ...string) (members map[string]any, ok bool) {
	obj, ok := v.(canon.Object)
	members = map[string]any{}
	for _, m := range obj {
		members[m.Key], ok = m.Value, ok && slices.Contains(keys, m.Key)
	}
	return members, ok
}

// hasDuplicateKey notices that parsing dropped a member: the value then has fewer tokens than the text.
func hasDuplicateKey(text []byte, value any) bool {
	tokens := func(text []byte) (n int) {
		dec := json.NewDecoder(bytes.NewReader(text))
		for dec.UseNumber(); ; n++ {
			if _, err := dec.Token(); err != nil {
				return n
			}
		}
	}
	return tokens(text) != tokens([]byte(canon.Compact(value)))
}
