package ledger

import (
	"fmt"
	"strings"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func (m Moved) String() string {
	var parts []string
	for _, part := range []struct {
		n    int
		noun string
	}{
		{m.Labels, "label"}, {m.Sweeps, "sweep"}, {m.Seen, "seen call"},
		{m.Attempts, "attempt"}, {m.Forgotten, "forgotten call"},
	} {
		if part.n > 0 {
			parts = append(parts, count(part.n, part.noun))
		}
	}
	if parts == nil {
		return "nothing"
	}
	return strings.Join(parts, ", ")
}

func (s Synced) String() string { return fmt.Sprintf("Sent %s. Received %s.", s.Sent, s.Received) }

// String says what is in the text.
func (s Sharing) String() string {
	text := "the arguments and directories of " + count(len(s.Calls), "call")
	if s.Notes > 0 {
		text += ", and " + count(s.Notes, "note")
	}
	if s.Masked > 0 {
		text += "; secrets are masked in " + count(s.Masked, "call")
	}
	return text
}
