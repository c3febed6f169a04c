package harness

import (
	"embed"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/gate"
)

//go:embed shims/*.js shims/*.cjs shims/manifests
var shims embed.FS

// shim is a file that is installed as it stands, under a name of our own.
type shim string

func (shim) hooks(document) ([]Hook, error) { return nil, nil }

func (s shim) with(_ document, hooks []Hook) ([]byte, error) {
	if hooks == nil {
		return nil, nil
	}
	return shims.ReadFile("shims/" + string(s))
}

// shimHooks tells a shim what to run on each event, so that no path is ever written into code.
type shimHooks struct{}

func (shimHooks) hooks(d document) (hooks []Hook, err error) {
	if d.text == nil {
		return nil, nil
	}
	var commands map[string][]string
	if err := json.Unmarshal(d.text, &commands); err != nil {
		return nil, err
	}
	for _, event := range slices.Sorted(maps.Keys(commands)) {
		if k, err := newHook(event, commands[event]); err == nil && len(k.Args) > 0 {
			hooks = append(hooks, k)
		}
	}
	return hooks, nil
}

func (shimHooks) with(_ document, hooks []Hook) ([]byte, error) {
	if hooks == nil {
		return nil, nil
	}
	commands := map[string][]string{}
	for _, k := range hooks {
		commands[k.Event] = k.Args
	}
	return home.JSON(commands, "  "), nil
}

// script is the executable file that Cline runs on the event of the same name.
type script string

const (
	scriptHead = "#!/bin/sh\n# Written by intutic gates install, and removed by intutic gates uninstall.\n"
	orElse     = " ||\n"
)

func (s script) hooks(d document) ([]Hook, error) {
	body, ours := strings.CutPrefix(string(d.text), scriptHead)
	command, _, _ := strings.Cut(body, orElse)
	if k, known := d.recognise(string(s), strings.TrimSpace(command)); ours && known {
		return []Hook{k}, nil
	}
	return nil, nil
}

func (s script) with(d document, hooks []Hook) ([]byte, error) {
	i := slices.IndexFunc(hooks, func(k Hook) bool { return k.Event == string(s) })
	foreign := d.text != nil && !strings.HasPrefix(string(d.text), scriptHead)
	switch {
	case foreign && i >= 0:
		return nil, errors.New("it is someone else's hook, and Cline runs one to an event; move it, or have it run " +
			hooks[i].Command)
	case foreign:
		return d.text, nil
	case i < 0:
		return nil, nil
	case hooks[i].Phase != Pre:
		return []byte(scriptHead + hooks[i].Command + "\n"), nil
	}
	// Cline ignores exit codes, so a crash or a missing binary would run the call.
	refusal := d.Answer(gate.Unavailable("the hook did not run; see intutic doctor"))
	return []byte(scriptHead + hooks[i].Command + orElse + "  echo '" + strings.TrimSpace(refusal.Stdout) + "'\n"), nil
}
