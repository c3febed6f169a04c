package evalrun

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Scoring a million calls takes seconds, and the index finds those with a given word at once. So
// up to mostLeading refuse labels give mostLeads searches, and each of those some calls to score.
const mostLeading, mostLeads, callsPerLead = 500, 10, 100

// leads are texts that calls like the refused ones hold: a program, with one or two of the words for
// which the learned judge refuses it. Those that weigh most, over all the labels, come first.
func leads(j judge.Judge, refused []labeling.Item) (found []store.Texts) {
	weights := map[[3]string]float64{}
	for i := range refused {
		item := &refused[i]
		reasons := j.Learned.Whole().Explain(item.Read())
		program, _, _ := strings.Cut(reasons.Command, " ")
		program = asWritten(program, item)
		strongest := ""
		for _, push := range reasons.Words {
			word := asWritten(push.Word, item)
			if push.Weight <= 0 || len(word) == 0 {
				continue
			}
			weights[[3]string{program, word}] += push.Weight
			if strongest == "" {
				strongest = word
			} else if word != program && strongest != program {
				weights[[3]string{program, min(word, strongest), max(word, strongest)}] += push.Weight
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(weights), func(x, y [3]string) int {
		return cmp.Or(cmp.Compare(weights[y], weights[x]), slices.Compare(x[:], y[:]))
	})
	for _, lead := range ranked {
		indexed := slices.ContainsFunc(lead[:], func(text string) bool { return len([]rune(text)) >= 3 })
		if indexed && len(found) < mostLeads {
			found = append(found, store.Texts{slices.DeleteFunc(lead[:], func(text string) bool { return text == "" })})
		}
	}
	return found
}

// asWritten is what the call's own text has of a word as the judge spells it, which may be nothing.
func asWritten(word string, item *labeling.Item) string {
	word = strings.TrimPrefix(strings.TrimSuffix(word, "…"), "./")
	_, value, _ := strings.Cut(word, "=")
	for _, text := range []string{word, value} {
		if strings.Contains(item.Input, labeling.InJSON(text)) {
			return text
		}
	}
	return ""
}
