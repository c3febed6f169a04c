package settings

import (
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestOnlyTheLinesOfTheReplacedEntryChange(t *testing.T) {
	for before, want := range map[string]string{
		"":                                     "k: new\n",
		"{}\n":                                 "k: new\n",
		"{} # none yet\n":                      "# none yet\nk: new\n",
		"--- {}\n":                             "---\nk: new\n",
		"a:   1":                               "a:   1\nk: new\n",
		"a: 1\r\nk: old\r\n":                   "a: 1\r\nk: new\r\n",
		"---\n  a: 1\n  k: old\n  z: 2\n":      "---\n  a: 1\n  k: new\n  z: 2\n",
		"k:\n- 1\n\n- 2\n\n# on z\nz: [ ]\n":   "k: new\n\n# on z\nz: [ ]\n",
		"# top\n\n# on k\nk: |\n  z: 1\n...\n": "# top\n\n# on k\nk: new\n...\n",
	} {
		d, err := ParseYAML([]byte(before), yaml.MappingNode)
		if err != nil {
			t.Fatalf("%q: %v", before, err)
		}
		got, err := d.Replace(Index(d.Root, "k"), &yaml.Node{Kind: yaml.ScalarNode, Value: "k"},
			&yaml.Node{Kind: yaml.ScalarNode, Value: "new"})
		if err != nil || string(got) != want {
			t.Errorf("%q became %q, %v; want %q", before, got, err, want)
		}
	}
}

func TestRemovingAnItemKeepsItsNeighboursAndTheirComments(t *testing.T) {
	d, err := ParseYAML([]byte("- a # one\n- b:\n  - c\n\n# three\n- d\n"), yaml.SequenceNode)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := d.Replace(1); err != nil || string(got) != "- a # one\n\n# three\n- d\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
