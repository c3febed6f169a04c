package hook_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
)

var brokenEngines = map[string]http.HandlerFunc{
	"hangs": func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a client that left
		<-r.Context().Done()
	},
	"dies":           func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	"talks nonsense": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"choices":[{"logprobs":"yes"`) },
}

func withBrokenEngine(t *testing.T, rollout string, test func(*testing.T, exchange, machine)) {
	for name, handler := range brokenEngines {
		server := httptest.NewServer(handler)
		defer server.Close()
		t.Run(name, func(t *testing.T) {
			each(t, firstCalls(t), func(t *testing.T, x exchange) {
				t.Parallel()
				m := x.machine(t, rollout)
				m.useEngine(t, server.URL)
				if name == "hangs" {
					x.Budget = 50 * time.Millisecond
				}
				test(t, x, m)
			})
		})
	}
}

func TestAnEnforcingRuleRefusesWhenItsEngineFails(t *testing.T) {
	withBrokenEngine(t, rule.Enforce, func(t *testing.T, x exchange, m machine) {
		// The deadline's own refusal names no rule, so this one came before it.
		wantReply(t, x.send(m, x.saying("test")), x.refuse, rule.CodeUnavailable, "decide.local:live.md#live")
	})
}

func TestAShadowRulesEngineTroubleChangesNothing(t *testing.T) {
	withBrokenEngine(t, rule.Shadow, func(t *testing.T, x exchange, m machine) {
		wantReply(t, x.send(m, x.saying("prod")), x.pass)
	})
}

// openStdin gives the text and then neither more nor an end.
func openStdin(t *testing.T, text string) io.Reader {
	r, w := io.Pipe()
	t.Cleanup(func() { w.Close() })
	return io.MultiReader(strings.NewReader(text), r)
}

func TestHalfAPayloadIsAnsweredAtTheDeadline(t *testing.T) {
	each(t, firstCalls(t), func(t *testing.T, x exchange) {
		for rollout, want := range map[string]string{rule.Enforce: x.unread, rule.Shadow: x.pass} {
			m := x.machine(t, rollout)
			synctest.Test(t, func(t *testing.T) { // the clock in here is not the machine's
				start := time.Now()
				wantReply(t, x.send(m, openStdin(t, x.payload[:len(x.payload)/2])), want)
				if took := time.Since(start); took != x.Deadline {
					t.Errorf("answered after %v, want %v", took, x.Deadline)
				}
			})
		}
	})
}

func TestAWholePayloadIsAnsweredThoughStdinStaysOpen(t *testing.T) {
	each(t, firstCalls(t), func(t *testing.T, x exchange) {
		wantReply(t, x.send(x.machine(t, rule.Enforce), openStdin(t, "\ufeff\ufeff"+x.payload)), x.refuse,
			rule.CodeRefused)
	})
}

func damage(t *testing.T, m machine) {
	write(t, m.SnapshotFile(), strings.Replace(read(t, m.SnapshotFile()), "@decide", "@decid", 1))
}

func TestADamagedSnapshotRefusesEveryCallAndNothingElse(t *testing.T) {
	each(t, exchanges(t), func(t *testing.T, x exchange) {
		m := x.machine(t, rule.Shadow)
		damage(t, m)
		if reply := x.send(m, x.saying("test")); x.refuse == "" {
			wantReply(t, reply, x.pass)
		} else {
			wantReply(t, reply, x.refuse, rule.CodeUnavailable, "intutic gates install")
		}
	})
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("broken") }

func TestBadInputRefusesOnlyWhileARuleEnforces(t *testing.T) {
	each(t, firstCalls(t), func(t *testing.T, x exchange) {
		enforcing := x.machine(t, rule.Enforce)
		shadow := x.machine(t, rule.Shadow)
		bare := machine{Home: home.Home{Dir: t.TempDir()}}
		for text, cause := range map[string]string{
			"":             "stdin is empty",
			"hello":        "invalid character",
			"[]":           "not a JSON object",
			"{}":           "it has no",
			x.payload[:20]: "unexpected EOF",
			strings.Repeat("[", 70) + strings.Repeat("]", 70): "nested",
		} {
			wantReply(t, x.send(enforcing, strings.NewReader(text)), x.unread, rule.CodeUnavailable, cause)
			wantReply(t, x.send(shadow, strings.NewReader(text)), x.pass)
			wantReply(t, x.send(bare, strings.NewReader(text)), x.pass)
		}
		wantReply(t, x.send(enforcing, panicking{}), x.unread, "internal error: broken")
		wantReply(t, x.send(shadow, panicking{}), x.pass)
		if events := enforcing.events(t); len(events) != 6 || events[0].Event != "tool_blocked" ||
			events[0].ToolName != "unknown" {
			t.Errorf("logged %+v", events)
		}
	})
}

func TestOtherEventsNeverRefuseWhateverGoesWrong(t *testing.T) {
	m := newMachine(t, rule.Enforce, "Bash")
	damage(t, m)
	each(t, slices.DeleteFunc(exchanges(t), func(x exchange) bool { return x.refuse != "" }),
		func(t *testing.T, x exchange) {
			wantReply(t, x.send(m, strings.NewReader("hello")), x.pass)
			wantReply(t, x.send(m, panicking{}), x.pass)
			synctest.Test(t, func(t *testing.T) { wantReply(t, x.send(m, openStdin(t, "{")), x.pass) })
		})
}

func TestArgumentsThatCannotBeSeenWholeAreRefused(t *testing.T) {
	claude, grok := named(t, "claude-code-1"), named(t, "grok-1")
	m := newMachine(t, rule.Enforce, "Bash")
	wantReply(t, claude.send(m, claude.saying(strings.Repeat("x", 1<<20))), claude.refuse, "over 1 MiB")
	wantReply(t, claude.send(m, claude.saying(strings.Repeat("x", 8<<20))), claude.refuse, "over 8 MiB")
	cut := strings.Replace(grok.payload, `"toolInputTruncated":false`, `"toolInputTruncated":true`, 1)
	wantReply(t, grok.send(m, strings.NewReader(cut)), grok.refuse, "cut short")
}
