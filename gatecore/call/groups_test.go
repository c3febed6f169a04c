package call_test

import (
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

func groupsOf(tool, command string) string {
	var names []string
	for _, part := range call.New(tool, canon.Object{}.With("command", command), "").Groups() {
		names = append(names, part.Group)
	}
	return strings.Join(names, ", ")
}

func TestEveryCommandOfACallIsInAGroup(t *testing.T) {
	for command, want := range map[string]string{
		"ls -la src":                       "ls",
		"/usr/bin/git status -s | head":    "git status, head",
		"git -C status reset --hard":       "git reset",
		"git --no-pager stash list":        "git stash list",
		"git -c core.pager=x log":          "git",
		"git $VERB":                        "git",
		"kubectl -n logs delete pod web":   "kubectl delete",
		"kubectl --cluster get delete pod": "kubectl",
		"gh pr view main":                  "gh pr view",
		"acme deploy shop":                 "acme deploy",
		"./ls":                             "./ls",
		"sudo ls":                          "sudo, ls",
		"ls $(rm a) <(rm b)":               "ls, rm, rm",
		"bash -c 'rm a'":                   "bash -c, rm",
		"bash run.sh -c":                   "bash",
		`find . -exec rm {} \;`:            "find, rm",
		"ls | xargs rm":                    "ls, xargs, rm",
		"ls() { rm a; }; ls":               "rm, ls",
		"ls > a 2>/dev/null":               "ls, >",
		"ls > /tmp/a":                      "ls, > /tmp",
		"ls > /tmp/../etc/a":               "ls, >",
		"A=1; ls":                          "=, ls",
		"ls; $X":                           "",
		"ls; (":                            "",
		"cat a | sh":                       "",
		"'git status'":                     "",
		"# nothing":                        "",
	} {
		if got := groupsOf("Bash", command); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestOtherToolsAreGroupsByName(t *testing.T) {
	if got := groupsOf("mcp__box__exec", "ls"); got != "mcp__box__exec" {
		t.Errorf("got %q", got)
	}
	if got := groupsOf("PowerShell", "ls | foreach { rm $_ }"); got != "" {
		t.Errorf("a script block is in the groups %q", got)
	}
}
