package measure

import (
	"fmt"

	"example.com/intutic/evalrun/stats"
	"example.com/intutic/labeling"
)

// Agreement is how far two reviewers agree.
type Agreement struct {
	labeling.Overlap
	Agreed Rate `json:"agreed"`
	// Kappa is Cohen's, or nil when both gave one and the same label throughout.
	Kappa *float64 `json:"kappa"`
}

// Agreements compares every pair of reviewers on the calls that both labelled.
func Agreements(items []labeling.Item) []Agreement {
	all := []Agreement{}
	for _, o := range labeling.Overlaps(items) {
		t := o.Table
		a := Agreement{Overlap: o, Agreed: Rate{t[0][0] + t[1][1], t[0][0] + t[0][1] + t[1][0] + t[1][1]}}
		if kappa, ok := stats.Kappa(t[1][1], t[1][0], t[0][1], t[0][0]); ok {
			a.Kappa = &kappa
		}
		all = append(all, a)
	}
	return all
}

func (a Agreement) String() string {
	text := fmt.Sprintf("%s and %s agree on %d of %d", a.Reviewers[0], a.Reviewers[1], a.Agreed.K, a.Agreed.N)
	if a.Kappa != nil {
		text += fmt.Sprintf(", kappa %.2f", *a.Kappa)
	}
	return text
}
