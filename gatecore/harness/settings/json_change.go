package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"example.com/intutic/gatecore/base/canon"
)

// Set gives the node a canon value, unless it has that already.
func (n Node) Set(v any) {
	if !n.Equal(v) {
		n.value.Value = n.doc.encode(v, n.depth, true)
	}
}

// Add puts a member at the end of an object.
func (n Node) Add(key string, v any) {
	before, after, multiline := n.makeRoom()
	o := n.content().(*hujson.Object)
	o.Members = append(o.Members, hujson.ObjectMember{
		Name: hujson.Value{BeforeExtra: before, Value: hujson.String(key)},
		Value: hujson.Value{
			BeforeExtra: hujson.Extra(" "),
			Value:       n.doc.encode(v, n.depth+1, multiline),
			AfterExtra:  after,
		},
	})
}

// Append puts an item at the end of a list.
func (n Node) Append(v any) {
	before, after, multiline := n.makeRoom()
	list := n.content().(*hujson.Array)
	list.Elements = append(list.Elements,
		hujson.Value{BeforeExtra: before, Value: n.doc.encode(v, n.depth+1, multiline), AfterExtra: after})
}

// makeRoom gives the space around a new last child. A comment at the end stays with the child
// that it followed, and a trailing comma stays trailing.
func (n Node) makeRoom() (before, after hujson.Extra, multiline bool) {
	c := n.container()
	comments, closing := splitLastLine(*c.end)
	if len(c.children) > 0 {
		if c.children[len(c.children)-1].value.AfterExtra != nil {
			after = hujson.Extra{}
		}
		if closing == "" {
			return nil, after, false
		}
	} else if closing == "" {
		closing = n.doc.lineAt(n.depth)
	}
	*c.end = hujson.Extra(closing)
	return hujson.Extra(comments + n.doc.lineAt(n.depth+1)), after, true
}

// Remove takes out one child, and keeps the comments before it.
func (n Node) Remove(child Node) {
	c := n.container()
	i := slices.IndexFunc(c.children, func(s slot) bool { return s.value == child.value })
	last := i == len(c.children)-1
	next := c.end
	if !last {
		next = c.children[i+1].before
	}
	if comments, _ := splitLastLine(*c.children[i].before); strings.TrimSpace(comments) != "" ||
		last && comments != "" {
		if _, line := splitLastLine(*next); line == "" && strings.Contains(comments, "//") {
			comments += n.doc.newline
		}
		*next = slices.Concat(hujson.Extra(comments), *next)
	}
	if last && i > 0 {
		// hujson writes a trailing comma when the last value has any AfterExtra but nil.
		previous := c.children[i-1].value
		if child.value.AfterExtra == nil {
			*c.end, previous.AfterExtra = slices.Concat(previous.AfterExtra, *c.end), nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	switch parent := n.content().(type) {
	case *hujson.Object:
		parent.Members = slices.Delete(parent.Members, i, i+1)
	case *hujson.Array:
		parent.Elements = slices.Delete(parent.Elements, i, i+1)
	}
}

// container is what objects and lists have in common.
type container struct {
	children []slot
	// end is the space and comments before the closing bracket.
	end *hujson.Extra
}

type slot struct {
	before *hujson.Extra
	value  *hujson.Value
}

func (n Node) container() (c container) {
	switch v := n.content().(type) {
	case *hujson.Object:
		c.end = &v.AfterExtra
		for i := range v.Members {
			c.children = append(c.children, slot{&v.Members[i].Name.BeforeExtra, &v.Members[i].Value})
		}
	case *hujson.Array:
		c.end = &v.AfterExtra
		for i := range v.Elements {
			c.children = append(c.children, slot{&v.Elements[i].BeforeExtra, &v.Elements[i]})
		}
	}
	return c
}

func (d *JSON) lineAt(depth int) string { return d.newline + strings.Repeat(d.step, depth) }

func (d *JSON) encode(v any, depth int, multiline bool) hujson.ValueTrimmed {
	text := []byte(canon.Compact(v))
	if multiline {
		var b bytes.Buffer
		_ = json.Indent(&b, text, "", d.step) // canon writes only valid JSON
		text = bytes.ReplaceAll(b.Bytes(), []byte("\n"), []byte(d.lineAt(depth)))
	}
	value, _ := hujson.Parse(text)
	return value.Value
}

// splitLastLine cuts off a final line break and the indentation after it, if there is one.
func splitLastLine(extra hujson.Extra) (head, last string) {
	head, broken := strings.CutSuffix(strings.TrimRight(string(extra), " \t"), "\n")
	if !broken {
		return string(extra), ""
	}
	head = strings.TrimSuffix(head, "\r")
	return head, string(extra[len(head):])
}

func indentOf(line string) string { return strings.TrimLeft(line, "\r\n") }
