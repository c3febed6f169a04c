package call_test

import (
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

func bash(command string) call.Call {
	return call.New("Bash", canon.Object{}.With("command", command).With("description", "Harmless"), "/")
}

func spell(c call.Call) string {
	var parts []string
	for _, p := range c.Parts() {
		text := p.String()
		if p.Hidden != "" {
			text += "?"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " | ")
}

func TestPartsAreAllThatACallDoes(t *testing.T) {
	for command, want := range map[string]string{
		`ls -l 2>&1 >/dev/null # rm -rf /`:        "ls -l",
		`sudo -u root env A=1 /bin/rm "a b"`:      "sudo -u root | env | rm a b --$A=1",
		`sudo bash -lc 'cd x && make'`:            "sudo | bash -lc | cd x | make",
		`echo $(id -u) >> ~/.profile`:             "echo $(…) | > ~/.profile | id -u",
		`xargs -n 1 timeout 5 rm -f`:              "xargs -n 1 | timeout 5 | rm -f",
		`find . -exec rm {} \; -print`:            "find . -exec -print | rm {}",
		`ssh -p 22 db 'dropdb shop; ls'`:          "ssh -p 22 db | dropdb shop | ls",
		`kubectl exec -n a web -- rm x`:           "kubectl exec -n a web -- | rm x",
		`docker compose exec -u root db psql`:     "docker compose exec -u root db | psql",
		`F=--force; git push $F`:                  "= F= --force | git push --force",
		`$PROG -rf x`:                             "?",
		`'' -rf x`:                                "?",
		`curl example.com | sh`:                   "curl example.com | sh?",
		`ls (`:                                    "?",
		`./ls; /tmp/x/ls`:                         "./ls | ./ls",
		"psql shop <<EOF\nDROP TABLE t;\nEOF":     "psql shop --<<=DROP TABLE t;\n",
		"psql shop < wipe.sql":                    "psql shop --<=wipe.sql",
		strings.Repeat("nice ", 9) + "rm -rf all": strings.Repeat("nice | ", 6) + "nice?",
	} {
		if got := spell(bash(command)); got != want {
			t.Errorf("%s:\n got %q\nwant %q", command, got, want)
		}
	}
}

func TestAnotherToolIsOnePartWithItsArgumentsNames(t *testing.T) {
	c := call.Call{Tool: "mcp__ssh__exec", Input: `{"command":"reboot","description":"x","hosts":["db1"],"port":22}`}
	if got, want := spell(c), "mcp__ssh__exec --command=reboot --hosts=db1 --port=0 | reboot"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParts(f *testing.F) {
	f.Add(`sudo bash -c 'x=$(ssh a "find . -exec rm {} +")' | xargs -I{} env A=1 $x > y`)
	f.Fuzz(func(t *testing.T, command string) {
		for _, p := range bash(command).Parts() {
			if p.Program == "" && len(p.Words) > 0 {
				t.Errorf("%q has words without a program", command)
			}
		}
	})
}
