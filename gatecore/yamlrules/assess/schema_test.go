package assess

import (
	"bytes"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/yamlrules/event"
	"example.com/intutic/gatecore/yamlrules/record"
)

// eventSchema has the two definitions that the assessment's schema refers to.
const eventSchema = `{"properties":{"source_agent":{"enum":["codex"]},"source_type":{"enum":["artifact","hook",` +
	`"otel"]}}}`

func assessmentSchema(t *testing.T) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	for name, text := range map[string][]byte{
		"assessment": shared.Read(t, "vectors/assessment-record.schema.json"),
		"event":      []byte(eventSchema),
	} {
		doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err == nil {
			err = compiler.AddResource("file:///"+name+"-record.schema.json", doc)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return compiler.MustCompile("file:///assessment-record.schema.json")
}

func TestAssessmentsOfEveryStatusAreValidAtSchema060(t *testing.T) {
	schema := assessmentSchema(t)
	m := newMachine(t, decision("a", "session", before), decision("b", "action", before),
		decision("c", "action", "false"))
	m.handle(start())
	m.handle(bash("1", "x"))
	passive, err := NewPassive(m.home, m.options.Source, record.Options{File: m.options.RecordsFile(m.home)}, nil,
		func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	seen := bash("2", "x").Event
	seen.SourceType = event.FromTelemetry
	passive.Run(t.Context(), passive.Admit(seen.Expand(call.Observed), call.Observed))
	passive.Out.Flush(t.Context())
	faults := maps.Clone(fakeengine.Faults)
	delete(faults, "late")
	for name, fault := range faults {
		m.provider.SetScript(fault)
		m.handle(bash(name, "x"))
	}
	config, _ := os.ReadFile(m.options.Config)
	os.WriteFile(m.options.Config, bytes.Replace(config, []byte("8000"), []byte("20"), 1), 0o600)
	m.provider.SetScript(fakeengine.Faults["late"])
	m.handle(bash("late", "x"))

	statuses := map[any]int{}
	for line := range strings.Lines(m.records()) {
		v, err := jsonschema.UnmarshalJSON(strings.NewReader(line))
		if err != nil {
			t.Fatal(err)
		}
		if r := v.(map[string]any); r["record_type"] == "assessment" {
			statuses[r["status"]]++
			if r["status"] != record.Completed && (r["matched"] == true || r["choice"] != nil) {
				t.Errorf("a failure has an answer: %s", line)
			}
			if err := schema.Validate(v); err != nil {
				t.Errorf("%s%v", line, err)
			}
		}
	}
	if len(statuses) != 5 {
		t.Errorf("only these were tried: %v", statuses)
	}
}
