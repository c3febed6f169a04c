package record

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/yamlrules/event"
)

func TestContentSaysHowMuchOfACallIsWritten(t *testing.T) {
	e := event.Event{Command: "TOKEN=hush \x1b[2J\u202e", ToolInput: `{"body":"prose","password":"hush"}`}
	for content, want := range map[string][2]bool{"": {false, false}, Full: {true, false}, Raw: {true, true}} {
		var out strings.Builder
		w, _ := Open(Options{Emit: []string{"all"}, Content: content}, home.Home{}, &out)
		w.Event(e)
		w.Finding(Finding{}, e)
		w.Flush(t.Context())
		text := out.String()
		if got := [2]bool{strings.Contains(text, "prose"), strings.Contains(text, "hush")}; got != want ||
			strings.Count(text, "\n") != 2 || strings.ContainsAny(text, "\x1b\u202e") {
			t.Errorf("%q: %s", content, text)
		}
	}
}

func TestEventsAreWrittenOnlyWhenAskedFor(t *testing.T) {
	w, _ := Open(Options{}, home.Home{}, io.Discard)
	w.Event(event.Event{})
	if w.Waiting() != 0 {
		t.Error("the default stream has an event")
	}
}

func TestHTTPDeliveryIsTriedOnceAndALossIsRemembered(t *testing.T) {
	var posts atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("Authorization") != "Bearer t" ||
			!strings.Contains(string(body), `"record_type":"assessment"`) {
			t.Errorf("got %v %s", r.Header, body)
		}
		if posts.Add(1) == 2 {
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		}
	}))
	defer server.Close()
	w, err := Open(Options{URL: server.URL, Bearer: true}, home.Home{Getenv: func(string) string { return "t" }}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, fails := range []bool{false, true, false} {
		w.Assessment(Assessment{})
		if (w.Flush(t.Context()) != nil) != fails {
			t.Errorf("post %d: want failure %v", posts.Load(), fails)
		}
	}
	if posts.Load() != 3 || w.Lost() == nil {
		t.Errorf("%d posts, and lost: %v", posts.Load(), w.Lost())
	}
}

func TestSinksThatCannotWorkAreRefused(t *testing.T) {
	for _, o := range []Options{
		{Output: []string{"http"}},
		{Output: []string{"stdout"}, File: "f"},
		{URL: "http://siem.invalid/"},
		{URL: "https://u:p@siem.invalid/"},
	} {
		if _, err := Open(o, home.Home{}, nil); err == nil {
			t.Errorf("%+v was taken", o)
		}
	}
}
