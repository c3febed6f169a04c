package rule

// Grid lists the bands that a search tries, in order.
func (r *Rule) Grid() []Band {
	var grid []Band
	add := func(yesAt, noBelow int) {
		if b := (Band{float64(yesAt) / 100, float64(noBelow) / 100}); r.Allows(b) {
			grid = append(grid, b)
		}
	}
	for _, yesAt := range []int{51, 55, 60, 65, 70, 75, 80, 85, 90, 95, 99} {
		if r.Decision == nil {
			for noBelow := 1; noBelow <= 50; noBelow++ {
				add(yesAt, noBelow)
			}
			continue
		}
		// The top option has at least an even share, so a lower threshold flags nothing more.
		for noBelow := 100 / len(r.Decision.Options); noBelow <= yesAt; noBelow++ {
			add(yesAt, noBelow)
		}
	}
	return grid
}

// Allows reports whether the rule may have this band.
func (r *Rule) Allows(b Band) bool {
	if r.Decision == nil {
		return b.Valid()
	}
	return b.YesAt > 0.5 && b.YesAt <= 1 && b.NoBelow > 0 && b.NoBelow <= b.YesAt
}

// Words are the names that a rule's author knows its thresholds and outcomes by.
type Words struct {
	YesAt, NoBelow          string
	Refuse, Escalate, Allow string
	// Enforce is what its author does to make it enforce.
	Enforce string
}

// Words gives the names to show for this rule.
func (r *Rule) Words() Words {
	if r.Decision == nil {
		return Words{"yes_at", "no_below", "refuse", "ask", "allow",
			"set its rollout to enforce and run intutic gates install"}
	}
	return Words{"deny_threshold", "match_threshold", "block", "flag", "allow",
		"set enforce: true and install the hook with --enforce"}
}

// Outcome names one outcome.
func (w Words) Outcome(o Outcome) string {
	switch o {
	case Refuse:
		return w.Refuse
	case Escalate:
		return w.Escalate
	case Allow:
		return w.Allow
	}
	return string(o)
}
