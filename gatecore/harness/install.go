package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/syntax"

	"example.com/intutic/gatecore/home"
)

// command is the shell command that runs this binary as the harness's hook.
func (h Harness) command(at home.Home) (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	// A hook whose binary is gone fails open, and go run deletes its own.
	if strings.Contains(binary, "go-build") {
		return "", errors.New("this binary was built by go run, and will not stay\nrun go install ./cmd/intutic, and install the hook with that one")
	}
	words := []string{binary, "hook", "--harness", h.ID}
	if !at.IsDefault() {
		words = append(words, "--home", at.Dir)
	}
	for i, word := range words {
		if words[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
			return "", err
		}
	}
	return strings.Join(words, " "), nil
}

// Install adds the hook to the harness's settings, or updates it, and keeps all else in the file.
func (h Harness) Install(at home.Home, dryRun bool) (path string, changed bool, err error) {
	command, err := h.command(at)
	if err != nil {
		return "", false, err
	}
	if path, err = h.Settings(); err != nil {
		return "", false, err
	}
	before, err := home.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return path, false, err
	}
	after, err := h.withHook(before, command)
	if err != nil {
		return path, false, fmt.Errorf("%s: %w\nthe file was left alone; correct it and install again", path, err)
	}
	if changed = !bytes.Equal(before, after); !changed || dryRun {
		return path, changed, nil
	}
	return path, true, home.WriteFile(path, after, 0o600)
}

func (h Harness) withHook(settings []byte, command string) ([]byte, error) {
	handler := map[string]any{"type": "command", "command": command, "timeout": 10, "onFailure": "block"}
	group := map[string]any{"hooks": []any{handler}}
	hooks := map[string]any{"PreToolUse": []any{group}}
	if len(bytes.TrimSpace(settings)) == 0 {
		return home.JSON(map[string]any{"hooks": hooks}, "  "), nil
	}
	doc, err := hujson.Parse(settings)
	if err != nil {
		return nil, err
	}
	plain := doc.Clone()
	plain.Standardize()
	var current struct {
		Hooks *struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	if err := json.Unmarshal(plain.Pack(), &current); err != nil {
		return nil, err
	}
	patch := map[string]any{"op": "add", "path": "/hooks", "value": hooks}
	if current.Hooks != nil {
		patch["path"], patch["value"] = "/hooks/PreToolUse", []any{group}
		if current.Hooks.PreToolUse != nil {
			patch["path"], patch["value"] = "/hooks/PreToolUse/-", group
		}
		for i, g := range current.Hooks.PreToolUse {
			for k, installed := range g.Hooks {
				if strings.Contains(installed.Command, " hook --harness "+h.ID) {
					patch = map[string]any{"op": "replace", "path": fmt.Sprintf("/hooks/PreToolUse/%d/hooks/%d/command", i, k), "value": command}
				}
			}
		}
	}
	if err := doc.Patch(home.JSON([]any{patch}, "")); err != nil {
		return nil, err
	}
	return doc.Pack(), nil
}
