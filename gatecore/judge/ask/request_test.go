package ask

import (
	"fmt"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
)

// run takes a request as far as the engine, which is not configured.
func run(t *testing.T, text string) error {
	req, err := ReadRequest(strings.NewReader(text))
	if err == nil {
		req.Engine = nil // a fuzzed address is never dialled
		_, err = Run(t.Context(), home.Home{Dir: t.TempDir()}, req)
	}
	return err
}

func choices(n int) string {
	var questions []string
	for i := range n {
		questions = append(questions, fmt.Sprintf(`"%s%d":{"type":"choice","ask":"Which one?","options":["a","b"]}`,
			strings.Repeat("q", 31), i))
	}
	return `{"state":"","questions":{` + strings.Join(questions, ",") + `}}`
}

const start = `{"state":"x","questions":{"q":{"type":"yes_no","ask":"Is it so?"}}`

// requests gives each request's complaint; a sound one gets as far as the missing model.
var requests = map[string]string{
	"\ufeff" + start + `,"v":1,"when":null}` + "\r\n": "no model is configured",
	choices(8):                               "no model is configured",
	choices(9):                               "a rule asks 1 to 8 questions",
	choices(0):                               "a rule asks 1 to 8 questions",
	``:                                       "it is not JSON",
	start + `}{}`:                            "it is not JSON",
	`[]`:                                     "it must be a JSON object",
	`{"state":{}}`:                           "state is required, as a string",
	`{"state":""}`:                           "questions is required",
	start + `,"v":2}`:                        "v must be 1",
	start + `,"When":"q"}`:                   "unknown field When",
	start + `,"when":"r"}`:                   "when: unknown question r",
	start + `,"escalate":"allow"}`:           "escalate must be ask, review or refuse",
	start + `,"budgetMs":"soon"}`:            "budgetMs must be a number",
	start + `,"engine":{"apiKey":"k"}}`:      "engine must be an object with keys from",
	`{"state":"","questions":{"a OR b":{}}}`: "a OR b is not a question name",
}

func TestABadRequestIsNamedBeforeTheEngineIsAsked(t *testing.T) {
	for text, want := range requests {
		if err := run(t, text); err == nil || !strings.Contains(err.Error(), want) || advice.Of(err).Next() == "" {
			t.Errorf("%.80s\n got %v\nwant %s", text, err, want)
		}
	}
	if err := run(t, strings.Repeat(" ", maxRequestBytes)+"{}"); err == nil ||
		!strings.Contains(err.Error(), "over 8 MiB") {
		t.Error(err)
	}
}

func FuzzRequest(f *testing.F) {
	for text := range requests {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		err := run(t, text)
		if e, ok := err.(*engines.Error); ok && e.Code != engines.NotConfigured || err == nil && len(text) < 4096 {
			t.Fatalf("without an engine: %v", err)
		}
	})
}
