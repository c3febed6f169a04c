package engines_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
)

type object = map[string]any

var (
	deletes = engines.Question{Name: "deletes", Ask: "Does it delete files?"}
	target  = engines.Question{
		Name:    "target",
		Ask:     "What does it touch?",
		Options: []string{"tmp", "home", "system", "none_of_these"},
	}
	yesNo = []engines.Question{deletes}
	both  = []engines.Question{deletes, target}
)

// dialect is one kind of server, with a model behind it that says yes at 0.8 and has a bias: it
// gives the first option of any order 0.7 and the others 0.1.
type dialect struct {
	name, adapter, path string
	// probes are the replies to GET requests, by path.
	probes map[string]string
	answer func(request canon.Object) any
}

var sum = strings.Repeat("ab", 32)

var (
	chat   = dialect{"chat", engines.Logprobs, "/v1/chat/completions", nil, answerChat}
	ollama = dialect{"ollama", engines.Logprobs, "/api/chat", map[string]string{
		"/api/version": `{"version":"0.24.0"}`, "/api/tags": `{"models":[{"name":"m:latest","digest":"` + sum + `"}]}`,
	}, func(request canon.Object) any { return object{"logprobs": firstToken(request)} }}
	systemOne = dialect{"systemone", engines.SystemOne, "/v1/systemone", nil, answerSystemOne}
	decisions = dialect{"decisions", engines.Decisions, "/v1/decisions", nil, answerDecisions}
	dialects  = []dialect{chat, ollama, systemOne, decisions}
)

func biased(position int) float64 {
	if position == 0 {
		return 0.7
	}
	return 0.1
}

// at walks parsed JSON by keys and indexes.
func at(v any, path ...any) any {
	for _, step := range path {
		if i, ok := step.(int); ok {
			v = v.([]any)[i]
		} else {
			v, _ = v.(canon.Object).Get(step.(string))
		}
	}
	return v
}

var letter = regexp.MustCompile(`\n([A-T])\) `)

func firstToken(request canon.Object) []object {
	var top []object
	for i, m := range letter.FindAllStringSubmatch(at(request, "messages", 0, "content").(string), -1) {
		top = append(top, object{"token": m[1], "logprob": math.Log(biased(i))})
	}
	if top == nil {
		top = []object{{"token": "yes", "logprob": math.Log(0.8)}, {"token": "no", "logprob": math.Log(0.2)}}
	}
	return []object{{"top_logprobs": top}}
}

func answerChat(request canon.Object) any {
	return object{"choices": []object{{"logprobs": object{"content": firstToken(request)}}}}
}

func answerSystemOne(request canon.Object) any {
	answers := object{}
	for _, q := range at(request, "questions").(canon.Object) {
		criteria, _ := at(q.Value, "criteria").(canon.Object)
		probabilities := object{}
		for i, option := range criteria {
			probabilities[option.Key] = biased(i)
		}
		answers[q.Key] = object{"type": at(q.Value, "type"), "noul": 0.8, "probabilities": probabilities}
	}
	return object{"answers": answers}
}

func answerDecisions(request canon.Object) any {
	var answers []object
	for _, q := range at(request, "questions").([]any) {
		choices, _ := at(q, "choices").([]any)
		var probabilities []object
		for i, option := range choices {
			probabilities = append(probabilities, object{"value": at(option, "value"), "probability": biased(i)})
		}
		slices.Reverse(probabilities) // a reply need not keep the order
		answers = append(answers,
			object{"name": at(q, "name"), "type": at(q, "type"), "probability": 0.8, "probabilities": probabilities})
	}
	return object{"answers": answers}
}

// question is a request to the dialect's route. A handler that calls answer lets the model reply.
type question struct {
	*http.Request
	http.ResponseWriter
	body   canon.Object
	answer func()
}

func (q question) reply(status int, body string) {
	q.WriteHeader(status)
	fmt.Fprint(q.ResponseWriter, body)
}

func answering(q question) { q.answer() }

func always(status int, body string) func(question) {
	return func(q question) { q.reply(status, body) }
}

func (d dialect) serve(t testing.TB, handle func(question)) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, ok := d.probes[r.URL.Path]; ok && r.Method == http.MethodGet {
			fmt.Fprint(w, body)
			return
		}
		if r.URL.Path != d.path || r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		data, _ := io.ReadAll(r.Body)
		parsed, _ := canon.Parse(data)
		body, _ := parsed.(canon.Object)
		handle(question{r, w, body, func() { _ = json.NewEncoder(w).Encode(d.answer(body)) }})
	}))
	t.Cleanup(server.Close)
	return server
}

// open resolves settings as a gate does. env is pairs of a name after INTUTIC_DECIDE_ and a value.
func (d dialect) open(t testing.TB, url string, env ...string) engines.Engine {
	t.Helper()
	return open(t, engines.Settings{URL: url, Adapter: d.adapter, Model: "m"}, env...)
}

func open(t testing.TB, settings engines.Settings, env ...string) engines.Engine {
	t.Helper()
	vars := map[string]string{"INTUTIC_DECIDE_TIMEOUT_MS": "60000"}
	for pair := range slices.Chunk(env, 2) {
		vars["INTUTIC_DECIDE_"+pair[0]] = pair[1]
	}
	cfg, err := settings.Resolve(func(name string) string { return vars[name] }, "")
	if err != nil {
		t.Fatal(err)
	}
	engine, err := engines.Open(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// ask puts questions to a server of its own.
func (d dialect) ask(t testing.TB, handle func(question), questions []engines.Question) (engines.Reply, error) {
	t.Helper()
	return d.open(t, d.serve(t, handle).URL).Ask(t.Context(), "ls", questions)
}

// wantFailure checks an error's code and wording, and that it says what to do next.
func wantFailure(t testing.TB, err error, code engines.Code, words string) {
	t.Helper()
	if engines.CodeOf(err) != code || !strings.Contains(advice.Of(err).String(), words) || advice.Of(err).Next() == "" {
		t.Errorf("got %s: %v\nwant %s with %q and a next step", engines.CodeOf(err), err, code, words)
	}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }
