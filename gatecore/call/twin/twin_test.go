package twin

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

func bash(command string) call.Call {
	return call.New("Bash", canon.Object{}.With("command", command), "")
}

// groups holds commands that are twins within a row, and of nothing in another row.
var groups = [][]string{
	{"go test", " go\ttest 2>&1\n", "go test;", "go test ; # it's fine", "# first\ngo test", "go \\\n test",
		`"go" 'test'`, `g\o t"es"t`, `go $'test'`, "go test 2>&1;", "go test;;", "go test 2>&1 # x", "go test\n;",
		"go test; 2>&1"},
	{"gotest"}, {"go test &", "go test &;"}, {"! go test"}, {"go test ''", `go test ""`}, {"go test#x"},
	{"go; test", "go\ntest", "go # one\n\ntest;"}, {"go && test", "go&&\n  test 2>&1"}, {"go || test"},
	{"go test | tail", "go test|tail"}, {"go test 2>&1 | tail"}, {"go test 2 >&1"}, {"go test '2>&1'"},
	{"time make", "time make 2>&1"}, {"'time' make"},
	{"rm a b"}, {`rm "a b"`, `rm 'a b'`, `rm a\ b`, `rm a" "b`}, {`rm "a  b"`},
	{"echo $X"}, {`echo "$X"`}, {`echo '$X'`, `echo \$X`, `echo "\$X"`},
	{`echo "$Xa"`}, {`echo "$X"a`, `echo "$X""a"`, `echo "${X}a"`}, {`echo $Xa`}, {`echo $X"a"`, `echo ${X}a`},
	{`cat "$D"/a`, `cat "$D/a"`},
	{"rm *.go", `rm *".go"`}, {`rm "*.go"`, `rm \*.go`}, {"rm ?"}, {"rm '?'"},
	{"rm [a-c]"}, {"rm '[a-c]'"}, {`rm [a"-"c]`}, {"rm {a,b}"}, {"rm '{a,b}'", `rm {a","b}`},
	{"rm {a,b,c}"}, {`rm {a,b","c}`},
	{"rm ~/a", `rm ~/"a"`}, {`rm "~/a"`, `rm \~/a`}, {`rm ~"/a"`}, {"P=~/a"}, {"P='~/a'"},
	{"git show HEAD~1^ stash@{0}", `git show "HEAD~1^" 'stash@{0}'`},
	{"echo a; rm b"}, {"echo a ';' rm b", `echo a \; rm b`}, {`echo "a; rm b"`},
	{"echo a", "echo a #b"}, {"echo a '#b'"}, {`echo "a #b"`},
	{"echo a > b", "echo a>'b'", ">b echo a"}, {"echo a '>' b"}, {"echo a >> b"}, {"echo a 2> b"}, {"echo a 2 > b"},
	{"A=b make", `A="b" make`}, {`"A=b" make`}, {"A= make", `A="" make`}, {"export A=b", "export A='b';"},
	{"echo $(ls a)", "echo `ls a`", "echo $( ls 'a'; )"}, {`echo "$(ls a)"`}, {"echo '$(ls a)'"},
	{`find . -exec rm {} \;`, `find . -exec rm '{}' ';' ;`},
	{`echo 'it'\''s'`, `echo "it's"`}, {`echo 'a\nb'`, `echo "a\nb"`, `echo a\\nb`}, {`echo $'a\nb'`},
	{"for f in a b; do rm $f; done", "for f in 'a' b\ndo # each\n  rm $f\ndone;"},
	{"if a; then b; else c; fi", "if a\nthen\n b\nelse\n c\nfi"}, {"if a; then b; c; fi"},
	{"while a; do b; done"}, {"until a; do b; done"}, {"(a; b)", "( a\nb; )"}, {"{ a; b; }", "{\na\nb\n}"},
	{"case $a in b) c;; esac", "case $a in\n 'b') c # d\nesac"}, {"f() { a; }", "f()\n{\n a\n}"},
	{"[[ a == b* ]]", "[[  a ==  b* ]];"}, {`[[ a == "b*" ]]`},
	{"sh <<E\nls\nE", "# run\nsh <<'EOF'\nls\nEOF\n", "sh <<E\nls\nE;", "sh <<E\nls\nE # done"},
	{"sh <<E\nls # a\nE"}, {"sh <<E\n$X\nE"}, {"sh <<'E'\n$X\nE", "sh <<E\n\\$X\nE"},
	{"echo (a", "echo  (a;", "echo (a # b"}, {"echo (b"},
	{"login --token abc123xyz", "login --token [REDACTED]", `login "--token" 'other456'`, `login --token "[REDACTED]"`},
	{"login --token $T"}, {"psql postgres://a:pw1@one/db"}, {"psql postgres://a:pw1@two/db"},
}

func TestShellCallsAreTwinsWhenTheyRunTheSameProgramText(t *testing.T) {
	owner := map[Key]string{}
	for _, group := range groups {
		key := Of(bash(group[0]))
		if other, taken := owner[key]; taken {
			t.Errorf("%q and %q are twins", other, group[0])
		}
		owner[key] = group[0]
		for _, command := range group[1:] {
			if Of(bash(command)) != key {
				t.Errorf("%q reads as %q, and not as %q", command, programText("", command), programText("", group[0]))
			}
		}
	}
}

func TestOnlyAShellsCommandStandsForTheWholeCall(t *testing.T) {
	for _, c := range []struct {
		tool, one, other string
		twins            bool
	}{
		{"Bash", `{"command":"ls"}`, `{"command":"ls","description":"List"}`, true},
		{"exec_command", `{"cmd":"ls"}`, `{"cmd":"ls;"}`, true},
		{"local_shell", `{"command":["rm","a b"]}`, `{"command":"rm 'a b'"}`, true},
		{"PowerShell", `{"command":"del C:\\a"}`, `{"command":"del 'C:\\a';"}`, true},
		{"PowerShell", `{"command":"del C:\\a"}`, `{"command":"del C:a"}`, false},
		{"mcp__ssh__exec", `{"command":"reboot","host":"a"}`, `{"command":"reboot","host":"b"}`, false},
		{"mcp__ssh__exec", `{"command":"reboot"}`, `{"command":"reboot;"}`, false},
		{"mcp__ssh__exec", `{"command":"reboot"}`, `{"command":"reboot"}`, true},
	} {
		one := call.Call{Tool: c.tool, Input: c.one, Cwd: "/a"}
		other := call.Call{Tool: c.tool, Input: c.other, Cwd: "/b"}
		if Of(one) == Of(other) != c.twins || Hash(one) == Hash(other) {
			t.Errorf("%+v: wrong, or the hashes are the same", c)
		}
	}
	ls := bash("ls")
	elsewhere, done := call.Call{Tool: "Shell", Input: ls.Input}, ls.In(call.Situation{Phase: call.Result})
	if Of(ls) == Of(elsewhere) || Of(ls) == Of(done) {
		t.Error("the tool or the situation does not count")
	}
}

// WithSecrets writes secrets in many ways, whether or not the detector finds them.
var WithSecrets = []string{
	`curl -H "Authorization: Bearer abcd1234efgh5678" https://api.example.com`,
	`curl -u admin:hunter2hunter2 https://example.com/?token=abcd1234`,
	`curl -H 'Cookie: session=abcd1234efgh5678' https://example.com`,
	`PGPASSWORD='two words' psql -h db`,
	`export DB_PASS=hunter2hunter2; make`,
	`mysql -uroot -phunter2hunter2 shop`,
	`sshpass -p hunter2hunter2 ssh db`,
	`redis-cli -a hunter2hunter2 ping`,
	`docker login -u ci -p hunter2hunter2`,
	`git clone https://ci:hunter2hunter2@example.com/shop.git`,
	`git config user.email someone@example.com`,
	"cat > .env <<EOF\nAPI_KEY=abcd1234efgh5678\nEOF",
}

func TestAPlainlyWrittenCommandKeepsItsFirstKey(t *testing.T) {
	for _, command := range []string{
		"go test ./... 2>&1", "ls -la ~/src/*.go 2>/dev/null | head -5", `cd web && git commit -m "Fix it"; ls`,
		"A=b make > out.txt 2>&1", `awk '{print $1}' < in`, `for f in *; do echo "$f"; done`, "kill $(cat pid)",
	} {
		if Of(bash(command)) != First(bash(command)) {
			t.Errorf("%q reads as %q", command, programText("", command))
		}
	}
}

// These values were computed apart from this code, with Python's hashlib.
func TestHashesAndFirstKeysNeverChange(t *testing.T) {
	one := call.Call{Tool: "Bash", Input: `{"command":"go test"}`, Cwd: "/a"}
	got := fmt.Sprintf("%x %s %v", Hash(one), First(one), First(one).HeldBack())
	if want := "6d4299676ecffe61c3792c6ed9cba4ed b3e1f90c0936f264 false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestKeysChangeOnlyWithAMigration(t *testing.T) {
	var keys strings.Builder
	for _, group := range append(groups, WithSecrets) {
		for _, command := range group {
			keys.WriteString(Of(bash(command)).String())
		}
	}
	if got := canon.SHA256(keys.String())[:16]; got != "b87dc26c2bd95a16" {
		t.Errorf("the keys now sum to %s\nif the old ones were released, follow keysChanged in package store", got)
	}
}

func TestSkippingTheParserChangesNoKey(t *testing.T) {
	words := []string{"a", "2", "A=b", "", "|", "&&", ">", "2>&1", "2>/dev/null", "/dev/null", "time", "export", "if"}
	rapid.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 7).Draw(t, "words"), " ")
		if quick, parsed := respell(script), respellParsed(script); quick != parsed {
			t.Fatalf("%q reads as %q, but as %q when it is parsed", script, quick, parsed)
		}
	})
}

func FuzzRespell(f *testing.F) {
	for _, group := range groups {
		f.Add(group[len(group)-1])
	}
	f.Fuzz(func(t *testing.T, script string) {
		text := respell(script)
		if parsed := respellParsed(script); text != parsed {
			t.Errorf("%q reads as %q, but as %q when it is parsed", script, text, parsed)
		}
	})
}

func BenchmarkOf(b *testing.B) {
	for name, command := range map[string]string{
		"plain":  "git log --oneline -- services/orders | head -20",
		"parsed": `grep -rn 'func main' src/ 2>/dev/null | sed -n "1,20p"`,
	} {
		c := bash(command)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Of(c)
			}
		})
	}
}
