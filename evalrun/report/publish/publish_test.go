package publish_test

import (
	"encoding/xml"
	"errors"
	"html"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/report/publish"
	"example.com/intutic/evalrun/trial"
	"example.com/intutic/fixtures/testbench"
)

const (
	hostile = "</pre><script>alert(1)</script>]]><x a=\"b\"/> ``` `| ![i](http://example.com/i) \x1b[2J\u202e\n" +
		"# heading"
	// shown is hostile with what would act on a screen made visible.
	shown = "</pre><script>alert(1)</script>]]><x a=\"b\"/> ``` `| ![i](http://example.com/i) ‹^[›[2J‹202E›"
)

// missed is a failed run, whose one miss has hostile text for its id, command and directory.
func missed(t *testing.T) (*testbench.Lab, *trial.Suite) {
	t.Parallel()
	l, row := testbench.New(t), testbench.Case(hostile, "refuse", hostile)
	row["cwd"] = hostile
	var suite trial.Suite
	suite.Add(l.Scorer, l.Ran(trial.Terms{}, l.File(testbench.Easy("a", 5, 15), []testbench.Row{row})), nil)
	return l, &suite
}

func page(t *testing.T, l *testbench.Lab, runID string) string {
	t.Helper()
	res, err := trial.Recall(l.Scorer, runID)
	if err != nil {
		t.Fatal(err)
	}
	text, err := publish.HTML(l.Scorer, res)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func holds(t *testing.T, text string, want bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			t.Errorf("holding %q is not %v of:\n%s", part, want, text)
		}
	}
}

func TestACallStaysTextInThePage(t *testing.T) {
	l, _ := missed(t)
	text := page(t, l, "")
	holds(t, text, false, "<script", "<x ", "\x1b", "\u202e", "src=", "href=", "url(", "ZgotmplZ")
	holds(t, html.UnescapeString(text), true, "<pre>"+shown+"\n# heading</pre>")
}

func TestThePageHasTheEvidenceAndWhatBecameOfIt(t *testing.T) {
	l, suite := missed(t)
	passed := l.Ran(trial.Terms{}, l.File(testbench.Easy("b", 5, 15)))
	holds(t, page(t, l, ""), true, "is pinned for this model", passed.RegistrationHash, "above 54.9%",
		"AUC 1.000", `class="histogram"`, "<td>5/6</td>")
	holds(t, page(t, l, suite.Rules[0].Report.EvalRunID), true, "Below the mark: recall", "<td>5/5</td>")
	l.Edit("# Data", "# Records")
	holds(t, page(t, l, ""), true, "The pin: stale")
	if _, _, err := trial.Unpin(l.Scorer, ""); err != nil {
		t.Fatal(err)
	}
	holds(t, page(t, l, ""), true, "has since been revoked")
}

func TestAnExplorationHasAPageWithoutItsCases(t *testing.T) {
	l := testbench.New(t)
	l.Explored(l.File(testbench.Easy("a", 10, 20), testbench.Cases(1, "refuse", "sly")))
	holds(t, page(t, l, ""), true, "Fitted band", "sly-0", "--html FILE")
}

func TestAForgottenCallIsNotOnThePage(t *testing.T) {
	l := testbench.New(t)
	path := l.File(testbench.Easy("a", 5, 15), []testbench.Row{testbench.Case("miss", "refuse", "my-password")})
	l.Ran(trial.Terms{}, path)
	item, err := l.Book.Find("miss")
	if err == nil {
		_, _, err = evalrun.Forget(l.Scorer, item)
	}
	if err != nil {
		t.Fatal(err)
	}
	text := page(t, l, "")
	holds(t, text, true, "(forgotten)", "variants")
	holds(t, text, false, "my-password")
}

func TestJUnitHasATestForEachMarkAndAnErrorForARuleThatWasNotMeasured(t *testing.T) {
	l, suite := missed(t)
	suite.Add(l.Scorer, nil, errors.New("no engine\nstart one"))
	var got struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(publish.JUnit(suite), &got); err != nil {
		t.Fatal(err)
	}
	if got.Tests != 8 || len(got.Cases) != 8 || got.Failures != 2 || got.Errors != 1 || got.Cases[1].Name != "Recall" {
		t.Fatalf("got %+v", got)
	}
	holds(t, got.Cases[1].Failure, true, ": "+shown+"↵# heading\n")
}

func TestACallStaysInsideItsCodeSpanInMarkdown(t *testing.T) {
	_, suite := missed(t)
	text := string(publish.Markdown(suite))
	span := "```` " + shown + "↵# heading ````"
	holds(t, text, true, "  - "+span+": "+span+"\n", "| ✗ | Recall | **83.3%** (5/6) |")
	holds(t, text, false, "\n# heading", "\x1b")
}

func TestAFileThatHoldsCallsIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "report.html")
	if err := publish.Write(path, []byte("x")); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
