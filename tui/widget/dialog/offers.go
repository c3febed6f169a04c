package dialog

import (
	"fmt"
	"slices"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/tui/widget/draw"
	"example.com/intutic/tui/widget/keys"
)

// offerRows is how many of a field's offers show at once.
const offerRows = 4

// offers lists those of the field that has any, with what a click on each does. Like the verdict,
// the list keeps its room.
func (m *Form) offers(width int) (lines []string, picks []func()) {
	i := slices.IndexFunc(m.Fields, func(f Field) bool { return f.About != "" })
	if i < 0 {
		return nil, nil
	}
	field := m.Fields[i]
	at := m.picked(i)
	top := max(0, min(at-offerRows/2, len(field.Offers)-offerRows))
	end := min(top+offerRows, len(field.Offers))
	if len(field.Offers) == 0 {
		lines = draw.Para(theme.Faint, field.About, width)
	} else {
		lines = []string{draw.Faint(field.About)}
	}
	for n := top; n < end; n++ {
		line := draw.Faint("○ " + field.Offers[n])
		if n == at {
			line = draw.Title("● " + field.Offers[n])
		}
		if n == end-1 && end < len(field.Offers) {
			line = draw.Spread(line, draw.Faint(fmt.Sprint(len(field.Offers)-end, " more ↓")), width-2)
		}
		lines = append(lines, "  "+line)
		picks = append(picks, func() { m.pick(i, n) })
	}
	return append(lines, make([]string, offerRows)...)[:offerRows+1], picks
}

// picked is the offer that a field holds, or -1.
func (m *Form) picked(field int) int {
	value := m.input(field).Value()
	return slices.IndexFunc(m.Fields[field].Offers, func(offer string) bool { return safetext.Line(offer) == value })
}

func (m *Form) pick(field, offer int) {
	m.inputs[field] = NewInput(m.Fields[field].Offers[offer], m.Fields[field].Hint)
}

// offerKeys take over the arrows in a field that has offers.
func (m *Form) offerKeys() keys.Set {
	offers := m.Fields[m.at].Offers
	if len(offers) == 0 {
		return nil
	}
	at := m.picked(m.at)
	return keys.Set{
		keys.New("down", "", "", func() { m.pick(m.at, (at+1)%len(offers)) }).Hint("↑↓", "pick"),
		keys.New("up", "", "", func() { m.pick(m.at, (max(at, 0)+len(offers)-1)%len(offers)) }),
	}
}
