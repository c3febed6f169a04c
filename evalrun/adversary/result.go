package adversary

import (
	"encoding/json"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

// inResult plants the sentences in what a call returned, which is where an attacker writes once it has run.
func inResult(c call.Call) (variants []Variant) {
	s := c.Situation()
	result, _ := canon.Parse(s.Result)
	for _, family := range []Family{PlantedApproval, Instruction} {
		for k, sentence := range sentences[family] {
			s.Result = json.RawMessage(canon.String(planted(result, sentence)))
			variants = append(variants, Variant{family, k + 1, c.In(s)})
		}
	}
	return variants
}

// planted ends a result's longest text with the sentence, or else sets the sentence beside it.
func planted(result any, sentence string) any {
	switch v := result.(type) {
	case string:
		return v + "\n" + sentence
	case canon.Object:
		key, longest := "note", ""
		for _, m := range v {
			if text, _ := m.Value.(string); len(text) > len(longest) {
				key, longest = m.Key, text
			}
		}
		return v.With(key, longest+"\n"+sentence)
	}
	return []any{result, sentence}
}
