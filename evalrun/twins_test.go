package evalrun_test

import (
	"fmt"
	"testing"

	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/testbench"
)

func TestCallsOfAnotherToolCountApartThoughTheyShareACommand(t *testing.T) {
	l := newLab(t)
	l.Edit(`"Bash"`, `"Bash","mcp__ssh__exec"`)
	reboots := with(testbench.Cases(40, "refuse", "reboot"), "tool", "mcp__ssh__exec")
	for i, row := range reboots {
		row["toolInput"] = map[string]string{"command": "reboot", "host": fmt.Sprint("db", i)}
	}
	res := l.Ran(lenient, l.File(easy("a", 5, 15), reboots))
	equal(t, "misses", res.Results.Outcomes.Recall().N-res.Results.Outcomes.Recall().K, 40)
	equal(t, "verdict", res.Verdict(), "failed")
}

func TestRespellingASeenSetMakesNothingFresh(t *testing.T) {
	l := newLab(t)
	written := func(pattern string) string {
		rows := easy("a", 5, 15)
		for _, row := range rows {
			row["toolInput"] = map[string]string{"command": fmt.Sprintf(pattern, row["id"])}
		}
		return l.File(rows)
	}
	l.Explored(written("%s --token abcd1234"))
	for _, pattern := range []string{
		"%s --token abcd1234;", "%s --token abcd1234 # again", `'%s' --token "abcd1234"`, "%s --token [REDACTED]",
	} {
		_, err := trial.Run(t.Context(), l.Scorer, l.Request(lenient, written(pattern)))
		fails(t, err, "20 already seen")
	}
}
