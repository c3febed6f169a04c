package settings

import (
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
)

var layouts = map[string]string{
	`{"a":1}`: `{"a":1,"new": {"list":[true]}}`,
	"{\n\t\"a\": 1\n}\n": "{\n\t\"a\": 1,\n\t\"new\": {\n\t\t\"list\": [\n\t\t\ttrue\n" +
		"\t\t]\n\t}\n}\n",
	"{\r\n \"a\": 1, // why\r\n}": "{\r\n \"a\": 1, // why\r\n \"new\": {\r\n  \"list\": [\r\n" +
		"   true\r\n  ]\r\n },\r\n}",
	"/* top */ {\n \"a\": 1 // why\n} // end\n": "/* top */ {\n \"a\": 1, // why\n \"new\": {\n  \"list\": [\n" +
		"   true\n  ]\n }\n} // end\n",
}

var added = canon.Object{}.With("list", []any{true})

func parse(t *testing.T, text string) *JSON {
	t.Helper()
	d, err := ParseJSON([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

func TestAnAdditionFollowsTheFilesLayoutAndItsRemovalGivesTheSameBytes(t *testing.T) {
	for before, after := range layouts {
		d := parse(t, before)
		d.Root().Add("new", added)
		if string(d.Bytes()) != after {
			t.Errorf("got %q, want %q", d.Bytes(), after)
		}
		d = parse(t, after)
		d.Root().Remove(d.Root().Get("new"))
		if string(d.Bytes()) != before {
			t.Errorf("got %q, want %q", d.Bytes(), before)
		}
	}
}

func TestOfDuplicateKeysTheLastIsEdited(t *testing.T) {
	d := parse(t, `{"a":[1],"\u0061":[2]}`)
	list, err := d.Root().List("a")
	if err != nil {
		t.Fatal(err)
	}
	list.Append(3.0)
	if string(d.Bytes()) != `{"a":[1],"\u0061":[2,3]}` {
		t.Errorf("got %s", d.Bytes())
	}
}

func FuzzAnEditKeepsTheOtherSettingsAndEveryComment(f *testing.F) {
	for before := range layouts {
		f.Add(before)
	}
	f.Add("{ // a\n}")
	f.Add("{\n // a\n \"a\": 1, /* b */ \"b\": 2 }")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := ParseJSON([]byte(text))
		if err != nil || d.Root().Get("new").Exists() {
			return
		}
		plain := func(d *JSON) string {
			v := d.root.Clone()
			v.Minimize()
			return v.String()
		}
		settings := plain(d)
		d.Root().Add("new", added)
		d = parse(t, string(d.Bytes()))
		if !d.Root().Get("new").Equal(added) {
			t.Errorf("the addition is not in %q", d.Bytes())
		}
		d.Root().Remove(d.Root().Get("new"))
		if after := string(d.Bytes()); plain(parse(t, after)) != settings ||
			strings.Count(after, "/") != strings.Count(text, "/") {
			t.Errorf("%q became %q", text, after)
		}
	})
}
