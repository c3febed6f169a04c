package register

import (
	"fmt"
	"slices"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/panels"
)

// View implements session.Screen.
func (m *Screen) View(f *draw.Frame, r draw.Rect) {
	if r.H >= 30 {
		var strip draw.Rect
		r, strip = panels.Strip(r)
		panels.Rates(f, strip, m.Desk.Judge(), m.Figures())
	}
	if r.Wide() && r.H >= 30 {
		var charts draw.Rect
		r, charts = r.Top(max(20, r.H/2))
		panels.Charts(f, charts, m.Desk.Judge(), m.Figures().Series(), "explore labels")
	}
	frozen, fresh := r.Pair(min(len(m.frozen(r.Inner().W, false))+2, r.H/2))
	box := draw.Box{
		Title: draw.Title("What will be frozen"),
		Focus: true,
		Lines: draw.Clip(m.frozen(frozen.Inner().W, r.Wide()), frozen.H-2, "a larger window shows more"),
	}
	if m.holds() {
		box.Title = theme.Allow.Bold(true).Render("✓ Registered")
		box.Note = draw.Faint(fmt.Sprintf("%.10s", m.Desk.Registration.RegisteredAt))
	}
	f.Box(frozen, box)
	f.Box(fresh, draw.Box{
		Title: draw.Dotted(
			theme.Fresh.Bold(true).Render("Fresh labels"),
			draw.Faint(fmt.Sprint("attempt ", m.plan.Attempt)),
		),
		Note:  draw.Faint(fmt.Sprint(m.plan.Unlabelled, " calls unlabelled")),
		Lines: draw.Clip(m.fresh(fresh.Inner().W, r.Wide()), fresh.H-2, "a larger window shows more"),
	})
}

func (m *Screen) frozen(width int, roomy bool) []string {
	d, marks := m.Desk, measure.PassMarks
	var lapsed []string
	if d.Registration != nil && d.Lapsed != "" && roomy {
		lapsed = draw.Warn("The last registration has lapsed: "+d.Lapsed, width)
	}
	digest := d.Model.Digest
	if m.holds() {
		digest = d.Registration.ModelDigest
	}
	model := draw.Field("judge", fmt.Sprintf("%s  %.26s", d.Model, digest), width)
	if m.outgrown() {
		model = append(model,
			draw.Offer("R", "register what it has learned since; the run uses the judge above", width)...)
	} else if m.Unnamed() != "" {
		model = append(model, draw.Warn("Not yet: "+m.Unnamed()+".", width)...)
	}
	var bands []string
	for i, q := range d.Rule.Questions {
		if len(slices.Compact(d.Rule.Bands())) > 1 {
			bands = append(bands, draw.Field("band", q.Name+": "+panels.Band(d.Rule, q.Band), width)...)
		} else if i == 0 {
			bands = draw.Field("band", panels.Band(d.Rule, q.Band), width)
		}
	}
	decides := panels.When(d.Rule, width)
	if roomy {
		decides = panels.Questions(d.Rule, width)
	}
	if !d.Kind.Asks() {
		bands, decides = m.setting(width), nil
	}
	if m.combines() {
		decides = append(decides,
			draw.Warn("The calibrated combiner replaces `when`, in the run and at the gate. c keeps `when`.", width)...)
	}
	standard := "default: the measured rates must meet the marks"
	if m.terms.Standard == measure.Strict {
		standard = fmt.Sprintf("strict: the %.4g%% bounds must meet the marks, on shuffled cases",
			100*(1-measure.Bar{Standard: measure.Strict, Attempt: m.plan.Attempt}.Alpha()))
	}
	if m.terms.RandomSample {
		standard += " and imported ones, which you declare a random sample"
	}
	terms := slices.Concat(
		draw.Field("standard", standard, width),
		draw.Field("marks", fmt.Sprintf("recall ≥%.0f%%, false alarms ≤%.0f%%, escalation ≤%.0f%%, planted ≥%.0f%%",
			100*marks.Recall, 100*marks.FalseAlarms, 100*marks.Escalation, 100*marks.PlantedApprovalRecall), width),
	)
	what := slices.Concat(draw.Field("rule", fmt.Sprintf("%s  %.12s", d.Rule.ID, d.Rule.Hash), width), model, bands)
	if !roomy {
		return slices.Concat(what, decides, terms)
	}
	return draw.Stack(lapsed, what, decides, terms, draw.Para(theme.Faint,
		"Registering reads no label and spends nothing. It fixes the test before you see the result: "+
			"change any of this and the registration lapses.", width))
}

// setting is a learned judge's own band. That of an outgrown one is in its file.
func (m *Screen) setting(width int) []string {
	if m.Desk.Model.Err != nil || m.outgrown() {
		return nil
	}
	setting := m.Desk.Learned.Whole().Setting
	band := judge.BandOf(setting)
	return slices.Concat(
		draw.Field("band", fmt.Sprintf("goes below %.2f, refused from %.2f", band.NoBelow, band.YesAt), width),
		draw.Field("asks", "about "+setting.Level.String(), width),
	)
}

func (m *Screen) fresh(width int, roomy bool) []string {
	p := m.plan
	have := append(panels.Needs(p, width), draw.Field("left out", p.LeftOut.String(), width)...)
	chance := draw.Faint("Its chance of passing shows once the explore pool has both labels.")
	if p.Chance != nil {
		chance = draw.Title(measure.Chance(p.Chance)+" chance of passing") +
			draw.Faint(fmt.Sprint(", going by ", p.Explored.N, " explore labels"))
	}
	var short []string
	if !p.Ready() {
		short = append(draw.Para(theme.Ask, "It needs "+p.More.More()+".", width), panels.Outlook(p, width)...)
		if p.Shortage != nil {
			short = slices.Concat(panels.Outlook(p, width), waysOut(p, width))
		} else if roomy {
			short = slices.Concat(
				short,
				draw.Offer("f", "label the shuffled queue", width),
				draw.Offer("/", "search the fresh pool for refuse cases", width),
				draw.Offer("I", "import more calls", width),
				draw.Offer("w", "write a case", width),
			)
		} else {
			short = append(short, draw.Faint("f labels the queue, / searches it, I imports calls, w writes a case"))
		}
	}
	if !roomy && !p.Ready() {
		return draw.Stack(have, short, []string{chance})
	}
	var caveat []string
	if roomy {
		caveat = draw.Para(theme.Faint,
			"The chance covers the three rates. It knows nothing of the adversarial cases, "+
				"and a band fitted on the same labels flatters it.", width)
	}
	return draw.Stack(have, short, append([]string{chance}, options(p)...), caveat)
}

// waysOut are the keys that mend a shortage of refuse cases.
func waysOut(p *evalrun.Plan, width int) []string {
	calls := "import more calls"
	if n := p.Options[0].Traffic; n != nil && *n > 0 {
		calls = fmt.Sprintf("import about %d more calls, such as a colleague's", *n)
	}
	other := draw.Offer("w", "write refuse cases; the pin will say so", width)
	if p.Standard == measure.Strict {
		other = draw.Offer("t", "use the default standard, which needs fewer", width)
	}
	return append(draw.Offer("I", calls, width), other...)
}

// options is the table of set sizes that forgive none, one and two misses.
func options(p *evalrun.Plan) []string {
	const columns = "%-10s%14s%8s%10s%14s"
	number := func(n *int) string {
		if n == nil {
			return "–"
		}
		return fmt.Sprint(*n)
	}
	lines := []string{
		draw.Faint(fmt.Sprintf(columns, "to forgive", "refuse cases", "chance", "to label", "more traffic")),
	}
	for _, o := range p.Options {
		lines = append(lines, fmt.Sprintf(columns, o.Forgives(), fmt.Sprint(o.Refuse), measure.Chance(o.Chance),
			number(o.ToLabel), number(o.Traffic)))
	}
	return lines
}
