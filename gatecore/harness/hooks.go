package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"example.com/intutic/gatecore/base/advice"
)

// Hook is one command that a harness runs on one event.
type Hook struct {
	Event string `json:"event"`
	Phase Phase  `json:"phase"`
	// Args is the program and its arguments; Command is the same as a line for a shell.
	Args    []string `json:"args"`
	Command string   `json:"command"`
}

func newHook(event string, args []string) (k Hook, err error) {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i], err = syntax.Quote(arg, syntax.LangPOSIX)
		if err != nil {
			return k, err
		}
	}
	return Hook{event, PhaseOf(event), args, strings.Join(words, " ")}, nil
}

// flag is the value of one of the hook's flags, or "".
func (k Hook) flag(name string) string {
	for i, arg := range k.Args {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		}
		if arg == name && i+1 < len(k.Args) {
			return k.Args[i+1]
		}
	}
	return ""
}

// recognise reads a command found in the harness's settings. ours is false for any other
// program's, though it may also be spelt `hook --agent ID`.
func (h Harness) recognise(event, command string) (k Hook, ours bool) {
	args, err := shell.Fields(command, nil)
	if err != nil || len(args) < 3 || args[1] != "hook" {
		return k, false
	}
	k = Hook{event, PhaseOf(event), args, command}
	if strings.HasPrefix(filepath.Base(args[0]), "intutic") {
		return k, h.answersTo(k.flag("--harness")) || h.answersTo(k.flag("--agent"))
	}
	return k, len(args) > 4 && slices.Equal(args[2:5], []string{"--harness", h.ID, event}) // a renamed binary
}

// ownPath is how a harness will find this program.
func ownPath() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	// A hook whose binary is gone fails open, and go run deletes its own.
	if strings.Contains(binary, "go-build") {
		return "", advice.Errorf("this binary was built by go run, and will not stay").
			Next("run go install ./cmd/intutic, and install the hook with that one")
	}
	// A package manager's link outlives an upgrade; the versioned file behind it does not.
	if link, err := exec.LookPath(filepath.Base(binary)); err == nil {
		if target, _ := filepath.EvalSymlinks(link); target == binary {
			return link, nil
		}
	}
	return binary, nil
}
