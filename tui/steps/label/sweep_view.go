package label

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/labeling"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
	"example.com/intutic/tui/widget/panels"
)

func (m *sweeper) View(f *draw.Frame, r draw.Rect) {
	asked := questions(m.Desk.Rule, r.Inner().W, max(3, r.H/7))
	top, r := r.Top(len(asked) + 2)
	f.Box(top, draw.Box{Title: draw.Title("Could any command of the group break the rule?"), Lines: asked})
	groups, detail := r.Pair(r.H / 2)
	box := draw.Box{Title: draw.Dotted(draw.Title("Sweep"), "both pools"), Focus: true}
	if m.survey == nil {
		box.Lines = []string{draw.Faint("Reading the groups…")}
	} else {
		box.Note = draw.Faint(fmt.Sprintf("%d swept · %d unlabelled", m.survey.Swept, m.survey.Unlabelled))
	}
	m.list.Draw(f, groups, box, m.row)
	if group := m.current(); group != nil {
		f.Box(detail, draw.Box{
			Title: draw.Dotted(draw.Say(theme.Command, group.Name), draw.Faint(count(group.Calls))),
			Note:  draw.Faint(fmt.Sprint("sweeping it now allows ", group.Clears)),
			Lines: draw.Clip(m.about(*group, detail.Inner().W), detail.H-2, "enter shows all of it"),
		})
	} else if m.survey != nil {
		f.Box(detail, draw.Box{Lines: draw.Clip(m.done(detail.Inner().W), detail.H-2, "? lists the keys")})
	}
}

func (m *sweeper) row(i, width int) string {
	group, largest := m.survey.Groups[i], m.survey.Groups[0].Calls
	name, state := draw.Say(theme.Text, group.Name), ""
	switch group.State {
	case labeling.Kept:
		name, state = draw.Faint(group.Name), draw.Faint("kept")
	case labeling.Reopened:
		state = theme.Refuse.Render("reopened")
	case labeling.Offered:
		state = theme.Ask.Render("offered")
	}
	if group.Subcommands > 0 {
		name += draw.Faint(" and its " + measure.Count(group.Subcommands, "subcommand"))
	} else if group.About() != "" {
		name += draw.Faint("  " + group.About())
	}
	bar := chart.Bar(min(1, float64(group.Calls)/float64(largest)), width/6)
	return draw.Spread(" "+name, fmt.Sprintf("%s %6d %s", state, group.Calls, bar), width)
}

// about puts first what a reviewer could be wrong about: the group's past, and its rarest options.
func (m *sweeper) about(group labeling.Group, width int) []string {
	var lines []string
	switch group.State {
	case labeling.Reopened:
		lines = draw.Warn("Reopened: "+group.ReopenedBy+", a call with such a command, was labelled refuse.", width)
	case labeling.Offered:
		lines = draw.Para(theme.Ask, "It was swept before these calls came. o sweeps all such calls.", width)
	case labeling.Kept:
		lines = draw.Para(theme.Faint, "Kept, so its calls are labelled one by one.", width)
	}
	forms := []labeling.Form{}
	if read := m.opened[group.Name]; read != nil && len(read.forms) > 0 {
		forms = read.forms
	} else {
		for _, example := range group.Examples {
			forms = append(forms, labeling.Form{Example: example})
		}
	}
	if group.Subcommands > 0 {
		lines = append(lines, tally("holds", theme.Command, m.subcommands(group), width)...)
	} else {
		lines = append(lines, tally("options", theme.Flag, optionCounts(forms), width)...)
	}
	var rows []string
	for _, form := range forms[:min(len(forms), mostForms)] {
		calls := ""
		if form.Calls > 0 {
			calls = fmt.Sprint(form.Calls)
		}
		rows = append(rows, draw.Cut(draw.Faint(fmt.Sprintf("%5s  ", calls))+draw.Say(theme.Text, form.Example), width))
	}
	return draw.Stack(lines, rows)
}

// mostForms and mostTallied bound what one group draws.
const (
	mostForms   = 200
	mostTallied = 60
)

func (m *sweeper) subcommands(group labeling.Group) map[string]int {
	counts := map[string]int{}
	for _, other := range m.survey.Groups {
		if name, within := strings.CutPrefix(other.Name, group.Name+" "); within && other.State != labeling.Kept {
			counts[name] = other.Calls
		}
	}
	return counts
}

func optionCounts(forms []labeling.Form) map[string]int {
	counts := map[string]int{}
	for _, form := range forms {
		for _, option := range form.Options {
			counts[option] += form.Calls
		}
	}
	return counts
}

// tally lists words, the rarest first: those are the ones that examples leave out.
func tally(title string, style lipgloss.Style, counts map[string]int, width int) []string {
	words := slices.SortedFunc(maps.Keys(counts), func(x, y string) int {
		return cmp.Or(counts[x]-counts[y], cmp.Compare(x, y))
	})
	if len(words) > mostTallied {
		words = append(words[:mostTallied], "…")
	}
	return draw.Hang(draw.Fit(draw.Faint(title), 8), style, strings.Join(words, ", "), width)
}

func (m *sweeper) done(width int) []string {
	return draw.Stack(
		draw.Para(theme.Title, "No group is left to sweep.", width),
		draw.Offer("esc", "go back to the calls", width),
	)
}

func (m *sweeper) page(group labeling.Group) *dialog.Page {
	calls := m.opened[group.Name].calls
	return &dialog.Page{
		Title:   group.Name + " · " + count(group.Calls),
		Full:    true,
		Actions: m.verdicts(group.Name),
		Lines: func(width int) []string {
			rows := []string{draw.Title("Its calls")}
			for i := range calls {
				rows = append(rows, panels.Row(&calls[i], "", width))
			}
			if len(calls) < group.Calls {
				rows = append(rows, draw.Faint(fmt.Sprint("and ", group.Calls-len(calls), " more in the store")))
			}
			return draw.Stack(m.about(group, width), rows)
		},
	}
}

// secondThought stands before a sweep that the starter's cases speak against. A second a does not
// confirm it, since keys come fast here.
func secondThought(name string, against []string, sweep, keep func()) *dialog.Page {
	return &dialog.Page{
		Title: "Sweep " + name + "?",
		Actions: keys.Set{
			keys.New("r", "keep it", "keep it, and sweep its harmless subcommands one by one", keep),
			keys.New("enter", "sweep anyway", "sweep it: the starter is wrong about these", sweep),
		},
		Lines: func(width int) []string {
			var rows []string
			for _, command := range against[:min(len(against), 5)] {
				rows = append(rows, draw.Cut("  "+draw.Say(theme.Command, command), width))
			}
			warning := "The starter refuses " + measure.Count(len(against), "case") + " in this group, such as:"
			return draw.Stack(draw.Warn(warning, width), rows)
		},
	}
}
