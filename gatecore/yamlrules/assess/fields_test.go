package assess

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/yamlrules/record"
)

// The fields of an assessment at schema 0.6.0, which allows no others.
var (
	requiredFields = strings.Fields(`action_event_ids assessment_id config_digest deny_candidate endpoint
		input_eligible matched mode provider provider_model reason record_type run_id schema_version source_agent
		source_type status timestamp version`)
	optionalFields = strings.Fields(`case_id choice deny_threshold gaps match_threshold probabilities request_digest
		request_id returned_model rule_digest rule_id rule_version session_id session_tree_id sub_agent_id
		tool_call_id view`)
	fieldForms = map[string]string{
		"schema_version": `^0\.6\.0$`,
		"assessment_id":  `^asm-[0-9a-f]{24}$`,
		"rule_digest":    `^[0-9a-f]{64}$`,
		"timestamp":      `^\d{4}-\d\d-\d\dT[\d:.]+Z$`,
	}
)

func TestAnAssessmentHasTheSchemasFieldsAndAFailureHasNoAnswer(t *testing.T) {
	m := newMachine(t, decision("a", "session", before), decision("b", "action", "false"))
	m.handle(start())
	m.handle(bash("answered", "x"))
	for name, fault := range fakeengine.Faults {
		if name != "late" {
			m.provider.SetScript(fault)
			m.handle(bash(name, "x"))
		}
	}
	statuses := map[string]bool{}
	for line := range strings.Lines(m.records()) {
		var r map[string]any
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		if r["record_type"] == "assessment" {
			statuses[r["status"].(string)] = true
			checkAssessment(t, r)
		}
	}
	want := []string{"completed", "invalid_response", "skipped", "unavailable"}
	if got := slices.Sorted(maps.Keys(statuses)); !slices.Equal(got, want) {
		t.Errorf("the statuses were %v", got)
	}
}

func checkAssessment(t *testing.T, r map[string]any) {
	for _, field := range requiredFields {
		if r[field] == nil {
			t.Errorf("%s is missing from %v", field, r)
		}
	}
	for field := range r {
		if !slices.Contains(requiredFields, field) && !slices.Contains(optionalFields, field) {
			t.Errorf("the schema has no field %s", field)
		}
	}
	for field, form := range fieldForms {
		if text, _ := r[field].(string); !regexp.MustCompile(form).MatchString(text) {
			t.Errorf("%s is %q", field, text)
		}
	}
	hasAnswer := r["matched"] == true || r["deny_candidate"] == true || r["choice"] != nil
	if hasAnswer != (r["status"] == record.Completed) {
		t.Errorf("the status does not fit the answer: %v", r)
	}
}
