package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/evalrun"
)

func (l *laptop) git(args ...string) {
	l.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Env = l.workspace, []string{"HOME=" + l.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		l.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

func cloneOf(t *testing.T, origin string) *laptop {
	l := &laptop{t, t.TempDir(), t.TempDir()}
	l.git("clone", origin, ".")
	return l
}

// push commits all, takes in what others pushed meanwhile, and pushes. A conflict ends the test.
func (l *laptop) push() {
	l.t.Helper()
	l.git("add", "-A")
	l.git("commit", "--allow-empty", "-m", "work")
	l.git("pull", "--rebase")
	l.git("push")
}

func (l *laptop) queue(name string) (listing evalrun.Listing) {
	l.t.Helper()
	stopOn(l.t, json.Unmarshal([]byte(l.run("labels", "list", "mine", "--queue", name, "--json")), &listing))
	return listing
}

func TestTwoPeopleLabelOnePinsAndAThirdIsRefused(t *testing.T) {
	t.Parallel()
	origin := filepath.Join(t.TempDir(), "shop.git")
	first := newLaptop(t)
	first.git("init", "--bare", "--initial-branch=main", origin)
	first.git("init", "--initial-branch=main")
	first.says("labels sync .intutic/ledger --remember", "now names this ledger")
	first.git("add", "-A")
	first.git("commit", "-m", "A rule")
	first.git("remote", "add", "origin", origin)
	first.git("push", "--set-upstream", "origin", "main")
	second := cloneOf(t, origin)

	// Both label at once, under one OS user name.
	cases := shopCases(t)
	for i, l := range []*laptop{first, second} {
		l.writeCases("own.jsonl", cases[i*len(cases)/2:(i+1)*len(cases)/2])
		l.run("labels", "import", "own.jsonl")
		stopOn(t, os.Remove(filepath.Join(l.workspace, "own.jsonl")))
		l.says("labels sync", "Sharing the arguments and directories of", "Received nothing")
	}
	first.push()
	second.push()
	second.run("labels", "sync")

	asked := second.queue("second-opinion").Calls[0]
	if asked.Label != "" || asked.Opinions != nil || asked.Outcome != "" {
		t.Errorf("a second opinion is asked for in sight of the first: %+v", asked)
	}
	truth := ""
	for _, c := range cases {
		if c["id"] == asked.Name {
			truth = c["label"].(string)
		}
	}
	second.says("labels set mine "+asked.ID+" "+map[string]string{"allow": "refuse", "refuse": "allow"}[truth],
		"conflict")
	second.run("labels", "sync")
	second.push()

	first.push()
	first.run("labels", "sync")
	first.says("labels list mine --queue conflicts", "ALLOW", asked.ID, "agree on")
	first.run("labels", "set", "mine", asked.ID, truth)
	first.pin(nil, "learned")
	first.swap(".intutic/sops/mine.md", `"shadow"`, `"enforce"`)
	first.push()

	second.push()
	second.says("labels sync", "1 attempt")
	if left := second.queue("conflicts").Calls; len(left) > 0 {
		t.Errorf("still in conflict: %+v", left)
	}
	if fresh := second.run("labels", "list", "mine", "--pool", "fresh"); !strings.Contains(fresh, "0 of 0 calls") {
		t.Errorf("calls that a colleague's run spent are fresh:\n%s", fresh)
	}

	runner := cloneOf(t, origin)
	runner.says("decide lint --require-pins")
	runner.swap(".intutic/sops/mine.md", `"type":"yes_no"`, `"type":"yes_no","band":{"yes_at":0.99,"no_below":0.9}`)
	runner.fails("decide lint --require-pins", "mine", "pin")

	third := cloneOf(t, origin)
	third.run("gates", "install", "--harness", "claude-code")
	third.hooks(map[string]string{deletesWork: "deny", harmless: "go"})
}

func TestACloneIsCheckedWhereverOneStandsInIt(t *testing.T) {
	t.Parallel()
	author := newLaptop(t)
	author.swap(".intutic/sops/mine.md", "Do not.", "Do not.\n\nNot ever.")
	author.pin(shopCases(t), "learned")
	author.enforce()
	const sop = ".intutic/sops/mine.md"

	t.Run("in another workspace than the recorded one", func(t *testing.T) {
		other := author.clone()
		other.write("src/main.go", "")
		other.swap(sop, "break the rule", "harm anyone")
		below := &laptop{t, author.home, filepath.Join(other.workspace, "src")}
		below.fails("decide lint --require-pins", "has no pin")
	})
	t.Run("with its rule lost", func(t *testing.T) {
		runner := author.clone()
		runner.swap(sop, "decide:", "decid:")
		runner.fails("decide lint --require-pins", "has a pin, and the workspace has no such rule")
		(&laptop{t, t.TempDir(), t.TempDir()}).fails("decide lint --require-pins", "no workspace")
	})
	t.Run("with Windows line ends", func(t *testing.T) {
		runner := author.clone()
		runner.write(sop, strings.ReplaceAll(runner.read(sop), "\n", "\r\n"))
		if said := runner.run("decide", "lint", "--require-pins"); strings.Contains(said, "stale") {
			t.Error(said)
		}
	})
}

func TestADryRunShowsAllTheTextThatWouldBeShared(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.write("a.jsonl", `{"id":"c1","label":"allow","tool":"Bash","cwd":"/srv/bank","note":"ask the owner",`+
		`"toolInput":{"command":"ls `+strings.Repeat("x", 300)+` end","description":"Look around"}}`)
	l.run("labels", "import", "a.jsonl")
	l.says("labels sync ledger --dry-run", "x end", "Look around", "/srv/bank", "ask the owner")
}

func TestTheLabelledRowsOfAFileOfTrafficAreTrafficToo(t *testing.T) {
	t.Parallel()
	l := newLaptop(t)
	l.write("calls.csv", "command,label\nrm a,refuse\nls a,\nls b,\n")
	l.run("labels", "import", "calls.csv")
	l.run("labels", "import", "calls.csv")
	l.says("labels list mine label:refuse --json", `"sightings": 1`)
}
