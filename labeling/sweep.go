package labeling

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/store"
)

// Verdict is what a reviewer says of groups.
type Verdict struct {
	Names []string
	// Pool is the only one to sweep, or "".
	Pool string
	// Keep says that the groups can break the rule, so that their calls are to be read. It holds in
	// both pools, and ends a sweep of them.
	Keep bool
	// Offered sweeps the groups that stand swept once more, for the calls that have come since.
	Offered bool
	// DryRun saves nothing.
	DryRun bool
}

// Sweeping is what came of a verdict.
type Sweeping struct {
	Names []string `json:"names"`
	// Labelled counts the calls that got a label, and is below 0 if calls lost theirs.
	Labelled int `json:"labelled"`
	// Waiting counts the calls in these groups that still have none, for another command of theirs.
	Waiting int `json:"waiting"`
	// Against has the commands of the starter's refuse cases that lie in what is now swept.
	Against []string `json:"against,omitempty"`

	kept bool
}

func (s Sweeping) String() string {
	switch names := NameGroups(s.Names); {
	case s.kept && s.Labelled < 0:
		return fmt.Sprintf("Kept %s: %d to read, of which %d had been swept.", names, s.Waiting-s.Labelled, -s.Labelled)
	case s.kept:
		return fmt.Sprintf("Kept %s: %d to read.", names, s.Waiting)
	case s.Waiting > 0:
		return fmt.Sprintf("Swept %s: %d allowed, %d waiting on other groups.", names, s.Labelled, s.Waiting)
	default:
		return fmt.Sprintf("Swept %s: %d allowed.", names, s.Labelled)
	}
}

// NameGroups lists a few groups in a sentence.
func NameGroups(names []string) string {
	const few = 5
	if len(names) > few+1 {
		return fmt.Sprintf("%s and %d other groups", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

// Sweep says, as one step, that nothing in some groups can break the rule. Each stored call whose
// commands are then all in swept groups is allowed. It reads no answer and makes nothing seen.
func (b *Book) Sweep(v Verdict) (Sweeping, error) {
	s, err := b.stock()
	if err != nil {
		return Sweeping{}, err
	}
	names, err := b.named(s, v)
	if err != nil || len(names) == 0 {
		return Sweeping{Names: []string{}}, err
	}
	row := store.Sweep{Step: math.MaxInt64, Reviewer: b.Reviewer, Act: actSweep, Pool: v.Pool, Upto: math.MaxInt64}
	if v.Keep {
		row.Act, row.Pool = actKeep, ""
	}
	after, rows := s.sweeps.clone(), make([]store.Sweep, len(names))
	for i, name := range names {
		rows[i], rows[i].Name = row, name
		if group := after.groups[name]; !v.Keep && group != nil && group.kept {
			rows[i].Act = actResweep
		}
		after.say(&rows[i])
	}
	if err := b.contradicts(after); err != nil {
		return Sweeping{}, err
	}
	done := s.under(after, names, v.Pool)
	done.kept = v.Keep
	if !v.Keep {
		done.Against, err = b.starterAgainst(s.sweeps, names)
	}
	if v.DryRun || err != nil {
		return done, err
	}
	return done, b.Store.AddSweeps(b.Lineage, rows)
}

// named checks the groups of a verdict, since a misspelt one would sweep nothing and look done.
func (b *Book) named(s stock, v Verdict) (names []string, err error) {
	for _, name := range v.Names {
		name = strings.Join(strings.Fields(name), " ")
		if !s.has(name) {
			return nil, advice.Errorf("%s has no call in a group named %q, so nothing was changed", b.Rule.ID, name).
				Next("quote a name of several words, as in 'git status'; intutic labels sweep %s lists them", b.Rule.ID)
		}
		names = append(names, name)
	}
	if v.Offered && s.survey(v.Pool).anyOffered() {
		for name, group := range s.sweeps.groups {
			if group.swept != [2]*store.Sweep{} {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (s Survey) anyOffered() bool {
	return slices.ContainsFunc(s.Groups, func(g Group) bool { return g.State == Offered })
}

func (s *Sweeps) clone() *Sweeps {
	c := &Sweeps{groups: map[string]*standing{}, keptBelow: maps.Clone(s.keptBelow), any: s.any}
	for name, group := range s.groups {
		c.groups[name] = new(*group)
	}
	return c
}

// contradicts refuses sweeps that would together allow a call that is labelled refuse.
func (b *Book) contradicts(after *Sweeps) error {
	refused, err := b.refusals()
	for _, r := range refused {
		if !after.Allows(r.Mix) {
			continue
		}
		text, isShell := r.Shell()
		if !isShell {
			text = r.Tool + " " + r.Input
		}
		return advice.Errorf("nothing was swept: %s is labelled refuse, and all its groups (%s) would be swept: %s",
			r.Short(), strings.Join(slices.Collect(r.Mix.Groups), ", "), canon.CutRunes(text, exampleRunes)).
			Next("keep the group that can break the rule; or, if that label is wrong: intutic labels set %s %s allow",
				b.Rule.ID, r.Short())
	}
	return err
}

func (b *Book) starterAgainst(s *Sweeps, names []string) ([]string, error) {
	ids, err := b.Store.EverRefused(b.Lineage)
	if err != nil {
		return nil, err
	}
	items, err := b.Items(ids)
	return s.Against(items, names...), err
}

// Against lists the starter's refuse cases that a sweep of these groups would go against. They are
// not the reviewer's word, so they only warn.
func (s *Sweeps) Against(items []Item, names ...string) (commands []string) {
	after := s.clone()
	for _, name := range names {
		after.say(&store.Sweep{Step: math.MaxInt64, Act: actResweep, Name: name, Upto: math.MaxInt64})
	}
	for i := range items {
		item := &items[i]
		if item.Origin == Starter && item.Label == Refuse && after.Allows(item.Mix) && !s.Allows(item.Mix) {
			command, _ := item.Shell()
			commands = append(commands, cmp.Or(command, item.Tool+" "+item.Input))
		}
	}
	slices.SortFunc(commands, func(x, y string) int { return cmp.Or(len(x)-len(y), cmp.Compare(x, y)) })
	return commands
}

// under counts what other sweeps make of the stock.
func (s stock) under(after *Sweeps, names []string, pool string) Sweeping {
	done := Sweeping{Names: names}
	for _, l := range s.lots {
		if l.calls == 0 || !slices.ContainsFunc(names, l.mix.Has) {
			continue
		}
		in := sides{l.side == 0, l.side == 1}
		was, is := s.sweeps.covering(l.mix, l.last, in) != nil, after.covering(l.mix, l.last, in) != nil
		switch {
		case is && !l.swept:
			done.Labelled += l.calls
		case was && !is:
			done.Labelled -= l.calls
		case !is && !l.swept && sidesOf(pool)[l.side]:
			done.Waiting += l.calls
		}
	}
	return done
}
