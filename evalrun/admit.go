package evalrun

import (
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

func freshLabelled(items []labeling.Item) (fresh []labeling.Item) {
	for i := range items {
		if items[i].Fresh && items[i].Touched() {
			fresh = append(fresh, items[i])
		}
	}
	return fresh
}

// admit picks the cases that a registered run may count. randomSample vouches for files, and not
// for the calls that a reviewer searched for or wrote.
func admit(r *rule.Rule, offered []labeling.Item, standard Standard, randomSample bool) (cases []labeling.Item, out LeftOut) {
	out = LeftOut{}
	for _, item := range offered {
		switch {
		case item.Seen:
			out.add(outSeen, item.Title())
		case item.Conflict:
			out.add(outConflict, item.Title())
		case !r.Takes(item.Call.Call):
			out.add(outOtherTool, item.Title())
		case standard == Strict && item.Origin != labeling.Shuffled && !(randomSample && item.Origin == labeling.File):
			out.add(outChosen, item.Title())
		case item.Flags&store.Cut != 0:
			out.add(outCut, item.Title())
		default:
			cases = append(cases, item)
		}
	}
	return cases, out
}
