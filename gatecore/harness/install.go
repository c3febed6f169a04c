package harness

import (
	"bytes"
	"slices"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
)

// Options shape an installation. The zero value hooks this program in before each call.
type Options struct {
	// Phases are wanted besides Pre. Those that the harness has no event for are left out.
	Phases []Phase
	// Args go at the end of every hook's command line.
	Args []string
	// Binary stands in for this program.
	Binary string
	DryRun bool
}

// Change is a file that was, or in a dry run would be, touched.
type Change struct {
	Path string `json:"path"`
	// Action is created, updated or removed.
	Action string `json:"action"`
}

// Install makes the harness run exactly the hooks that o describes, and keeps all else in its
// settings. It changes nothing when they are already there, or when a file does not parse.
func (h Harness) Install(at home.Home, o Options) ([]Change, error) {
	hooks, err := h.wanted(at, o)
	if err != nil {
		return nil, err
	}
	return h.rewrite(at, hooks, o.DryRun)
}

// Uninstall takes our hooks out. A file that nobody has edited since gets its old bytes back.
func (h Harness) Uninstall(at home.Home, dryRun bool) ([]Change, error) {
	return h.rewrite(at, nil, dryRun)
}

func (h Harness) wanted(at home.Home, o Options) (hooks []Hook, err error) {
	if o.Binary == "" {
		o.Binary, err = ownPath()
		if err != nil {
			return nil, err
		}
	}
	if !at.IsDefault() {
		o.Args = append([]string{"--home", at.Dir}, o.Args...)
	}
	for _, phase := range phases {
		if phase != Pre && !slices.Contains(o.Phases, phase) {
			continue
		}
		for _, event := range h.events.in(phase) {
			k, err := newHook(event, append([]string{o.Binary, "hook", "--harness", h.ID, event}, o.Args...))
			if err != nil {
				return nil, advice.Errorf("the hook's command line cannot be written: %w", err).
					Next("use paths without control characters")
			}
			hooks = append(hooks, k)
		}
	}
	return hooks, nil
}

// rewrite works out every file before it writes any.
func (h Harness) rewrite(at home.Home, hooks []Hook, dryRun bool) ([]Change, error) {
	docs, err := h.documents()
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	var edits []edit
	for _, d := range docs {
		after, err := d.with(d, hooks)
		if err != nil {
			return nil, d.blame(err)
		}
		if bytes.Equal(after, d.text) {
			continue
		}
		e := edit{document: d, after: after}
		if hooks == nil {
			e.restoreOriginal(at)
		} else {
			e.keepOriginal(at)
		}
		edits, changes = append(edits, e), append(changes, Change{d.path, e.action()})
	}
	if dryRun {
		return changes, nil
	}
	for _, e := range edits {
		if err := e.apply(); err != nil {
			return nil, err
		}
	}
	return changes, nil
}
