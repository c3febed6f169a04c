package hook_test

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/gate/hook"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/yamlrules/assess"
)

// exchange is one case of testdata/protocols, where each file cites its vendor's schema:
//
//	hook     the harness and event on the command line
//	payload  stdin; "prod" in it is what the rule objects to
//	reads    what the hook must make of it
//	pass     the answer for no objection
//	refuse   the answer for a refusal, with R for the reason; none where the event cannot be refused
//	ask      the answer for an escalation, where that is not a refusal
//	unread   the refusal when the payload is bad, where that is another
type exchange struct {
	name, event string
	harness.Harness
	payload, reads, pass, refuse, ask, unread string
}

func exchanges(t testing.TB) (all []exchange) {
	paths, _ := filepath.Glob("testdata/protocols/*.txt")
	for _, path := range paths {
		for i, block := range strings.Split(read(t, path), "\n\n")[1:] {
			field := map[string]string{}
			for line := range strings.Lines(block) {
				key, value, _ := strings.Cut(line, " ")
				field[key] = strings.TrimSpace(value)
			}
			id, event, _ := strings.Cut(field["hook"], " ")
			all = append(all, exchange{
				fmt.Sprint(strings.TrimSuffix(filepath.Base(path), ".txt"), "-", i+1), event, find(t, id),
				field["payload"], field["reads"], field["pass"], field["refuse"], field["ask"],
				cmp.Or(field["unread"], field["refuse"]),
			})
		}
	}
	return all
}

// firstCalls is each harness's first exchange: a call through its own settings.
func firstCalls(t testing.TB) []exchange {
	return slices.DeleteFunc(exchanges(t), func(x exchange) bool { return x.name != x.ID+"-1" })
}

func (x exchange) read(t testing.TB) harness.Event {
	t.Helper()
	v, err := canon.Parse([]byte(x.payload))
	check(t, err)
	events, err := x.Sender(v.(canon.Object)).Read(v.(canon.Object), x.event)
	check(t, err)
	return events[len(events)-1]
}

// machine has a rule on the exchange's tool.
func (x exchange) machine(t testing.TB, rollout string) machine {
	return newMachine(t, rollout, cmp.Or(x.read(t).Tool, "Bash"))
}

// saying is the payload with another word for "prod".
func (x exchange) saying(word string) io.Reader {
	return strings.NewReader(strings.ReplaceAll(x.payload, "prod", word))
}

func (x exchange) send(m machine, stdin io.Reader) harness.Reply {
	return hook.Run(m.Home, x.Harness, x.event, stdin, assess.Options{})
}

var reason = regexp.MustCompile(`[A-Z]+_[A-Z_]+(?::| —) (?:\\.|[^"\n])+`)

// wantReply checks a reply's form, and that its reason holds each of the words.
func wantReply(t *testing.T, got harness.Reply, form string, words ...string) {
	t.Helper()
	said := fmt.Sprint("exit ", got.Exit)
	if got.Stdout != "" {
		said += " stdout " + strings.TrimSuffix(got.Stdout, "\n")
	}
	if got.Stderr != "" {
		said += " stderr " + strings.ReplaceAll(strings.TrimSuffix(got.Stderr, "\n"), `"`, "'")
	}
	if reason.ReplaceAllString(said, "R") != form {
		t.Errorf("got  %s\nwant %s", said, form)
	}
	for _, word := range words {
		if !strings.Contains(said, word) {
			t.Errorf("the reason lacks %q: %s", word, said)
		}
	}
}

func each(t *testing.T, all []exchange, test func(*testing.T, exchange)) {
	for _, x := range all {
		t.Run(x.name, func(t *testing.T) { test(t, x) })
	}
}

func TestEveryHarnessHasAFixture(t *testing.T) {
	for _, h := range harness.All {
		if !slices.ContainsFunc(firstCalls(t), func(x exchange) bool { return x.ID == h.ID && x.refuse != "" }) {
			t.Errorf("testdata/protocols/%s.txt must start with a call", h.ID)
		}
	}
}

func TestEveryPayloadReadsAsItsVendorMeansIt(t *testing.T) {
	each(t, exchanges(t), func(t *testing.T, x exchange) {
		e, result := x.read(t), ""
		if e.Result != nil {
			result = canon.String(e.Result)
		}
		got := []string{
			e.Harness, string(e.Phase), "tool=" + e.Tool, "input=" + e.Input, "cwd=" + e.Cwd, "session=" + e.SessionID,
			"call=" + e.CallID,
			"agent=" + e.AgentID, "source=" + e.Source, "ending=" + string(e.Ending), "result=" + result,
		}
		if got := strings.Join(slices.DeleteFunc(got, func(s string) bool {
			return strings.HasSuffix(s, "=")
		}), " "); got != x.reads {
			t.Errorf("got  %s\nwant %s", got, x.reads)
		}
	})
}

func TestEveryHarnessIsAnsweredInItsOwnForm(t *testing.T) {
	each(t, exchanges(t), func(t *testing.T, x exchange) {
		m := x.machine(t, rule.Enforce)
		wantReply(t, x.send(m, x.saying("test")), x.pass)
		if x.refuse == "" {
			wantReply(t, x.send(m, x.saying("prod")), x.pass)
			if m.engine.Asked.Load() > 0 {
				t.Error("the engine was asked about an event that cannot be refused")
			}
			return
		}
		wantReply(t, x.send(m, x.saying("prod")), x.refuse, rule.CodeRefused, "decide.local:live.md#live")
		wantReply(t, x.send(m, x.saying("maybe")), cmp.Or(x.ask, x.refuse), rule.CodeEscalated)
	})
}

func TestEveryHarnessLogsWhatAShadowRuleWouldBlock(t *testing.T) {
	each(t, firstCalls(t), func(t *testing.T, x exchange) {
		m := x.machine(t, rule.Shadow)
		wantReply(t, x.send(m, x.saying("prod")), x.pass)
		if events := m.events(t); len(events) == 0 || events[0].Event != "tool_would_block" ||
			events[0].HarnessType != x.ID {
			t.Errorf("logged %+v", events)
		}
	})
}

func FuzzPayload(f *testing.F) {
	for _, x := range exchanges(f) {
		f.Add(uint(slices.IndexFunc(harness.All, func(h harness.Harness) bool { return h.ID == x.ID })), x.event,
			x.payload)
	}
	f.Add(uint(0), "", "\ufeff\ufeff{\"tool_name\":\"\\u001b[2J\",\"tool_input\":\"{\"}")
	m := newMachine(f, rule.Enforce, "Bash", "bash", "Shell", "shell")
	f.Fuzz(func(t *testing.T, which uint, event, payload string) {
		reply := hook.Run(m.Home, harness.All[which%uint(len(harness.All))], event, strings.NewReader(payload),
			assess.Options{})
		if _, err := canon.Parse([]byte(cmp.Or(reply.Stdout, "{}"))); err != nil ||
			strings.Contains(reply.Stdout, `:"allow"`) {
			t.Errorf("stdout is not one JSON object without an allow: %q", reply.Stdout)
		}
		if strings.Contains(reply.Stdout+reply.Stderr, "internal error") || strings.Count(reply.Stderr, "\n") > 1 ||
			(reply.Exit == 2) != (reply.Stderr != "") {
			t.Errorf("got %+v", reply)
		}
	})
}
