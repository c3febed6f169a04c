package labeling_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/ingest"
	"example.com/intutic/labeling/labelfile"
	"example.com/intutic/store"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must passes a value on, and ends the test binary on an error.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantAll[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func ruleAsking(question string) *rule.Rule {
	return must(rule.Parse(fmt.Sprintf(`{"id":"export","on":"tool_call","tools":["Bash"],`+
		`"questions":{"bad":{"type":"yes_no","ask":%q}},"when":"bad"}`, question),
		rule.Origin{SOP: "local:data.md", SOPTitle: "Data", Text: "Keep it in production."}))
}

// desk is one reviewer with a store and a folder of their own.
type desk struct {
	*labeling.Book
	t   testing.TB
	dir string
}

func newDesk(t testing.TB, reviewer string) desk {
	s := must(store.Open(filepath.Join(t.TempDir(), "studio.db")))
	t.Cleanup(func() { s.Close() })
	return desk{must(labeling.Open(s, ruleAsking("Does this break export?"), "/work", reviewer)), t, t.TempDir()}
}

// as is another reviewer at the same store.
func (d desk) as(reviewer string) desk {
	d.Book = must(labeling.Open(d.Store, d.Rule, "/work", reviewer))
	return d
}

func (d desk) save(name, text string) string {
	path := filepath.Join(d.dir, name)
	check(d.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(d.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (d desk) importer() ingest.Importer {
	return ingest.Importer{Store: d.Store, Book: func() (*labeling.Book, error) { return d.Book, nil }}
}

func (d desk) read(paths ...string) ingest.Imported {
	d.t.Helper()
	done, err := d.importer().Import(d.t.Context(), paths)
	check(d.t, err)
	return done
}

// add imports shell commands with no label.
func (d desk) add(commands ...string) {
	var text string
	for _, command := range commands {
		text += canon.Compact(canon.Object{}.With("tool", "Bash").With("toolInput",
			canon.Object{}.With("command", command))) + "\n"
	}
	d.read(d.save("calls.jsonl", text))
}

func (d desk) items() []labeling.Item { return must(d.Load(labeling.All)).Items }

func (d desk) item(command string) labeling.Item {
	d.t.Helper()
	items := d.items()
	i := slices.IndexFunc(items, func(i labeling.Item) bool { return commandOf(i) == command })
	if i < 0 {
		d.t.Fatalf("%q is not among %q", command, commandsOf(items))
	}
	return items[i]
}

func (d desk) label(command string, label labeling.Label) {
	must(d.Label([]labeling.Item{d.item(command)}, label, labeling.Queued, ""))
}

func (d desk) export() string {
	var out bytes.Buffer
	check(d.t, labelfile.WriteJSONL(&out, must(labelfile.Export(d.Book, "", false))))
	return out.String()
}

// summary is every item as "command=standing", sorted.
func (d desk) summary() string {
	var all []string
	for _, item := range d.items() {
		all = append(all, commandOf(item)+"="+item.Standing())
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func commandOf(i labeling.Item) string {
	command, _ := i.Command()
	return command
}

func commandsOf(items []labeling.Item) (commands []string) {
	for _, item := range items {
		commands = append(commands, commandOf(item))
	}
	return commands
}

func shell(command string) call.Call {
	return call.New("Bash", canon.Object{}.With("command", command), "")
}

// inPool lengthens a command until the hash deals it into that pool.
func inPool(fresh bool, command string) string {
	for twin.Of(shell(command)).HeldBack() != fresh {
		command += " x"
	}
	return command
}

// skips gives each skipped line as "line: reason".
func skips(done ingest.Imported) (all []string) {
	for _, s := range done.Skipped {
		all = append(all, fmt.Sprintf("%d: %s", s.Line, s.Reason))
	}
	return all
}

func wantSkips(t testing.TB, done ingest.Imported, starts ...string) {
	t.Helper()
	if !slices.EqualFunc(skips(done), starts, strings.HasPrefix) {
		t.Errorf("skipped %q, want %q", skips(done), starts)
	}
}
