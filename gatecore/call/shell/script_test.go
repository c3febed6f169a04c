package shell

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func analyze(t *testing.T, source string) Script {
	t.Helper()
	s, err := Analyze(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return s
}

func argvs(s Script) string {
	var all []string
	for _, c := range s.Commands {
		all = append(all, strings.Join(c.Argv(), "·"))
	}
	return strings.Join(all, " / ")
}

func TestEveryCommandIsFoundWithTheArgvThatItWouldGet(t *testing.T) {
	for source, want := range map[string]string{
		`git commit -m "a \"b\" \c" && ls 'x y'`:        `git·commit·-m·a "b" \c / ls·x y`,
		"r\\m -r\\\nf a\\ b $'\\x41\\n'":                "rm·-rf·a b·A\n",
		`sudo -u app env -i A=1 nohup /bin/rm x`:        `/bin/rm·x`,
		`command -v rm; env; sudo -l`:                   `command·-v·rm / env / sudo·-l`,
		`bash -o pipefail -lc 'a | b' name`:             `bash·-o·pipefail·-lc·a | b·name / a / b`,
		`eval rm "-r x"`:                                `eval·rm·-r x / rm·-r·x`,
		"sh <<'E'\nrm \\$x\nE":                          `sh / rm·$x`,
		"cat <<E\nrm x\nE":                              `cat`,
		"echo \"$(id -u)\" `pwd` <(ls)":                 "echo·$(id -u)·`pwd`·<(ls) / id·-u / pwd / ls",
		`if a; then for f in $(b); do c "$f"; done; fi`: `a / b / c·$f`,
		`export A=$(a); time b # c`:                     `export·A=$(a) / a / b`,
		`bash script.sh -c x`:                           `bash·script.sh·-c·x`,
	} {
		if got := argvs(analyze(t, source)); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestACommandKeepsItsWrappersAssignmentsAndPlace(t *testing.T) {
	s := analyze(t, `A=1 sudo -u app env B=2 C:/bin/PSQL.exe "$(id)" | sh -c 'tee f'; ls`)
	psql, id, tee, ls := s.Commands[0], s.Commands[1], s.Commands[3], s.Commands[4]
	wrappers := []Wrapper{{"sudo", []string{"sudo", "-u", "app"}}, {"env", []string{"env", "B=2"}}}
	if psql.Name != "psql" || !reflect.DeepEqual(psql.Wrappers, wrappers) || len(psql.Assignments) != 2 ||
		psql.Assignments[1].Value.Value != "2" {
		t.Errorf("psql is %+v", psql)
	}
	if arg := psql.Args[1]; !arg.Expands || arg.Quote != "double" ||
		!reflect.DeepEqual(arg.Subcommands, []int{id.Statement}) || id.Parent != psql.Statement {
		t.Errorf("the substitution is %+v, its command %+v", arg, id)
	}
	if psql.Pipeline == 0 || s.Commands[2].Pipeline != psql.Pipeline || id.Pipeline != 0 || ls.Pipeline != 0 {
		t.Errorf("pipelines: %+v", s.Commands)
	}
	if tee.Parent != 3 || tee.Wrappers[0].Name != "sh" {
		t.Errorf("tee is %+v", tee)
	}
}

func TestRedirectionsReachTheCommandsOfABlock(t *testing.T) {
	var got []string
	for _, r := range analyze(t, "{ a <in 2>&1 3>&- &>>all >&both <<<word; } 2>|out").Commands[0].Redirects {
		got = append(got, fmt.Sprint(r.FD, " ", r.Op, " ", r.Target.Value))
	}
	want := []string{
		"2 write out", "0 read in", "2 duplicate 1", "3 close -", "-1 append all", "-1 write both", "0 here_doc word",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyAScriptThatHidesNothingIsStatic(t *testing.T) {
	for source, want := range map[string]bool{
		`a 'b $c' | d > e`:        true,
		`a $b`:                    false,
		`sh -c a`:                 false,
		"a <<E\nb\nE":             false,
		`f() { a; }`:              false,
		`for x in $y; do a; done`: false,
	} {
		if got := analyze(t, source).Static; got != want {
			t.Errorf("%s: static is %t", source, got)
		}
	}
	if bomb := analyze(t, `:(){ :|:& };:`).Commands; !bomb[0].Recursive || bomb[2].Recursive || !bomb[2].FunctionCall {
		t.Errorf("the fork bomb reads as %+v", bomb)
	}
}

func TestWhatCannotBeReadIsNeverPassedOffAsComplete(t *testing.T) {
	if s, err := Analyze(`echo "open`); err == nil || !s.Partial {
		t.Errorf("an open quote gave %+v, %v", s, err)
	}
	if _, err := Analyze(strings.Repeat("a", MaxBytes+1)); !errors.Is(err, ErrTooLong) {
		t.Errorf("a long script gave %v", err)
	}
	for _, source := range []string{
		`sh -c 'echo "open'`,
		strings.Repeat("a $(", 50) + "b" + strings.Repeat(")", 50),
		strings.Repeat("eval ", 50) + "b",
	} {
		if !analyze(t, source).Partial {
			t.Errorf("%.30s is not marked partial", source)
		}
	}
}

func TestAnArgvIsNotReadAsShellUnlessItStartsOne(t *testing.T) {
	if got := argvs(AnalyzeArgv([]string{"echo", "a; b"})) + " // " +
		argvs(AnalyzeArgv([]string{"bash", "-lc", "a; b"})); got != "echo·a; b // bash·-lc·a; b / a / b" {
		t.Error(got)
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, seed := range []string{
		"a | b > c", "sh -c 'x $(y)'", "cat <<E\n$a\nE", "f() { f; }", "declare -a x=(`y`)", "sudo -u", "<<E\nE",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		s, _ := Analyze(source)
		for i, c := range s.Commands {
			if c.Statement != i+1 || c.Parent >= c.Statement {
				t.Fatalf("command %d is numbered %d under %d", i, c.Statement, c.Parent)
			}
		}
	})
}

func TestACommandPastTheLimitsIsPartialAndNeverACrash(t *testing.T) {
	for _, unit := range []string{"(", "$(", "{ ", "${a:-", "if ", "a|", "a&&", "a;", ">a "} {
		script, _ := Analyze(strings.Repeat(unit, MaxBytes/len(unit)-1) + "a")
		if !script.Partial || script.Static || len(script.Commands) > 4096 {
			t.Errorf("%q: %d commands, partial %v", unit, len(script.Commands), script.Partial)
		}
	}
	if script, err := Analyze(strings.Repeat("make all && ", 500) + "a"); err != nil || script.Partial ||
		len(script.Commands) != 501 {
		t.Errorf("a long chain: %d commands, %v", len(script.Commands), err)
	}
}
