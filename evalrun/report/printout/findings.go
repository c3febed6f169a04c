package printout

import (
	"strings"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/evalrun/trial"
)

// named is how many cases of a finding are named, and examples how many are shown.
const named, examples = 4, 2

// findings shows each group of mistakes once, with its cause.
func (p *page) findings(res *trial.Result) {
	for _, f := range res.Findings[:min(listed, len(res.Findings))] {
		p.gap = true
		p.line("  " + paint(theme.Refuse, "%s", f.Title()) + faint(" · ") + bold("%s", f.Cause.Title()) +
			faint("  %s", ids(f.Cases)))
		shown := res.Examples(f)
		for _, c := range shown[:min(examples, len(f.Cases), len(shown))] {
			p.line(callLine(c.Call.Call))
		}
		p.line(faint("    %s", f.Why))
	}
	if more := len(res.Findings) - listed; more > 0 {
		p.gap = true
		p.line(faint("  and %d more; --html FILE shows them all in full", more))
	}
}

func ids(all []string) string {
	if len(all) > named {
		return strings.Join(all[:named], ", ") + ", …"
	}
	return strings.Join(all, ", ")
}
