package main

import (
	"cmp"
	"slices"
	"strings"

	"example.com/intutic/gatecore/assess"
)

// finishRules reports on the YAML rules of an installation, and remembers it if a hook now has it.
func (c *installCmd) finishRules(a *app, in assess.Installation, hooked bool) error {
	if !hooked {
		if args := c.options().Args(); len(args) > 0 {
			a.warn("no harness is named, so no hook has %s: add --harness <id>", args[0])
		}
		return nil
	}
	before, _ := assess.Installed(a.home, in.Workspace) // a damaged file is about to be replaced
	dropped := slices.DeleteFunc(before.Args(), func(arg string) bool { return !strings.HasPrefix(arg, "--") || slices.Contains(in.Args(), arg) })
	if len(dropped) > 0 {
		a.warn("the last installation had %s, and this one does not", strings.Join(slices.Compact(dropped), ", "))
	}
	if !c.JSON && !in.Empty() {
		mode := "monitors"
		if in.Enforce {
			mode = "enforces"
		}
		a.say("The hook %s %s, and writes its records to %s.", mode, count(len(in.Set.Enabled()), "YAML rule"),
			cmp.Or(in.RecordsFile(a.home), in.Output.URL, "stderr"))
	}
	for _, warning := range in.Warnings(a.home) {
		a.warnOf(warning)
	}
	if c.DryRun {
		return nil
	}
	return in.Remember(a.home)
}
