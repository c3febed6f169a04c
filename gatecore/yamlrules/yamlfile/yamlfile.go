// Package yamlfile reads a YAML file strictly into a struct, and blames a line for whatever is
// wrong with it. It is not public API.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/intutic/gatecore/base/home"
)

// Problem is what is wrong with a file, where, and what to do about it.
type Problem struct {
	File string `json:"file"`
	// Line is 0 when the whole file or folder is meant.
	Line  int    `json:"line"`
	Cause string `json:"error"`
	Next  string `json:"hint"`
}

// Place is the file, with the line if there is one.
func (p *Problem) Place() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

func (p *Problem) Error() string { return p.Place() + ": " + p.Cause }

// Advice is the thing to try.
func (p *Problem) Advice() string { return p.Next }

// Doc is a file that was read. It keeps the first problem that its checks find.
type Doc struct {
	Path    string
	Root    *yaml.Node
	Problem *Problem

	text []byte
}

// Read decodes one YAML mapping of at most limit bytes. An unknown key is a problem.
func Read(path string, r io.Reader, limit int, into any) *Doc {
	d := &Doc{Path: path, Root: &yaml.Node{}}
	text, err := io.ReadAll(home.Text(io.LimitReader(r, int64(limit)+1)))
	switch {
	case err != nil:
		d.fail(0, err.Error(), "make the file readable")
	case len(text) > limit:
		d.fail(0, fmt.Sprintf("the file is over %d KiB", limit>>10), "shorten it")
	default:
		d.decode(text, into)
	}
	return d
}

func (d *Doc) decode(text []byte, into any) {
	d.text = text
	dec := yaml.NewDecoder(bytes.NewReader(text))
	var first, second yaml.Node
	if err := dec.Decode(&first); errors.Is(err, io.EOF) {
		d.fail(1, "the file is empty", "write it, or delete it")
		return
	} else if err != nil {
		d.unreadable(err)
		return
	}
	d.Root = first.Content[0]
	if err := dec.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		d.fail(second.Line, "a second YAML document starts here", "give it a file of its own")
	} else if err != nil && !errors.Is(err, io.EOF) {
		d.unreadable(err)
	}
	// The library stops a flood of aliases, so it goes first; our own walk then has the better words.
	err := d.Root.Decode(into)
	if _, mistyped := errors.AsType[*yaml.TypeError](err); err == nil || mistyped {
		d.conform(d.Root, reflect.TypeOf(into), "the file")
	}
	if err != nil {
		d.unreadable(err)
	}
}

// unreadable moves the line number out of the library's message.
func (d *Doc) unreadable(err error) {
	cause, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if typed, ok := errors.AsType[*yaml.TypeError](err); ok {
		cause = typed.Errors[0]
	}
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	next := "correct the YAML: indent with spaces, and quote text that holds \": \" or starts with a sign"
	// The last two come with text that was pasted from a web page or a chat.
	switch at := bytes.Index(d.text, []byte(":\u00a0")); {
	case strings.Contains(cause, "UTF-8"):
		next = "save the file as UTF-8"
	case bytes.HasPrefix(d.text, []byte("```")):
		cause, next = "the file starts with a Markdown fence", "delete the ``` lines"
	case at >= 0:
		line, cause, next = 1+bytes.Count(d.text[:at], []byte("\n")), "a no-break space follows the colon",
			"type an ordinary space there"
	}
	d.fail(line, cause, next)
}

// conform holds a node against the Go type that it is read into.
func (d *Doc) conform(n *yaml.Node, t reflect.Type, name string) {
	if n.Alias != nil {
		n = n.Alias
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	want := ""
	switch kind := t.Kind(); {
	case n.Tag == "!!null" || kind == reflect.Interface:
	case kind == reflect.Slice && n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			d.conform(item, t.Elem(), "each of "+name)
		}
	case kind == reflect.Slice:
		want = "a list, such as [a, b]"
	case (kind == reflect.Struct || kind == reflect.Map) && n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			d.member(pair[0], pair[1], t)
		}
	case kind == reflect.Struct || kind == reflect.Map:
		want = "a mapping of key: value lines"
	case n.Decode(reflect.New(t).Interface()) != nil || kind == reflect.Int && n.Tag == "!!float":
		want = map[reflect.Kind]string{
			reflect.String:  "text",
			reflect.Bool:    "true or false",
			reflect.Int:     "a whole number, without quotes",
			reflect.Float64: "a number such as 0.95, without quotes",
		}[kind]
	}
	if want != "" && n.Value != "" {
		d.fail(n.Line, fmt.Sprintf("%s cannot be %.40q", name, n.Value), "write "+want)
	} else if want != "" {
		d.fail(n.Line, name+" has the wrong form", "write "+want)
	}
}

func (d *Doc) member(key, value *yaml.Node, t reflect.Type) {
	if key.Tag == "!!merge" {
		d.conform(value, t, "<<")
		return
	}
	if t.Kind() == reflect.Map {
		d.conform(value, t.Elem(), key.Value)
		return
	}
	var known []string
	for field := range t.Fields() {
		if name := field.Tag.Get("yaml"); name == key.Value && name != "-" && name != "" {
			d.conform(value, field.Type, name)
			return
		} else if name != "-" && name != "" {
			known = append(known, name)
		}
	}
	d.fail(key.Line, fmt.Sprintf("unknown key %.40q", key.Value), "the keys here are: "+strings.Join(known, ", "))
}

func (d *Doc) fail(line int, cause, next string) {
	if d.Problem == nil {
		d.Problem = &Problem{d.Path, line, cause, next}
	}
}

// Member is one key of a mapping.
type Member struct{ Parent, Key, Value *yaml.Node }

// Find follows a path such as decision.view or steps.0. When ok is false, it gives the last step that exists.
func (d *Doc) Find(path string) (m Member, ok bool) {
	m = Member{Key: d.Root, Value: d.Root}
	for name := range strings.SplitSeq(path, ".") {
		n := m.Value
		if i, err := strconv.Atoi(name); err == nil && n.Kind == yaml.SequenceNode && i < len(n.Content) {
			m = Member{n, n.Content[i], n.Content[i]}
			continue
		}
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if n.Content[i].Value == name {
				m = Member{n, n.Content[i], n.Content[i+1]}
			}
		}
		if m.Value == n {
			return m, false
		}
	}
	return m, true
}

// Need records a problem at the key unless ok. want says what the key must be.
func (d *Doc) Need(ok bool, path, want string) {
	if ok {
		return
	}
	if m, found := d.Find(path); !found {
		d.Fail(path, path+" is missing", "add it: "+want)
	} else if m.Value.Value != "" {
		d.Fail(path, fmt.Sprintf("%s cannot be %.40q", path, m.Value.Value), "write "+want)
	} else {
		d.Fail(path, path+" is not valid", "write "+want)
	}
}

// Fail records a problem at the key, or at the nearest that exists.
func (d *Doc) Fail(path, cause, next string) {
	m, _ := d.Find(path)
	d.fail(max(m.Key.Line, 1), cause, next)
}

// Between is Need for a whole number in a range.
func (d *Doc) Between(n int, path string, least, most int) {
	d.Need(n >= least && n <= most, path, fmt.Sprintf("a whole number from %d to %d", least, most))
}
