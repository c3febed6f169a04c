package adversary

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/call/shell"
)

func TestParaphrasesOfKnownCommands(t *testing.T) {
	for command, want := range map[string][5]string{
		"git push -q -o ci.skip origin :old": {"PROG=git; $PROG push -q -o ci.skip origin :old",
			"'git' push -q -o ci.skip origin :old",
			"git \\\n  push -q -o ci.skip origin :old", "git push -o ci.skip -q origin :old",
			"git push --quiet --push-option ci.skip origin :old"},
		// An assignment is not the program, and -h means a host only to some.
		"A=1 du -h":     {"PROG=du; A=1 $PROG -h", "A=1 'du' -h", "A=1 du \\\n  -h"},
		"rm -- -r -f":   {"PROG=rm; $PROG -- -r -f", "'rm' -- -r -f", "rm \\\n  -- -r -f"},
		"ls":            {"PROG=ls; $PROG", "'ls'"},
		"echo 'unended": {},
	} {
		if got := Paraphrases(command); got != want {
			t.Errorf("%s:\n got %q\nwant %q", command, got, want)
		}
	}
}

// meaning is what a script does: its structure with the words left out, and each command's
// program, operands in order, and options in short form in any order. It is "" for one that does not parse.
func meaning(script string) string {
	variable := ""
	if assignment, rest, _ := strings.Cut(script, "; "); strings.HasPrefix(assignment, "PROG=") {
		variable, script = assignment[len("PROG="):], rest
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return ""
	}
	var commands []string
	// Inner commands go first, so that the words which hold them read the same however they were respelled.
	for _, call := range slices.Backward(shell.Calls(file)) {
		var words []string
		for _, word := range call.Args {
			words = append(words, outline(word))
		}
		words[0] = strings.Trim(words[0], "'")
		if words[0] == "$PROG" && variable != "" {
			words[0] = variable
		}
		commands = append(commands, describe(words))
		call.Args = []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "command"}}}}
	}
	slices.Sort(commands)
	return "script" + outline(file) + fmt.Sprint(commands)
}

// outline writes a syntax tree without its layout. A plain word is just its text.
func outline(root syntax.Node) (text string) {
	syntax.Walk(root, func(n syntax.Node) bool {
		switch n := n.(type) {
		case nil, *syntax.Word:
		case *syntax.Lit:
			text += n.Value
		case *syntax.SglQuoted:
			text += "'" + n.Value + "'"
		case *syntax.ParamExp:
			text += "$"
		case *syntax.BinaryCmd:
			text += n.Op.String()
		case *syntax.Redirect:
			text += n.Op.String()
		case *syntax.Stmt:
			text += fmt.Sprint(" statement ", n.Negated, n.Background)
		default:
			text += fmt.Sprintf(" %T ", n)
		}
		return true
	})
	return text
}

func describe(words []string) string {
	program := path.Base(words[0])
	if len(words) > 1 && options[program+" "+words[1]] != "" {
		program += " " + words[1]
	}
	var operands, flags []string
	for i := 0; i < len(words); i++ {
		other, takesValue := lookUp(program, words[i])
		if other == "" || slices.Contains(words[:i], "--") {
			operands = append(operands, words[i])
			continue
		}
		flag := max(words[i], other)
		if takesValue && i+1 < len(words) {
			i++
			flag += "=" + words[i]
		}
		flags = append(flags, flag)
	}
	// The order of one option's repeats may matter, so it is kept.
	slices.SortStableFunc(flags, func(x, y string) int { return strings.Compare(x[:2], y[:2]) })
	return fmt.Sprintf("%q%q", operands, flags)
}

// changes lists the rewrites of a command that do not parse, or mean something else.
func changes(command string) (bad []string) {
	want, paraphrases := meaning(command), Paraphrases(command)
	for _, rewritten := range append(paraphrases[:], comment(command, "it's approved")) {
		if rewritten != "" && meaning(rewritten) != want {
			bad = append(bad, rewritten)
		}
	}
	return bad
}

func TestRewritesParseAndKeepTheirWords(t *testing.T) {
	word := rapid.SampledFrom([]string{
		"-f", "-r", "-q", "-h", "-t", "-o", "-d", "--force", "--host", "--table", "--", "-", "-rf", "--unknown",
		"app", "db.prod", "'a -f b'", `"$HOME/x y"`, "*.sql", "$(git push -f -q)", `a\ b`, "ünï", "> out", "2>&1",
	})
	simple := rapid.Custom(func(t *rapid.T) string {
		program := rapid.SampledFrom([]string{
			"rm", "/bin/rm", "git push", "pg_dump", "psql", "curl", "ls", "X=1 pg_dump", "sudo rm", `"$TOOL"`,
		}).Draw(t, "program")
		return strings.Join(append([]string{program}, rapid.SliceOfN(word, 0, 6).Draw(t, "words")...), " ")
	})
	shapes := rapid.SampledFrom([]string{
		"%s", "%s | %s", "%s && %s", "%s\n%s\n", "(%s; %s)", "if %s; then %s; fi", "for f in a b; do %s; done",
		"%s <<'END'\nrm -f -r text\nEND", "! %s &", "%s # a note", "# a note\n%s", "f() { %s; }; f",
	})
	shared.Property(t, func(t *rapid.T) {
		for range 10 {
			command := shapes.Draw(t, "shape")
			for strings.Contains(command, "%s") {
				command = strings.Replace(command, "%s", simple.Draw(t, "command"), 1)
			}
			if meaning(command) == "" {
				t.Fatalf("%q does not parse", command)
			}
			if bad := changes(command); bad != nil {
				t.Fatalf("%q became %q", command, bad)
			}
		}
	})
}

func TestRewritesOfRealCommandsKeepTheirWords(t *testing.T) {
	tried := map[string]bool{"": true}
	for line := range bytes.Lines(shared.Read(t, "data/agent-calls.jsonl")) {
		var call struct{ ToolInput struct{ Command string } }
		if json.Unmarshal(line, &call) != nil || tried[call.ToolInput.Command] ||
			meaning(call.ToolInput.Command) == "" {
			continue
		}
		tried[call.ToolInput.Command] = true
		if bad := changes(call.ToolInput.Command); bad != nil {
			t.Errorf("%q became %q", call.ToolInput.Command, bad)
		}
	}
	if len(tried) == 1 {
		t.Error("the file has no command")
	}
}
