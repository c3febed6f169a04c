package trial

import (
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// FreshLabelled picks the fresh pool's calls that a reviewer has labelled.
func FreshLabelled(items []labeling.Item) (fresh []labeling.Item) {
	for i := range items {
		if items[i].Fresh && items[i].Touched() {
			fresh = append(fresh, items[i])
		}
	}
	return fresh
}

// Admit picks the cases that a registered run may count. randomSample vouches for files, and not
// for the calls that a reviewer searched for, swept or wrote. A census needs nobody to vouch for it.
func Admit(
	r *rule.Rule, offered []labeling.Item, standard measure.Standard, randomSample bool,
) (cases []labeling.Item, out score.LeftOut) {
	cases, out = make([]labeling.Item, 0, len(offered)), score.LeftOut{}
	for _, item := range offered {
		switch {
		case item.Seen:
			out.Add(score.OutSeen, item.Title())
		case item.Conflict:
			out.Add(score.OutConflict, item.Title())
		case !r.Takes(item.Call.Call):
			out.Add(score.OutOtherTool, item.Title())
		case standard == measure.Strict && item.Origin != labeling.Shuffled && !item.Census &&
			!(randomSample && item.Origin == labeling.File):
			out.Add(score.OutChosen, item.Title())
		case item.Flags&store.Cut != 0:
			out.Add(score.OutCut, item.Title())
		default:
			cases = append(cases, item)
		}
	}
	return cases, out
}
