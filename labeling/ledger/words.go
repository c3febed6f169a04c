package ledger

import (
	"fmt"
	"slices"
	"strings"

	"example.com/intutic/store"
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
	if len(s.Notes) > 0 {
		text += ", and the notes on " + count(len(s.Notes), "call")
	}
	if s.Masked > 0 {
		text += "; secrets are masked in " + count(s.Masked, "call")
	}
	return text
}

// Places names the first few directories in which the calls were made, or is "". A store has the
// calls of every project on its machine.
func (s Sharing) Places() string {
	const few = 5
	var dirs []string
	for _, c := range s.Calls {
		if c.Cwd != "" && c.Flags&store.Starter == 0 {
			dirs = append(dirs, c.Cwd)
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	if len(dirs) > few {
		dirs = append(dirs[:few], fmt.Sprint("and ", len(dirs)-few, " more"))
	}
	return strings.Join(dirs, ", ")
}
