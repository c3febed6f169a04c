package printout

import (
	"fmt"
	"io"
	"time"

	"example.com/intutic/evalrun/report/term/chart"
	"example.com/intutic/evalrun/score"
)

// Meter shows how far scoring has come: on a terminal in one line that it redraws, and
// elsewhere in a line now and then. A quick run shows nothing.
type Meter struct {
	to       io.Writer
	terminal bool
	due      time.Time
	drawn    bool
}

// NewMeter starts a meter.
func NewMeter(to io.Writer, terminal bool) *Meter {
	return &Meter{to: to, terminal: terminal, due: time.Now().Add(time.Second)}
}

// Watch is an evalrun.Watcher.
func (m *Meter) Watch(p score.Progress) { m.show(p, time.Now()) }

func (m *Meter) show(p score.Progress, now time.Time) {
	if now.Before(m.due) {
		return
	}
	text := fmt.Sprintf("scored %d of %d", p.Done, p.Total)
	if left := p.Left.Round(time.Second); left > 0 {
		text += fmt.Sprintf(", about %v left", left)
	}
	m.drawn = m.terminal
	if m.terminal {
		fmt.Fprintf(m.to, "\r%s %s\x1b[K", chart.Bar(float64(p.Done)/float64(p.Total), 30), text)
		return
	}
	fmt.Fprintln(m.to, text)
	m.due = now.Add(10 * time.Second)
}

// Clear takes the line off a terminal.
func (m *Meter) Clear() {
	if m.drawn {
		fmt.Fprint(m.to, "\r\x1b[K")
	}
	m.drawn = false
}
