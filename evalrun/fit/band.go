// Package fit makes the parts of a judge that come from labels: bands, a combiner and the learned
// classifier. It is not public API.
package fit

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/stats"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// IsDev reports whether a case is in the third that bands are fitted on. A stored call goes by
// its twin key, so that twins fall on one side; a file's goes by its id.
func IsDev(item *labeling.Item) bool {
	id := item.Name
	if item.ID != 0 {
		id = twin.Key(item.Twin).String()
	}
	return sha256.Sum256([]byte(id))[sha256.Size-1]%3 == 0
}

// Split deals the labelled items that a model has answered into the dev third and the rest.
func Split(items []labeling.Item) (dev, test []labeling.Item) {
	for i := range items {
		if item := &items[i]; item.Label == "" || !item.Answered() || item.Settled {
			continue
		} else if IsDev(item) {
			dev = append(dev, *item)
		} else {
			test = append(test, *item)
		}
	}
	return dev, test
}

// Fitted is the band that suits the dev cases best, and how far to trust it.
type Fitted struct {
	Band      rule.Band
	ErrorFree bool
	// PerQuestion is nil unless a band for each question does better on the dev cases.
	PerQuestion []rule.Band
	Stability   Stability
	Dev         measure.Outcomes
}

// Stability is what the search chose on resamples of the dev cases.
type Stability struct {
	Resamples int `json:"resamples"`
	// Same is the share that chose this very band.
	Same float64 `json:"same"`
	// YesAt and NoBelow are the 10th and 90th percentiles of what was chosen.
	YesAt   [2]float64 `json:"yes_at"`
	NoBelow [2]float64 `json:"no_below"`
}

// Describe puts it in a rule's own words.
func (s Stability) Describe(w rule.Words) string {
	return fmt.Sprintf("%.0f%% of %d resamples choose it; %s ranges %.2f to %.2f, %s %.2f to %.2f",
		100*s.Same, s.Resamples, w.NoBelow, s.NoBelow[0], s.NoBelow[1], w.YesAt, s.YesAt[0], s.YesAt[1])
}

// SearchBand tries every band of the rule's grid on labelled, answered cases.
func SearchBand(r *rule.Rule, cases []labeling.Item) (band rule.Band, errorFree bool) {
	band, least := sweepBands(r, cases, r.Bands(), everyQuestion).cheapest(nil)
	return band, least < anyError
}

// Bands searches the dev cases. It is nil when there are none.
func Bands(r *rule.Rule, dev []labeling.Item) *Fitted {
	if len(dev) == 0 {
		return nil
	}
	swept := sweepBands(r, dev, r.Bands(), everyQuestion)
	band, least := swept.cheapest(nil)
	f := &Fitted{Band: band, ErrorFree: least < anyError, Stability: resample(swept, band)}
	f.Dev, f.PerQuestion = measure.Labelled(judge.Of(r).At(f.Bands(r)), dev), refine(r, dev, f.Bands(r), least)
	return f
}

// Bands gives every question the fitted band.
func (f *Fitted) Bands(r *rule.Rule) []rule.Band { return Uniform(r, f.Band) }

// Caution says when the dev third is too thin for the band to mean much, and is otherwise "".
func (f *Fitted) Caution() string {
	for label, n := range []int{f.Dev.Refuse.N(), f.Dev.Allow.N()} {
		if n < measure.PassMarks.MinRefuseLabels {
			return fmt.Sprintf("the dev third has %s, too few for this band to mean much",
				measure.Count(n, []string{"refuse case", "allow case"}[label]))
		}
	}
	return ""
}

// refine searches one question's band at a time, for as long as that lowers the cost.
func refine(r *rule.Rule, dev []labeling.Item, bands []rule.Band, least int64) (better []rule.Band) {
	for q, unchanged := 0, 0; len(bands) > 1 && unchanged < len(bands); q = (q + 1) % len(bands) {
		band, c := sweepBands(r, dev, bands, q).cheapest(nil)
		unchanged++
		if c < least {
			bands[q], least, unchanged, better = band, c, 1, bands
		}
	}
	return better
}

// resample is a bootstrap with a fixed seed, so that the same cases give the same figures.
func resample(swept *sweep, chosen rule.Band) Stability {
	s := Stability{Resamples: 100}
	random := rand.New(rand.NewPCG(1, 1))
	var yesAt, noBelow []float64
	same, drawn := 0, make([]int64, len(swept.changes))
	for range s.Resamples {
		clear(drawn)
		for range drawn {
			drawn[random.IntN(len(drawn))]++
		}
		band, _ := swept.cheapest(drawn)
		yesAt, noBelow = append(yesAt, band.YesAt), append(noBelow, band.NoBelow)
		if band == chosen {
			same++
		}
	}
	s.Same = float64(same) / float64(s.Resamples)
	s.YesAt = [2]float64{stats.Quantile(yesAt, 0.1), stats.Quantile(yesAt, 0.9)}
	s.NoBelow = [2]float64{stats.Quantile(noBelow, 0.1), stats.Quantile(noBelow, 0.9)}
	return s
}
