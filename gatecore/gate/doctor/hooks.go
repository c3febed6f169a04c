package doctor

import (
	"context"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/harness"
)

// checkHooks starts each installed hook, because most harnesses run the call when theirs cannot start.
func (d *doctor) checkHooks(ctx context.Context) {
	installed := harness.Installed(d.home)
	if len(installed) == 0 {
		d.add(Note, "Hooks", "no harness has the hook, so only the SDKs and decide check are gated",
			install+" --harness <id>")
	}
	for _, s := range installed {
		name, reinstall := "Hook "+s.Harness, install+" --harness "+s.Harness
		for _, problem := range s.Problems {
			d.failWith(name, problem, reinstall)
		}
		if s.Broken() {
			continue
		}
		if err := try(ctx, s); err != nil {
			d.failWith(name, advice.Of(err), reinstall)
		} else {
			d.add(Pass, name, "starts as written in "+s.Path, "")
		}
	}
}

func try(ctx context.Context, s harness.Status) error {
	h, err := harness.Find(s.Harness)
	if err != nil {
		return err
	}
	for _, hook := range s.Hooks {
		ctx, cancel := context.WithTimeout(ctx, h.Deadline)
		err := hook.Try(ctx)
		cancel()
		if err != nil {
			return err
		}
	}
	return nil
}
