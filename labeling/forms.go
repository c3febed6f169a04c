package labeling

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

// Form is the commands of a group that have the same subcommand and options. A thousand calls
// come to a few forms, among which find -delete cannot hide.
type Form struct {
	Example string `json:"example"`
	// Options are sorted, and without their values.
	Options []string `json:"options"`
	Calls   int      `json:"calls"`
}

// exampleRunes is where an example is cut.
const exampleRunes = 200

// Forms lists those that a group has in these calls, the commonest first.
func Forms(items []Item, group string) []Form {
	forms, index, lastItem := []Form{}, map[string]int{}, map[string]int{}
	for n := range items {
		for _, part := range items[n].Groups() {
			if !call.Within(part.Group, group) {
				continue
			}
			options := optionsOf(part.Words)
			key := part.Group + " " + strings.Join(options, " ")
			at, known := index[key]
			if !known {
				at, index[key] = len(forms), len(forms)
				forms = append(forms, Form{Example: spell(part, items[n].Call.Call), Options: options})
			}
			if !known || lastItem[key] != n {
				forms[at].Calls++
			}
			lastItem[key] = n
		}
	}
	slices.SortStableFunc(forms, func(x, y Form) int { return y.Calls - x.Calls })
	return forms
}

func optionsOf(words []string) []string {
	options := []string{}
	for _, word := range words {
		option, _, _ := strings.Cut(word, "=")
		option = strings.TrimRight(option, "0123456789")
		isOption := strings.HasPrefix(option, "-") && strings.Trim(option, "-") != "" || option == "--"
		if isOption && !isInput(word) && !strings.ContainsAny(option, " \n") {
			options = append(options, option)
		}
	}
	slices.Sort(options)
	return slices.Compact(options)
}

// isInput tells the words in which a part has its variables and redirected input.
func isInput(word string) bool {
	return strings.HasPrefix(word, "--$") || strings.HasPrefix(word, "--<")
}

// spell writes a part much as it was typed.
func spell(part call.Grouped, c call.Call) string {
	words := []string{part.Program}
	if _, isShell := c.Shell(); !isShell {
		words = append(words, c.Input)
	}
	for _, word := range part.Words {
		switch {
		case isInput(word):
		case word == "" || strings.ContainsAny(word, " \t\n|;"):
			words = append(words, "'"+word+"'")
		default:
			words = append(words, word)
		}
	}
	text := strings.Join(words, " ")
	if part.Program == call.Assigns {
		text = strings.Join(words[1:], "")
	}
	if short := canon.CutRunes(text, exampleRunes); short != text {
		return short + "…"
	}
	return text
}

// InGroup copies the items of a pool, or with "" of both, that have no label and a command of the group.
func InGroup(items []Item, group, pool string) (found []Item) {
	for i := range items {
		item := &items[i]
		if !item.Touched() && sidesOf(pool)[sideOf(item.Fresh)] && item.Mix.Has(group) {
			found = append(found, *item)
		}
	}
	return found
}

// Shown is the forms of a group's unlabelled calls. Partial means that they are those of a sample.
type Shown struct {
	Name    string `json:"name"`
	Forms   []Form `json:"forms"`
	Partial bool   `json:"partial"`
}

// Show opens groups, in a pool or with "" in both.
func (b *Book) Show(names []string, pool string) (groups []Shown, err error) {
	s, err := b.stock()
	if err != nil {
		return nil, err
	}
	names, err = b.named(s, Verdict{Names: names})
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		items, err := b.sampleOf(s, name)
		if err != nil {
			return nil, err
		}
		groups = append(groups, Shown{name, Forms(InGroup(items, name, pool), name), s.set.Partial})
	}
	return groups, nil
}

// mostShown calls of a large store, each of another mix, are added to its sample.
const mostShown = 1000

// sampleOf has some calls of a group even if it is too rare for the store's sample.
func (b *Book) sampleOf(s stock, group string) ([]Item, error) {
	if !s.set.Partial {
		return s.set.Items, nil
	}
	set, err := b.Load(DeskSample)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, l := range s.lots {
		if l.calls > 0 && !l.swept && len(ids) < mostShown && l.mix.Has(group) {
			ids = append(ids, l.last)
		}
	}
	items, err := b.Items(ids)
	return append(set.Items, Missing(set.Items, items)...), err
}
