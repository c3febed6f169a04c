package callview

import (
	"fmt"

	"example.com/intutic/engines/learned"
	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/safetext"
)

// Pushes shows each word that moved a learned score: up towards refuse, or down towards allow.
func Pushes(reasons *learned.Reasons) (words []string) {
	for _, push := range reasons.Words {
		weight := theme.Allow.Render(fmt.Sprintf("▼%.1f", -push.Weight))
		if push.Weight > 0 {
			weight = theme.Refuse.Render(fmt.Sprintf("▲%.1f", push.Weight))
		}
		words = append(words, safetext.Line(push.Word)+" "+weight)
	}
	return words
}
