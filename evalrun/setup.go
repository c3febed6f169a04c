package evalrun

import (
	"example.com/intutic/gatecore/assess"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/hook"
	"example.com/intutic/gatecore/snapshot"
	"example.com/intutic/gatecore/sop"
)

// Bare is a bench with no rule, which can only identify the machine's engine and run its canary.
func (p *Project) Bare() *Bench { return &Bench{Project: p, Engine: p.Home.Engine("")} }

// Create writes a new rule and hands it to the gate. The note is "" or says why that was not done.
func (p *Project) Create(d sop.Draft) (ref, note string, err error) {
	if ref, err = d.Create(p.Root); err != nil {
		return "", "", err
	}
	source, err := p.Find(ref)
	if err == nil {
		note, err = source.Compile()
	}
	return ref, note, err
}

// InstallGate compiles the workspace for the gate and installs its hook into harnesses, with the
// options of the last installation.
func (p *Project) InstallGate(into []harness.Harness, dryRun bool) (changes []harness.Change, err error) {
	w, err := sop.Load(p.Root)
	if err != nil {
		return nil, err
	}
	last, err := assess.Installed(p.Home, p.Root)
	if err != nil {
		return nil, err
	}
	rules, err := assess.Prepare(p.Home, p.Root, last.Options)
	if err == nil && !dryRun {
		_, err = snapshot.Install(p.Home, w)
	}
	for i := 0; err == nil && i < len(into); i++ {
		var changed []harness.Change
		changed, err = into[i].Install(p.Home, harness.Options{Phases: hook.Phases(rules.Needs), Args: rules.Args(), DryRun: dryRun})
		changes = append(changes, changed...)
	}
	if err == nil && !dryRun && len(into) > 0 {
		err = rules.Remember(p.Home)
	}
	return changes, err
}
