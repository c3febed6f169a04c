package settings

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML is a file whose top level is a mapping or a list.
// Encoding a whole file again would lose its layout, so only one top-level entry is rewritten.
type YAML struct {
	// Root has no content when the file has none.
	Root    *yaml.Node
	lines   []string
	newline string
}

// ParseYAML reads a document whose top level must be of the given kind.
func ParseYAML(text []byte, kind yaml.Kind) (*YAML, error) {
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	d := &YAML{Root: &yaml.Node{Kind: kind}, lines: slices.Collect(strings.Lines(string(text))), newline: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(file.Content) > 0 && file.Content[0].Tag != "!!null" {
		d.Root = file.Content[0]
	}
	if d.Root.Kind != kind {
		return nil, Mismatch(d.Root, "the top level", kind)
	}
	return d, nil
}

// Mismatch is the error for a node of another kind than wanted.
func Mismatch(n *yaml.Node, what string, want yaml.Kind) error {
	noun := "a list"
	if want == yaml.MappingNode {
		noun = "a mapping"
	}
	return fmt.Errorf("line %d: %s is not %s", n.Line, what, noun)
}

// Index is where key stands in a mapping's Content, or -1. Its value follows it.
func Index(mapping *yaml.Node, key string) int {
	for i := len(mapping.Content) - 2; i >= 0 && mapping.Kind == yaml.MappingNode; i -= 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// GetYAML is a mapping's value under key, or an empty node.
func GetYAML(mapping *yaml.Node, key string) *yaml.Node {
	if i := Index(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return &yaml.Node{}
}

// Replace gives the file with the entry at Root.Content[i] written anew: a key and its value, an
// item, or nothing to remove it. With i at -1 the entry goes last.
func (d *YAML) Replace(i int, entry ...*yaml.Node) ([]byte, error) {
	from, to, kept := len(d.lines), len(d.lines), ""
	if d.Root.Style&yaml.FlowStyle != 0 {
		from, to = d.Root.Line-1, d.Root.Line
		before, rest, _ := strings.Cut(strings.Replace(d.lines[from], "{}", "[]", 1), "[]")
		if len(d.Root.Content) > 0 || len(before) != d.Root.Column-1 {
			return nil, fmt.Errorf("line %d: the top level is in brackets, and must be written one entry to a line",
				d.Root.Line)
		}
		kept, d.Root.Column = strings.TrimSpace(before+rest), 1 // a marker or a comment beside the empty brackets
	} else if i >= 0 {
		from, to = d.span(d.Root.Content[i])
	}
	text := strings.Join(d.lines[:from], "") + kept
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += d.newline
	}
	if len(entry) > 0 {
		block, err := d.encode(entry)
		if err != nil {
			return nil, err
		}
		text += block
	}
	return []byte(text + strings.Join(d.lines[to:], "")), nil
}

// span is an entry's lines, without the blank lines and comments that lead to the next.
func (d *YAML) span(entry *yaml.Node) (from, to int) {
	from = entry.Line - 1
	margin := d.Root.Column - 1
	to = from + 1
	for i := to; i < len(d.lines); i++ {
		body := strings.TrimLeft(d.lines[i], " ")
		switch indented := len(d.lines[i])-len(body) > margin; {
		case strings.TrimSpace(body) == "" || !indented && body[0] == '#':
		case indented, d.Root.Kind == yaml.MappingNode && strings.HasPrefix(body, "- "):
			to = i + 1
		default:
			return from, to
		}
	}
	return from, to
}

func (d *YAML) encode(entry []*yaml.Node) (string, error) {
	// The comments around the entry are outside its span, and stay where they are.
	entry[0].HeadComment, entry[0].FootComment = "", ""
	var b strings.Builder
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	if err := encoder.Encode(&yaml.Node{Kind: d.Root.Kind, Content: entry}); err != nil {
		return "", err
	}
	margin, block := strings.Repeat(" ", max(d.Root.Column-1, 0)), ""
	for line := range strings.Lines(b.String()) {
		block += margin + strings.TrimSuffix(line, "\n") + d.newline
	}
	return block, nil
}
