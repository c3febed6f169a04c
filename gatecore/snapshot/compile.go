package snapshot

import (
	"cmp"
	"fmt"
	"time"

	"example.com/intutic/gatecore/canon"
	"example.com/intutic/gatecore/home"
	"example.com/intutic/gatecore/pin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/sop"
)

// Stamp decides how a readable rule goes into the snapshot.
func Stamp(h home.Home, e sop.Entry) Record {
	r := Record{Rule: e.Rule, Rollout: rule.Shadow, StampedBy: byRule, Pins: pin.List(h, e.Rule.Hash)}
	switch {
	case e.Rule.Rollout != rule.Enforce:
	case h.Disabled():
		r.StampedBy = WhyDisabled
	case e.File.Shadow:
		r.StampedBy = WhySOPShadow
	case h.Silent():
		r.StampedBy = WhySilentLog
	case len(r.Pins) == 0:
		r.StampedBy = WhyNoPins
	default:
		r.Rollout = rule.Enforce
	}
	return r
}

// Compile turns a workspace into policy. A line that does not read is never dropped: it
// becomes a refusal of the tools that it names.
func Compile(h home.Home, w *sop.Workspace) Policy {
	p := Policy{Root: w.Root}
	for _, f := range w.Files {
		for i, e := range f.Entries {
			if e.Problem != nil {
				name := cmp.Or(e.Problem.ID, fmt.Sprintf("on decide line %d", i+1))
				reason := fmt.Sprintf("Decide rule %s (%s) does not read, so the calls it covers are refused: %s", name, f.SOPTitle, e.Problem.Message)
				p.Lines = append(p.Lines, toolLine(fallbackID(fmt.Sprintf("unreadable.%d", i+1), f.SOP), canon.OneLine(reason, 300), e.Problem.Tools))
				continue
			}
			if e.Rule.On != rule.OnToolCall {
				continue
			}
			r := Stamp(h, e)
			p.Records = append(p.Records, r)
			if r.Rollout == rule.Enforce {
				reason := fmt.Sprintf("Decide rule %s (%s): upgrade to Intutic 3.0 to evaluate this rule", e.Rule.ID, f.SOPTitle)
				p.Lines = append(p.Lines, toolLine(r.fallbackID(), reason, e.Rule.Tools))
			}
		}
	}
	return p
}

// Install compiles a workspace for this machine's gates, and records it as theirs.
func Install(h home.Home, w *sop.Workspace) (Policy, error) {
	p := Compile(h, w)
	if err := h.RecordWorkspace(w.Root); err != nil {
		return p, err
	}
	return p, home.WriteFile(h.SnapshotFile(), []byte(p.Encode(time.Now())), 0o444)
}

// Refresh compiles the recorded workspace again and returns its root, or "" when there is none.
func Refresh(h home.Home) (string, error) {
	root, err := h.RecordedWorkspace()
	if err != nil || root == "" {
		return "", err
	}
	// A workspace that has moved would compile to no rules, and switch the gate off.
	if _, err := h.Workspace(root); err != nil {
		return "", fmt.Errorf("the gate's workspace %s is gone, so its snapshot was left alone\nrun intutic gates install --workspace <dir>", root)
	}
	w, err := sop.Load(root)
	if err == nil {
		_, err = Install(h, w)
	}
	return root, err
}
