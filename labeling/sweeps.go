package labeling

import (
	"cmp"
	"slices"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/store"
)

// What a reviewer can say of a group: that nothing in it can break the rule, or that something can.
const (
	actSweep = "sweep"
	actKeep  = "keep"
	// actResweep is a sweep by someone who knew that the group was kept.
	actResweep = "resweep"
)

// IsSweepAct reports whether a row of sweeps can have this act.
func IsSweepAct(act string) bool {
	return slices.Contains([]string{actSweep, actKeep, actResweep, store.Undo}, act)
}

// sides picks pools: the explore pool, and the fresh one.
type sides [2]bool

func sidesOf(pool string) sides { return sides{pool != PoolFresh, pool != PoolExplore} }

func sideOf(fresh bool) int {
	if fresh {
		return 1
	}
	return 0
}

// Sweeps is where a lineage's groups stand. It is worked out from what reviewers said of them and
// from the refuse labels, so taking either back needs no repair. It is safe to share.
type Sweeps struct {
	groups map[string]*standing
	// refused has the calls that some reviewer holds to be refuse, oldest first.
	refused []refusal
	// keptBelow has the groups with a subcommand that was kept.
	keptBelow map[string]bool
	any       bool
}

type standing struct {
	// swept has the latest sweep of each pool that stands.
	swept [2]*store.Sweep
	kept  bool
	// keptBy is the reviewer who kept it.
	keptBy string
	// reopenedBy is the refuse call that ended its sweep, or nil.
	reopenedBy *store.Call
}

type refusal struct {
	store.Call
	step int64
}

// Sweeps reads them as they are now.
func (b *Book) Sweeps() (*Sweeps, error) {
	rows, err := b.Store.Sweeps(b.Lineage)
	if err != nil || len(rows) == 0 {
		return replay(nil, nil), err
	}
	refused, err := b.refusals()
	return replay(rows, refused), err
}

func (b *Book) refusals() (all []refusal, err error) {
	ids, err := b.Store.EverRefused(b.Lineage)
	if err != nil {
		return nil, err
	}
	rows, err := b.Store.LabelsOf(b.Lineage, ids)
	if err != nil {
		return nil, err
	}
	reviews, steps := ReviewsOf(rows), map[int64]int64{}
	for _, row := range rows {
		if row.Act == string(Refuse) {
			steps[row.Call] = row.Step
		}
	}
	calls, err := b.Store.Calls(slices.DeleteFunc(ids, func(id int64) bool {
		// A starter's cases are not the reviewer's word.
		return reviews[id].Label != Refuse && !reviews[id].Conflict || reviews[id].Origin == Starter
	}))
	for _, c := range calls {
		if b.Rule.Takes(c.Call) {
			all = append(all, refusal{c, steps[c.ID]})
		}
	}
	slices.SortFunc(all, func(x, y refusal) int { return cmp.Or(cmp.Compare(x.step, y.step), cmp.Compare(x.ID, y.ID)) })
	return all, err
}

// replay goes through sweeps and refuse labels in the order that they were given.
func replay(rows []store.Sweep, refused []refusal) *Sweeps {
	s := &Sweeps{groups: map[string]*standing{}, refused: refused, keptBelow: map[string]bool{}}
	for i := range rows {
		for len(refused) > 0 && refused[0].step < rows[i].Step {
			s.reopen(&refused[0].Call)
			refused = refused[1:]
		}
		s.say(&rows[i])
	}
	for i := range refused {
		s.reopen(&refused[i].Call)
	}
	// An undo can bring back a label or a sweep that the other was never held against.
	for i := range s.refused {
		s.reopen(&s.refused[i].Call)
	}
	return s
}

func (s *Sweeps) say(row *store.Sweep) {
	group := s.groups[row.Name]
	if group == nil || row.Act == actKeep {
		group = &standing{}
		s.groups[row.Name] = group
	}
	wasKept := group.kept
	if wasKept && row.Act == actSweep && row.Reviewer != group.keptBy {
		return // they disagree, and one has not heard of it, so the calls are read
	}
	group.kept, group.keptBy, group.reopenedBy = row.Act == actKeep, row.Reviewer, nil
	for side, holds := range sidesOf(row.Pool) {
		// A colleague's earlier sweep may have arrived later, and so reach further.
		if holds && row.Act != actKeep && (group.swept[side] == nil || group.swept[side].Upto <= row.Upto) {
			group.swept[side], s.any = row, true
		}
	}
	if wasKept || group.kept {
		s.findKept()
	}
}

func (s *Sweeps) findKept() {
	clear(s.keptBelow)
	for name, group := range s.groups {
		for wider := call.Wider(name); group.kept && wider != ""; wider = call.Wider(wider) {
			s.keptBelow[wider] = true
		}
	}
}

// reopen ends the sweeps that would together allow a refuse call. Nothing tells which of its
// commands is at fault, so it ends them all, in both pools.
func (s *Sweeps) reopen(refused *store.Call) {
	if !s.Allows(refused.Mix) {
		return
	}
	for name := range refused.Mix.Groups {
		for ; name != ""; name = call.Wider(name) {
			group := s.groups[name]
			if group != nil && group.kept {
				break
			}
			if group != nil && group.swept != [2]*store.Sweep{} {
				*group = standing{reopenedBy: refused}
			}
		}
	}
}

// Any reports whether a group was ever swept, and Begun whether one was swept or kept.
func (s *Sweeps) Any() bool   { return s != nil && s.any }
func (s *Sweeps) Begun() bool { return s != nil && len(s.groups) > 0 }

// Allows reports whether all of a mix's groups are swept, in whichever pool and however long ago.
func (s *Sweeps) Allows(mix store.Mix) bool { return s.Any() && s.covering(mix, 0, sidesOf("")) != nil }

// Speaks reports whether this store's reviewers have had their say on a mix: all its groups are
// swept, or one of them was kept or reopened.
func (s *Sweeps) Speaks(mix store.Mix) bool {
	for name := range mix.Groups {
		for ; name != "" && s.sweepOf(name, 0, sidesOf("")) == nil; name = call.Wider(name) {
			if s.groups[name] != nil {
				return true
			}
		}
	}
	return s.Allows(mix)
}

// Hinges reports whether a refuse label on an item would reopen groups, or has.
func (s *Sweeps) Hinges(item Item) bool { return s.Allows(item.Mix) || s.ReopenedBy(item) != nil }

// ReopenedBy names the groups that are open again for a refuse label on one of these items.
func (s *Sweeps) ReopenedBy(items ...Item) (names []string) {
	if !s.Any() {
		return nil
	}
	for name, group := range s.groups {
		by := group.reopenedBy
		if by != nil && slices.ContainsFunc(items, func(i Item) bool { return i.ID == by.ID }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// covering is the last of the sweeps that together cover the call with this mix and id, or nil.
func (s *Sweeps) covering(mix store.Mix, id int64, in sides) (last *store.Sweep) {
	for name := range mix.Groups {
		sweep := s.sweepOf(name, id, in)
		if sweep == nil {
			return nil
		}
		if last == nil || sweep.Step >= last.Step {
			last = sweep
		}
	}
	return last
}

// sweepOf finds the sweep of a command's narrowest group, or of a wider one. What was said of the
// narrower group counts, so git can be swept while git reset is kept.
func (s *Sweeps) sweepOf(name string, id int64, in sides) *store.Sweep {
	if s.keptBelow[name] {
		return nil // its subcommand could not be told, and may be the kept one
	}
	for ; name != ""; name = call.Wider(name) {
		group := s.groups[name]
		if group == nil {
			continue
		}
		if group.kept {
			return nil
		}
		for side, sweep := range group.swept {
			if in[side] && sweep != nil && id <= sweep.Upto {
				return sweep
			}
		}
	}
	return nil
}

// IsOffered reports whether the item waits for its groups to be swept again. No queue asks about it
// meanwhile, since the reviewer has had their say on calls like it.
func (i Item) IsOffered() bool { return i.Late && !i.Touched() && !i.Skipped }

// Revise gives the item a review, or its sweep's label if that has none. A call that was skipped
// stays so: somebody had doubts about it.
func (i *Item) Revise(r Review) {
	if i.Sweep != nil && !r.Touched() && !r.Skipped {
		r.Label, r.Origin, r.BySweep = Allow, Swept, true
	}
	i.Review = r
}
