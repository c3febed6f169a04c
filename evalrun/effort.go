package evalrun

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// secondsPerDecision is the pace that minutes are reckoned at: reading a command, and one key.
const secondsPerDecision = 4

// Effort is the work that is left in the fresh pool before a test can pass. A decision is one
// label or one sweep.
type Effort struct {
	Decisions int `json:"decisions"`
	Minutes   int `json:"minutes"`
	// Sweeps counts the groups among Decisions, and OneByOne is the decisions that it takes with none.
	Sweeps   int `json:"sweeps"`
	OneByOne int `json:"oneByOne"`
}

// Brief gives the two figures alone.
func (e *Effort) Brief() string {
	return fmt.Sprintf("about %s, %d min", measure.Count(e.Decisions, "decision"), e.Minutes)
}

func (e *Effort) String() string {
	text := fmt.Sprintf("about %s, or %s at %d seconds each",
		measure.Count(e.Decisions, "decision"), measure.Count(e.Minutes, "minute"), secondsPerDecision)
	if e.Sweeps == 0 {
		return text
	}
	return fmt.Sprintf("%s, if you sweep %s first; %d one by one", text, measure.Count(e.Sweeps, "group"), e.OneByOne)
}

// Estimate adds the effort to a plan that is not ready, where the stored calls can make it so.
func (d *Desk) Estimate(p *Plan) *Plan {
	toLabel := p.Options[0].ToLabel
	if p.Ready() || toLabel == nil || *toLabel > p.Unlabelled {
		return p
	}
	e := &Effort{Decisions: *toLabel, OneByOne: *toLabel}
	// Sweeping leaves every refuse case among fewer calls, of which the same share must be read.
	share := float64(*toLabel) / float64(p.Unlabelled)
	if p.Standard == measure.Strict {
		share = 1 // swept labels count only in a census
	}
	for swept, left := range d.leftBySweeps() {
		toRead := max(p.More.Refuse, int(math.Ceil(share*left*float64(p.Unlabelled))))
		decisions := swept + labeling.AuditsFor(swept) + toRead
		if swept > 0 && decisions < e.Decisions {
			e.Decisions, e.Sweeps = decisions, swept
		}
	}
	e.Minutes = (e.Decisions*secondsPerDecision + 59) / 60
	p.Effort = e
	return p
}

// leftBySweeps has the share of the unlabelled fresh calls that remains after sweeping no group,
// the largest, the two largest, and so on.
func (d *Desk) leftBySweeps() []float64 {
	mixes, calls := map[store.Mix]int{}, 0
	for i := range d.Items {
		if item := &d.Items[i]; item.Fresh && !item.Touched() {
			mixes[item.Mix]++
			calls++
		}
	}
	if calls == 0 {
		return nil
	}
	place := d.sweepOrder(mixes)
	cleared := make([]int, len(place)+1)
	for mix, n := range mixes {
		last, sweepable := 0, mix != ""
		for group := range mix.Groups {
			last, sweepable = max(last, place[group]), sweepable && place[group] > 0
		}
		if sweepable {
			cleared[last] += n
		}
	}
	shares, left := make([]float64, len(cleared)), calls
	for swept, n := range cleared {
		left -= n
		shares[swept] = float64(left) / float64(calls)
	}
	return shares
}

// sweepOrder numbers the groups from 1, largest first. It leaves out the rarest group of each
// refuse label, which is the likeliest to be the one at fault.
func (d *Desk) sweepOrder(mixes map[store.Mix]int) map[string]int {
	sizes := map[string]int{}
	for mix, n := range mixes {
		for group := range mix.Groups {
			sizes[group] += n
		}
	}
	bySize := func(x, y string) int { return cmp.Or(sizes[y]-sizes[x], cmp.Compare(x, y)) }
	atFault := map[string]bool{}
	for i := range d.Items {
		if item := &d.Items[i]; item.Label == labeling.Refuse && item.Mix != "" {
			atFault[slices.MaxFunc(slices.Collect(item.Mix.Groups), bySize)] = true
		}
	}
	place := map[string]int{}
	for _, group := range slices.SortedFunc(maps.Keys(sizes), bySize) {
		if !atFault[group] {
			place[group] = len(place) + 1
		}
	}
	return place
}
