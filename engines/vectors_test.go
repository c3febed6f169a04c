package engines_test

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/base/canon"
)

func TestVectorsHost(t *testing.T) {
	for _, v := range shared.Vectors[struct {
		Name, URL, Listed, Reason string
		OK                        bool
	}](t, "host") {
		if got := engines.GuardHost(v.URL, v.Listed); got.OK != v.OK || got.Reason != v.Reason {
			t.Errorf("%s: %+v", v.Name, got)
		}
	}
}

func TestVectorsConfig(t *testing.T) {
	type settings struct {
		URL, Adapter, Model string
		TimeoutMs           int64
		Parallel            int
		Structured, Ollama  bool
	}
	for _, v := range shared.Vectors[struct {
		Name   string
		File   json.RawMessage
		Env    map[string]string
		Expect settings
		Error  engines.Code
	}](t, "config") {
		c, err := resolve(string(v.File), v.Env)
		if err == nil {
			err = c.CheckHost()
		}
		got := settings{c.URL, c.Adapter, c.Model, c.Timeout.Milliseconds(), c.Parallel, c.Structured, c.Ollama}
		if engines.CodeOf(err) != v.Error || err == nil && got != v.Expect {
			t.Errorf("%s: %+v, %v", v.Name, got, err)
		}
	}
}

func TestVectorsPrompts(t *testing.T) {
	for _, v := range shared.Vectors[struct {
		Question engines.Question
		Expect   []string
	}](t, "prompts") {
		var got []string
		for _, order := range v.Question.Orders() {
			suffix, _ := engines.Suffix(v.Question, order)
			got = append(got, suffix)
		}
		if !slices.Equal(got, v.Expect) {
			t.Errorf("got %q, want %q", got, v.Expect)
		}
	}
}

type exchange struct {
	Method, Path, Match string
	Status              int
	Body                json.RawMessage
}

func (e exchange) String() string {
	body, _ := canon.Parse(e.Body)
	return e.Method + " " + e.Path + " " + canon.String(body)
}

// mock gives each request the first unused reply that fits it, and lists what it received.
func mock(t *testing.T, replies []exchange) (url string, received *[]string) {
	var mu sync.Mutex
	received = new([]string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		*received = append(*received, exchange{Method: r.Method, Path: r.URL.Path, Body: body}.String())
		i := slices.IndexFunc(replies, func(e exchange) bool {
			return e.Method == r.Method && e.Path == r.URL.Path && strings.Contains(string(body), e.Match)
		})
		if i < 0 {
			http.NotFound(w, r)
			return
		}
		question{ResponseWriter: w}.reply(replies[i].Status, string(replies[i].Body))
		replies = slices.Delete(replies, i, i+1)
	}))
	t.Cleanup(server.Close)
	return server.URL, received
}

func TestVectorsEngine(t *testing.T) {
	for _, v := range shared.Vectors[struct {
		Name, Adapter, Model, ModelDigest, State string
		Ollama, Structured                       bool
		Questions                                []engines.Question
		Replay, Requests                         []exchange
		Expect                                   struct {
			Answers                            map[string]engines.Answer
			Model, ModelDigest, DigestStrength string
			Error                              engines.Code
		}
	}](t, "engine") {
		t.Run(v.Name, func(t *testing.T) {
			url, received := mock(t, v.Replay)
			settings := engines.Settings{
				URL:        url,
				Adapter:    v.Adapter,
				Model:      v.Model,
				Ollama:     v.Ollama,
				Structured: v.Structured,
			}
			reply, err := open(t, settings, "MODEL_DIGEST", v.ModelDigest).Ask(t.Context(), v.State, v.Questions)
			if engines.CodeOf(err) != v.Expect.Error {
				t.Fatal(err)
			}
			if id := reply.Identity; err == nil &&
				(id.Model != v.Expect.Model || id.Digest != v.Expect.ModelDigest ||
					id.Strength() != v.Expect.DigestStrength) {
				t.Errorf("%+v", id)
			}
			if !maps.EqualFunc(reply.Answers, v.Expect.Answers, func(a, b engines.Answer) bool {
				return near(a.P, b.P) && slices.EqualFunc(a.PerOrder, b.PerOrder, func(x, y map[string]float64) bool {
					return maps.EqualFunc(x, y, near)
				})
			}) {
				t.Errorf("got %v, want %v", reply.Answers, v.Expect.Answers)
			}
			// We send more than the vectors list: the probe that recognises Ollama on any port.
			for _, want := range v.Requests {
				if !slices.Contains(*received, want.String()) {
					t.Errorf("not sent: %s\nsent: %s", want, *received)
				}
			}
		})
	}
}
