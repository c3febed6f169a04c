package snapshot

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/gate/sqlguard"
	"example.com/intutic/gatecore/policy/sop"
)

// TierPrefix starts the id of every rule line that comes from a SOP's deterministic keys.
const TierPrefix = "sop."

// tierLines compiles deny_tools: and hook_rule:.
func tierLines(f *sop.File) (lines []Line) {
	if len(f.Tiers.DenyTools) > 0 {
		l := toolLine(TierPrefix+"deny_tools@"+f.SOP, f.SOPTitle+" does not allow this tool", f.Tiers.DenyTools)
		l.Flags, l.Severity = "i", severityIn(f, Block)
		lines = append(lines, l)
	}
	for _, r := range f.Tiers.HookRules {
		if r.Problem != nil { // as with a decide: line, mode: shadow does not soften it
			reason := fmt.Sprintf("%s:%d does not read, so every call is refused: %v", f.Path(), r.Line, r.Problem)
			lines = append(lines, toolLine(fmt.Sprintf("%sunreadable.%d@%s", TierPrefix, r.Line, f.SOP), reason, nil))
			continue
		}
		l := toolLine(TierPrefix+r.ID,
			cmp.Or(canon.Trim(r.Reason), fmt.Sprintf("Rule %s (%s) refused this call", r.ID, f.SOPTitle)), r.Tools)
		l.Args, l.Severity = argPattern(r.Contains, r.NotContains), severityIn(f, Block)
		lines = append(lines, l)
	}
	return lines
}

func severityIn(f *sop.File, severity string) string {
	if f.Shadow {
		return Shadow
	}
	return severity
}

// SQLGuard is the sql_guard: of several SOPs taken together.
type SQLGuard struct {
	Severity string
	Allow    []string
}

// Blocks reports whether a finding refuses the call.
func (g SQLGuard) Blocks() bool { return blocks(g.Severity) }

// sqlGuards gives the live SOPs one guard, at their strictest severity and with all their lists.
// Shadow SOPs get a second, so that their lists cannot loosen the first.
func sqlGuards(w *sop.Workspace) (guards []SQLGuard) {
	var live, shadow SQLGuard
	for _, f := range w.Files {
		if f.Tiers.SQLGuard == "" {
			continue
		}
		var allow []string
		for _, pattern := range f.Tiers.SQLAllow {
			allow = append(allow, sqlguard.WithoutCredentials(pattern))
		}
		shadow.Allow = append(shadow.Allow, allow...)
		if f.Shadow {
			shadow.Severity = Shadow
			continue
		}
		live.Allow, live.Severity = append(live.Allow, allow...), cmp.Or(live.Severity, Warn)
		if f.Tiers.SQLGuard == sop.Refuse {
			live.Severity = Block
		}
	}
	return slices.DeleteFunc([]SQLGuard{live, shadow}, func(g SQLGuard) bool { return g.Severity == "" })
}

// columns are under six, so a gate that does not know the record skips it.
func (g SQLGuard) columns() []string {
	return []string{"@sql_guard", g.Severity, base64.StdEncoding.EncodeToString([]byte(strings.Join(g.Allow, "\n")))}
}

func decodeSQLGuard(columns []string) (SQLGuard, error) {
	if len(columns) == 3 {
		if allow, err := base64.StdEncoding.DecodeString(columns[2]); err == nil {
			return SQLGuard{columns[1], strings.FieldsFunc(string(allow), func(r rune) bool { return r == '\n' })}, nil
		}
	}
	return SQLGuard{}, errors.New("its sql_guard record does not decode")
}
