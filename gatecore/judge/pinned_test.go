package judge_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/intutic/engines/learned"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/judge"
)

// Neither file may ever be written again. If this fails, the way that a call is read has changed:
// give that a new version of the features, and keep this one for the judges pinned with it.
func TestAJudgePinnedByAnEarlierReleaseScoresAsItDid(t *testing.T) {
	file, err := os.ReadFile("testdata/features-1.judge")
	if err != nil {
		t.Fatal(err)
	}
	classifier, err := learned.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := os.ReadFile("testdata/features-1.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(scores)) {
		cell := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		input, err := canon.Parse([]byte(cell[2]))
		if err != nil {
			t.Fatal(err)
		}
		opinion := classifier.Judge(judge.Read(call.New(cell[1], input, "")))
		if got := fmt.Sprint(opinion.Verdict, opinion.Unfamiliar, opinion.Score); got != cell[0] {
			t.Errorf("%s: got %s, want %s", cell[2], got, cell[0])
		}
	}
}
