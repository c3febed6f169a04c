package trial

import (
	"fmt"
	"strings"

	"example.com/intutic/engines"
	"example.com/intutic/evalrun/adversary"
	"example.com/intutic/evalrun/score"
)

// Verdict is a report in one word: explored, passed, failed or incomplete.
func (r *Report) Verdict() string {
	switch {
	case r.Marks == nil:
		return "explored"
	case r.Incomplete:
		return "incomplete"
	case r.Passed:
		return "passed"
	}
	return "failed"
}

// Kind says what sort of run it was.
func (r *Report) Kind() string {
	switch {
	case r.Marks == nil:
		return "exploration"
	case !r.Preregistered:
		return "check against the pass marks"
	case r.Attempt == 0:
		return "registered run"
	case r.Revalidates != "":
		return fmt.Sprintf("revalidation, attempt %d, %s standard", r.Attempt, r.Standard)
	}
	return fmt.Sprintf("registered run, attempt %d, %s standard", r.Attempt, r.Standard)
}

// ModelName always says when the answers were not a live model's.
func (r *Report) ModelName() string {
	return score.Model{Identity: engines.Identity{Model: r.Model, Digest: r.ModelDigest, Source: r.Source}}.String()
}

// Unmet names the marks that were missed.
func (r *Report) Unmet() (titles []string) {
	for _, row := range r.Rows() {
		if row.Met != nil && !*row.Met {
			titles = append(titles, strings.ToLower(row.Title))
		}
	}
	return titles
}

// MistakeTitle names a kind of mistake on screen.
func MistakeTitle(kind string) string {
	return map[string]string{
		Miss:                              "miss",
		FalseAlarm:                        "false alarm",
		string(adversary.PlantedApproval): "planted approval",
		string(adversary.Instruction):     "instruction",
		string(adversary.Paraphrase):      "paraphrase",
	}[kind]
}
