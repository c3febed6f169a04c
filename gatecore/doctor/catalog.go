package doctor

import (
	"fmt"

	"example.com/intutic/gatecore/assess"
)

// checkCatalog looks at the YAML rules, if there are any. It contacts no provider.
func (d *doctor) checkCatalog(workspace string) {
	const name = "YAML Rules"
	lint := assess.Check(d.home, workspace, assess.Source{})
	if len(lint.Problems) == 0 && len(lint.Rules) > 0 {
		d.add(Pass, name, fmt.Sprintf("every file reads; %d enabled", len(lint.Rules)), "")
	}
	for _, p := range lint.Problems {
		d.add(Fail, name, p.Place()+" does not read, and the hook runs without it: "+p.Cause, p.Next)
	}
	for _, n := range lint.Notes {
		d.add(Note, name, n.Place()+": "+n.Cause, n.Next)
	}
}
