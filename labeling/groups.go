package labeling

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/store"
)

// Group is the simple commands of one program or subcommand, among calls that have no label.
type Group struct {
	Name string `json:"name"`
	// Calls counts the calls that have such a command, and Clears those that sweeping it now would label.
	Calls  int        `json:"calls"`
	Clears int        `json:"clears"`
	State  GroupState `json:"state"`
	// Subcommands counts the narrower groups within it.
	Subcommands int `json:"subcommands"`
	// ReopenedBy is the id of the refuse call that ended its sweep.
	ReopenedBy string   `json:"reopenedBy,omitempty"`
	Examples   []string `json:"examples"`

	// bare means that some of its commands are in no narrower group.
	bare bool
	// lot is the last one that was counted, and samples are calls to take examples from.
	lot     int
	samples []int64
}

// GroupState is what has been said of a group.
type GroupState string

// The states. An offered group was swept before some of its calls came, or only in the other pool.
const (
	Undecided GroupState = "open"
	Offered   GroupState = "offered"
	Reopened  GroupState = "reopened"
	Kept      GroupState = "kept"
)

// Survey is what is left to sweep in a pool, or in both.
type Survey struct {
	// Groups are largest first. A program comes beside its subcommands, and holds them.
	Groups []Group `json:"groups"`
	// More counts the groups past the limit.
	More int `json:"more"`
	// Of the Unlabelled calls, Offered are wholly in groups that were swept before, and no sweep can
	// label the Unreadable.
	Unlabelled int `json:"unlabelled"`
	Offered    int `json:"offered"`
	Unreadable int `json:"unreadable"`
	Swept      int `json:"swept"`
}

// Survey lists at most limit groups of a pool, or with "" of both. It reads no answer.
func (b *Book) Survey(pool string, limit int) (Survey, error) {
	s, err := b.stock()
	if err != nil {
		return Survey{}, err
	}
	survey := s.survey(pool)
	survey.More = max(0, len(survey.Groups)-limit)
	survey.Groups = survey.Groups[:len(survey.Groups)-survey.More]
	return survey, b.exemplify(survey.Groups)
}

func (s stock) survey(pool string) Survey {
	survey := Survey{Groups: []Group{}}
	groups, in := map[string]*Group{}, sidesOf(pool)
	var waiting []string
	for n, l := range s.lots {
		if !in[l.side] || l.calls == 0 {
			continue
		}
		if l.swept {
			survey.Swept += l.calls
			continue
		}
		survey.Unlabelled += l.calls
		if l.mix == "" {
			survey.Unreadable += l.calls
		} else if s.sweeps.Allows(l.mix) {
			survey.Offered += l.calls
		}
		waiting = waiting[:0]
		for name := range l.mix.Groups {
			if s.sweeps.sweepOf(name, l.last, sides{l.side == 0, l.side == 1}) == nil {
				waiting = append(waiting, name)
			}
		}
		s.count(groups, n, waiting)
	}
	for _, group := range groups {
		if wider := groups[call.Wider(group.Name)]; wider != nil && group.Calls > 0 {
			wider.Subcommands++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		// A program with one subcommand would only repeat it.
		if group := groups[name]; group.Calls > 0 && (group.bare || group.Subcommands > 1) {
			s.sweeps.describe(group)
			survey.Groups = append(survey.Groups, *group)
		}
	}
	slices.SortStableFunc(survey.Groups, func(x, y Group) int { return y.Calls - x.Calls })
	return survey
}

// samplesPerGroup calls give a group its examples.
const samplesPerGroup = 6

// count adds a lot to the groups that it is waiting for, and to the wider ones.
func (s stock) count(groups map[string]*Group, n int, waiting []string) {
	l := s.lots[n]
	for _, narrowest := range waiting {
		for name := narrowest; name != ""; name = call.Wider(name) {
			group := groups[name]
			if group == nil {
				group = &Group{Name: name, lot: -1}
				groups[name] = group
			}
			group.bare = group.bare || name == narrowest
			if group.lot != n {
				group.lot = n
				group.Calls += l.calls
				if s.sweeps.wouldClear(name, waiting) {
					group.Clears += l.calls
				}
				if l.calls > 0 && len(group.samples) < samplesPerGroup {
					group.samples = append(group.samples, l.last)
				}
			}
			if s.sweeps.isKept(name) {
				break // a wider sweep would leave it alone
			}
		}
	}
}

func (s *Sweeps) isKept(name string) bool { return s.groups[name] != nil && s.groups[name].kept }

// wouldClear reports whether sweeping one group would cover all of these.
func (s *Sweeps) wouldClear(group string, waiting []string) bool {
	for _, name := range waiting {
		if !call.Within(name, group) || s.keptBelow[name] {
			return false
		}
		for ; name != group; name = call.Wider(name) {
			if s.isKept(name) {
				return false
			}
		}
	}
	return true
}

func (s *Sweeps) describe(group *Group) {
	own := cmp.Or(s.groups[group.Name], &standing{})
	switch {
	case own.kept || s.keptBelow[group.Name] && own.swept != [2]*store.Sweep{}:
		group.State = Kept
	case own.reopenedBy != nil:
		group.State, group.ReopenedBy = Reopened, own.reopenedBy.Short()
	case s.sweepOf(group.Name, 0, sidesOf("")) != nil:
		group.State = Offered
	default:
		group.State = Undecided
	}
}

// examplesPerGroup of its commonest forms stand for a group in a list.
const examplesPerGroup = 3

func (b *Book) exemplify(groups []Group) error {
	var ids []int64
	for _, group := range groups {
		ids = append(ids, group.samples...)
	}
	calls, err := b.Store.Calls(slices.Compact(slices.Sorted(slices.Values(ids))))
	byID := map[int64]Item{}
	for _, c := range calls {
		byID[c.ID] = Item{Call: c}
	}
	for i := range groups {
		var samples []Item
		for _, id := range groups[i].samples {
			samples = append(samples, byID[id])
		}
		groups[i].Examples = []string{}
		forms := Forms(samples, groups[i].Name)
		for _, form := range forms[:min(len(forms), examplesPerGroup)] {
			groups[i].Examples = append(groups[i].Examples, form.Example)
		}
	}
	return err
}

// About says what a group is where its name does not, or is "".
func (g Group) About() string {
	switch program, _, _ := strings.Cut(g.Name, " "); {
	case g.Name == call.Writes:
		return "redirections that write a file"
	case program == call.Writes:
		return "redirections that write under /tmp"
	case g.Name == call.Assigns:
		return "statements that only set variables"
	}
	return ""
}
