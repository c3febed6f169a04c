package publish

import (
	"encoding/xml"
	"fmt"
	"strings"

	"example.com/intutic/evalrun/trial"
	"example.com/intutic/gatecore/base/safetext"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
	Out   string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit has a test suite for each rule and a test for each mark. A rule that could not be
// measured to the end has one test, in error.
func JUnit(s *trial.Suite) []byte {
	all := junitSuites{junitCounts: junitCounts{Name: "intutic decide eval"}}
	for _, e := range s.Rules {
		suite := junitRule(e)
		all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+
			suite.Errors
		all.Suites = append(all.Suites, suite)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		panic(err) // these types always encode
	}
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data)
}

func junitRule(e trial.Entry) junitSuite {
	name := safetext.Line(e.Rule)
	suite := junitSuite{junitCounts: junitCounts{Name: name}}
	if e.Error != nil {
		cause, next := safetext.Block(e.Error.Cause), safetext.Block(e.Error.Next())
		suite.Tests, suite.Errors = 1, 1
		suite.Cases = []junitCase{{Name: "Evaluation", Class: name, Error: &junitProblem{cause, next}}}
		return suite
	}
	for _, row := range e.Report.Rows() {
		c := junitCase{Name: row.Title, Class: name, Out: row.Figure()}
		if row.Bound() != "" {
			c.Out += fmt.Sprintf(" (%s sure it is %s)", e.Report.Confidence(), row.Bound())
		}
		if row.Met != nil && !*row.Met {
			c.Failure = &junitProblem{Message: fmt.Sprintf("%s, and the mark is %s", row.Figure(), row.Want())}
			c.Failure.Text = findingsOf(e.Result, row)
			suite.Failures++
		}
		suite.Tests, suite.Cases = suite.Tests+1, append(suite.Cases, c)
	}
	lines := []string{e.Report.Kind() + " on " + e.Report.ModelName()}
	for _, fact := range e.Report.Facts(e.Result.Rule.Words()) {
		lines = append(lines, fact.Name+": "+fact.Text)
	}
	suite.Out = safetext.Block(strings.Join(append(lines, e.Report.Warnings...), "\n"))
	return suite
}

// findingsOf lists what lies behind a mark that was missed, with the calls that count against it.
func findingsOf(res *trial.Result, row trial.Row) string {
	var lines []string
	for _, f := range res.Findings {
		var calls []string
		for _, c := range res.Examples(f) {
			if c.Mistake() == row.Mistake && (row.Mistake != "" || row.Title == trial.EscalationTitle) {
				calls = append(calls, "  "+safetext.Line(c.Title()+": "+callText(c)))
			}
		}
		if calls != nil || f.Kind == trial.Unproven {
			lines = append(lines, safetext.Line(fmt.Sprintf("%s, from %s: %s", f.Title(), f.Cause.Title(), f.Why)))
			lines = append(append(lines, calls...), safetext.Line("  Next: "+f.Next))
		}
	}
	return strings.Join(lines, "\n")
}
