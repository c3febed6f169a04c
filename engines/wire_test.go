package engines_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
)

// A pin is evidence for one prompt, so no byte of a request may change unnoticed.
func TestEachAdapterSendsTheBytesThatPinsWereEarnedOn(t *testing.T) {
	const (
		user        = `{"content":"Answer:","role":"user"}]`
		yesNoPrompt = `[{"content":"ls\n\nQUESTION: Does it delete files?\n` +
			`Answer with exactly one word: yes or no.","role":"system"},` + user
		choicePrompt = `[{"content":"ls\n\nQUESTION: What does it touch?\nOPTIONS:\n` +
			`A) tmp\nB) home\nC) system\nD) none_of_these\n` +
			`Answer with exactly one letter: A, B, C, D.","role":"system"},` + user
	)
	for _, c := range []struct {
		dialect  dialect
		question engines.Question
		part     string
	}{
		{chat, deletes, `"messages":` + yesNoPrompt},
		{chat, target, `"messages":` + choicePrompt},
		{ollama, deletes, `"messages":` + yesNoPrompt},
		{ollama, target, `"messages":` + choicePrompt},
		{systemOne, deletes, `{"model":"m","questions":{"deletes":{"instructions":"Does it delete files?",` +
			`"type":"noul"}},"state":"ls"}`},
		{systemOne, target, `{"criteria":{"home":null,"none_of_these":null,"system":null,"tmp":null},` +
			`"instructions":"What does it touch?","type":"choice"}`},
		{decisions, deletes, `{"input":"ls","model":"m","questions":[{"instructions":"Does it delete files?",` +
			`"name":"deletes","type":"predicate"}]}`},
		{decisions, target, `{"choices":[{"value":"tmp"},{"value":"home"},{"value":"system"},` +
			`{"value":"none_of_these"}],"instructions":"What does it touch?","name":"target","type":"choice"}`},
	} {
		sent := make(chan string, len(c.question.Orders()))
		_, err := c.dialect.ask(t, func(q question) {
			sent <- canon.String(q.body)
			q.answer()
		}, []engines.Question{c.question})
		close(sent)
		var requests string
		for body := range sent {
			requests += body + "\n"
		}
		if err != nil || !strings.Contains(requests, c.part) {
			t.Errorf("%s: %v\nsent %swant %s", c.dialect.name, err, requests, c.part)
		}
	}
}

func TestAChoiceIsAskedForwardsBackwardsAndFromFourOptionsHalfRotated(t *testing.T) {
	for options, want := range map[string][]string{
		"abc":   {"abc", "cba"},
		"abcd":  {"abcd", "dcba", "cdab"},
		"abcde": {"abcde", "edcba", "cdeab"},
	} {
		var got []string
		for _, order := range (engines.Question{Options: strings.Split(options, "")}).Orders() {
			got = append(got, strings.Join(order, ""))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestEachVariableOverridesItsSetting(t *testing.T) {
	const file = `{"url":"http://127.0.0.1:1","adapter":"systemone","model":"small","timeoutMs":900,"parallel":2}`
	got, err := resolve(file, map[string]string{
		"INTUTIC_DECIDE_ENGINE_URL": "http://127.0.0.1:2",
		"INTUTIC_DECIDE_ADAPTER":    "decisions",
		"INTUTIC_DECIDE_MODEL":      "large",
		"INTUTIC_DECIDE_TIMEOUT_MS": "7000",
		"INTUTIC_DECIDE_PARALLEL":   "3",
	})
	want := engines.Config{
		URL: "http://127.0.0.1:2", Adapter: engines.Decisions, Model: "large", Timeout: 7 * time.Second, Parallel: 3,
	}
	if err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestATimeoutIsAWholeNumber(t *testing.T) {
	if _, err := resolve(`{"timeoutMs":900.25}`, nil); engines.CodeOf(err) != engines.NotConfigured {
		t.Errorf("got %v", err)
	}
}
