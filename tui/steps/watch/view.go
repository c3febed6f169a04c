package watch

import (
	"fmt"
	"time"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/policy/snapshot"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling/ingest"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/panels"
)

// View implements session.Screen.
func (m *Screen) View(f *draw.Frame, r draw.Rect) {
	status := m.status(r.Inner().W)
	top, r := r.Top(min(len(status)+2, r.H/3))
	f.Box(top, draw.Box{Title: panels.Status(m.Desk), Lines: status})
	r, strip := r.Bottom(5)
	if r.Wide() && m.list.Len > 0 {
		var detail draw.Rect
		r, detail = r.Left(r.W * 11 / 20)
		m.call().Draw(f, detail)
	}
	m.drawDecisions(f, r)
	outcomes, rest := strip.Left(strip.W * 3 / 8)
	latency, drift := rest.Left(strip.W / 4)
	m.drawOutcomes(f, outcomes)
	m.drawLatency(f, latency)
	m.drawDrift(f, drift)
}

func (m *Screen) status(width int) []string {
	d := m.Desk
	lines := draw.Para(theme.Text, d.Status.Cause, width)
	if d.Status.Enforces && d.Status.Pin != nil {
		lines = draw.Para(theme.Text, d.Status.Cause+", by "+d.Status.Pin.EvalRunID, width)
	}
	switch d.Status.Why {
	case snapshot.WhyNotInstalled, snapshot.WhyOutdated, snapshot.WhyDamaged:
		lines = append(lines, draw.Offer("H", "compile the gate and install its hook", width)...)
	case snapshot.WhyRollout:
		lines = append(lines, draw.Offer("5", "enforce it, once it has a pin", width)...)
	default:
		lines = append(lines, draw.Hang(theme.Focus.Render("→ "), theme.Faint, d.Status.Next, width)...)
	}
	if pin := d.Pin(); pin != nil {
		for _, flag := range pin.Flags {
			lines = append(lines, draw.Warn("the pin: "+flag.Text, width)...)
		}
	}
	if m.Unmatched > 0 {
		lines = append(lines,
			draw.Warn(measure.Count(m.Unmatched, "event")+" matched no decide line: "+ingest.WhyUnmatched, width)...)
	}
	return lines
}

func (m *Screen) drawDecisions(f *draw.Frame, r draw.Rect) {
	box := draw.Box{Title: draw.Title("Latest decisions"), Focus: true}
	if m.live.Fresh > 0 {
		box.Note = theme.Fresh.Render(fmt.Sprint("and ", m.live.Fresh, " on fresh calls, hidden"))
	}
	if m.list.Len == 0 {
		box.Lines = draw.Para(theme.Faint,
			"No gate has logged a decision of this rule on an explore call. They appear here as they are made.",
			r.Inner().W)
	}
	m.list.Draw(f, r, box, func(i, w int) string {
		d := &m.live.Decisions[i]
		at := draw.Faint(time.UnixMilli(d.At).Format(" 15:04:05 "))
		if time.Since(time.UnixMilli(d.At)) > 20*time.Hour {
			at = draw.Faint(time.UnixMilli(d.At).Format(" Jan 02   "))
		}
		outcome := draw.Say(theme.Ask, string(d.Outcome))
		if v, ok := d.Outcome.Truth(); ok {
			outcome = panels.Outcome(m.Desk.Rule, v)
		}
		if d.Effective != rule.Enforce && d.Outcome != rule.Allow && d.Outcome != rule.Unavailable {
			outcome = draw.Faint("would ") + outcome
		}
		return at + panels.Row(m.item(i), outcome, w-draw.Width(at))
	})
}

func (m *Screen) drawOutcomes(f *draw.Frame, r draw.Rect) {
	box := draw.Box{Title: draw.Title("Outcomes"), Lines: []string{draw.Faint("none yet")}}
	if o := m.live.Outcomes; o.N() > 0 {
		words := m.Desk.Rule.Words()
		box.Lines = append(panels.Three(o, words, r.Inner().W),
			draw.Faint(fmt.Sprintf("%.0f%% %s, %.0f%% %s", 100*float64(o.Refuse)/float64(o.N()), words.Refuse,
				100*float64(o.Escalate)/float64(o.N()), words.Escalate)))
	}
	if n := m.live.Unavailable; n > 0 {
		box.Foot = theme.Ask.Render(fmt.Sprint(n, " unanswered"))
	}
	f.Box(r, box)
}

func (m *Screen) drawLatency(f *draw.Frame, r draw.Rect) {
	box := draw.Box{Title: draw.Title("Latency"), Lines: []string{draw.Faint("none yet")}}
	if w := r.Inner().W; len(m.live.LatencyMs) > 0 {
		box.Lines = []string{
			chart.Spark(m.live.LatencyMs, w),
			draw.Spread(draw.Faint("median"), fmt.Sprintf("%.0f ms", m.live.Latency(0.5)), w),
			draw.Spread(draw.Faint("p95"), fmt.Sprintf("%.0f ms", m.live.Latency(0.95)), w),
		}
	}
	f.Box(r, box)
}

func (m *Screen) drawDrift(f *draw.Frame, r draw.Rect) {
	text, drifted := m.live.Drift()
	box, style := draw.Box{Title: draw.Title("Drift")}, theme.Faint
	if drifted {
		box.Title, style = theme.Ask.Bold(true).Render("! Drift"), theme.Ask
	}
	box.Lines = draw.Clip(draw.Para(style, text, r.Inner().W), r.H-2, "see intutic doctor")
	f.Box(r, box)
}
