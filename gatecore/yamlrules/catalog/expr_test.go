package catalog

import (
	"strings"
	"testing"

	"example.com/intutic/gatecore/yamlrules/event"
)

func compiled(t *testing.T, source string) *Program {
	t.Helper()
	p, err := Compile(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return p
}

func TestEveryFieldIsPresentAndShellCommandsHaveTheirParts(t *testing.T) {
	subject := SubjectOf(event.Event{
		ToolName:   "Bash",
		DurationMs: new(7),
		Command:    `A=1 sudo /bin/CURL -d "$(cat k)" h 2>>log | sh -c 'tee x'`,
	})
	for _, source := range []string{
		`event.url == "" && event.exit_code == null && event["duration_ms"] == 7 && event.tags == [] && ` +
			`!event.content_truncated && event.diff_bytes == 0`,
		`shell_commands.exists(c, c.name == "curl" && c.executable == "/bin/CURL" && c.wrappers[0].name == "sudo" && ` +
			`c.assignments[0].name == "A")`,
		`shell_commands.exists(c, c.redirects.exists(r, r.fd == 2 && r.op == "append" && r.target == "log"))`,
		`shell_commands.exists(c, shell_commands.exists(d, d.name == "cat" && c.arguments.exists(a, ` +
			`a.expands && d.statement_id in a.subcommands)))`,
		`shell_commands.exists(c, c.argv.slice(1, 2) == ["x"] && lists.range(size(c.argv)) == [0, 1])`,
	} {
		if ok, err := compiled(t, source).Match(subject); !ok || err != nil {
			t.Errorf("%s: %v, %v", source, ok, err)
		}
	}
	if n := len(fieldIndex()); n != 45 {
		t.Errorf("an event has %d fields", n)
	}
}

func TestAMistakeFailsTheLoad(t *testing.T) {
	for source, want := range map[string]string{
		`event.comand == ""`:          "no field comand",
		`event.event_id == ""`:        "no field event_id",
		`event["a" + "b"] == ""`:      "only with a field's name",
		`size(event) > 0`:             "only with a field's name",
		`event.command`:               "not true or false",
		`event.command.matches("(")`:  "invalid matches argument",
		`event.command ==`:            "at 1:17",
		`event.url.lowerAscii() == 1`: "undeclared reference",
	} {
		if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestPartOfABodyIsAnErrorAndNeverANo(t *testing.T) {
	if _, err := compiled(t, `event.tool_result.contains("x")`).
		Match(SubjectOf(event.Event{ToolResultTruncated: true})); err == nil {
		t.Error("a cut result was read")
	}
}

func TestOnlyAStaticCommandMayBeBlockedByItsParts(t *testing.T) {
	p := compiled(t, `shell_commands.exists(c, c.name == "rm")`)
	for command, want := range map[string]bool{"rm -r x": true, "rm -r $X": false, "eval 'rm x'": false} {
		if subject := SubjectOf(event.Event{Command: command}); !p.MayMatch(subject) || p.MayBlock(subject) != want {
			t.Errorf("%s: want a match, and blocking %v", command, want)
		}
	}
}

func TestWhatAStoredCallLacksMayMatch(t *testing.T) {
	p := compiled(t, `event.source_agent == "codex" && event.tool_name == "Bash"`)
	if !p.MayMatch(Stored(event.Event{ToolName: "Bash"})) || p.MayMatch(Stored(event.Event{ToolName: "Read"})) {
		t.Error("an unknown agent must leave the rest of the condition to decide")
	}
}

func TestCanonicalPathIsLexical(t *testing.T) {
	for path, want := range map[string]string{
		"/a//b/./../c":                           "/a/c",
		"/../etc":                                "/etc",
		"/proc/self/root/proc/1/task/2/root/etc": "/etc",
		"~/a/../.ssh":                            "~/.ssh",
		"--out=/a/../b":                          "--out=/b",
		"a/../../b":                              "a/../../b",
		"/a/$X/../b":                             "/a/$X/../b",
		"..":                                     "..",
	} {
		if got := canonicalPath(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
