package call_test

import (
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

func TestCallsShareAShapeWhenOnlyTheirValuesDiffer(t *testing.T) {
	for want, commands := range map[string][]string{
		"git push --force": {"git push --force origin main", "X=1 git push fork fix-2 --force # again"},
		"git pull --force": {"git pull --force"},
		"rm -f -r":         {"rm -rf build", "rm -f -r dist", "rm -fr a; rm -rf b"},
		"cat; head -n":     {"cat a | head -n5", "head -n 7 b && cat c"},
		"deploy --env":     {"deploy web1 --env=prod", "deploy web2 --env staging"},
	} {
		for _, command := range commands {
			got := call.New("Bash", canon.Object{}.With("command", command), "").Shape()
			if got != want {
				t.Errorf("%s has the shape %q, want %q", command, got, want)
			}
		}
	}
}
