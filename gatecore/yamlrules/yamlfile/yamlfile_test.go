package yamlfile

import (
	"fmt"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/advice"
)

type sample struct {
	Name  string   `yaml:"name"`
	Tags  []string `yaml:"tags"`
	Free  any      `yaml:"free"`
	Inner *struct {
		N int `yaml:"n"`
	} `yaml:"inner"`
}

func TestWhatIsWrongIsBlamedOnItsLine(t *testing.T) {
	flood := "free:\n  a0: &a0 [x, x, x, x]\n"
	for i := range 12 {
		flood += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"":                   "f:1: the file is empty",
		"- a":                "f:1: the file has the wrong form",
		"name: a\nnmae: b":   "f:2: unknown key \"nmae\"\nthe keys here are: name, tags, free, inner",
		"name: a\nname: b":   `f:2: mapping key "name" already defined`,
		"name: a\ntags: b":   "f:2: tags cannot be \"b\"\nwrite a list",
		"inner:\n\n  n: 1.5": "f:3: n cannot be \"1.5\"\nwrite a whole number",
		"inner:\n\tn: 1": "f:2: found character that cannot start any token\n" +
			"correct the YAML: indent with spaces",
		"name: a\n---\nname: b":            "f:2: a second YAML document",
		"name: caf\xe9 x":                  "save the file as UTF-8",
		strings.Repeat("#", 1025):          "f: the file is over 1 KiB",
		"```yaml\nname: a\n```":            "f:1: the file starts with a Markdown fence",
		"name: a\ntags:\u00a0[b]\nfree: c": "f:2: a no-break space",
		flood:                              "excessive aliasing",
	} {
		if p := Read("f", strings.NewReader(text), 1024, &sample{}).
			Problem; p == nil || !strings.Contains(advice.Of(p).String(), want) {
			t.Errorf("%.30q: got %v, want %q", text, p, want)
		}
	}
}

func TestAFileReadsHoweverItWasSaved(t *testing.T) {
	for _, text := range []string{
		"name: é",
		"\ufeffname: é\r\n",
		"---\nname: é\n---\n",
		"\xff\xfen\x00a\x00m\x00e\x00:\x00 \x00\xe9\x00",
		"<<: {name: é}",
	} {
		var s sample
		if d := Read("f", strings.NewReader(text), 1024, &s); d.Problem != nil || s.Name != "é" {
			t.Errorf("%q: got %q, %v", text, s.Name, d.Problem)
		}
	}
}
