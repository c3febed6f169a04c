// Package canon reads JSON as ECMAScript does and writes the canonical form that rule hashes
// and states are made of. It is not public API.
//
// A value is nil, bool, float64, string, []any or Object. A lone surrogate survives inside a
// string as its three-byte WTF-8 form, which encoding/json would replace.
package canon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 64

// ErrTooDeep reports nesting past MaxDepth.
var ErrTooDeep = fmt.Errorf("JSON is nested more than %d deep", MaxDepth)

// Member is one key of an Object.
type Member struct {
	Key   string
	Value any
}

// Object is a JSON object with distinct keys, in written order.
type Object []Member

// Get returns the value under key, and whether the key is there.
func (o Object) Get(key string) (any, bool) {
	for _, m := range o {
		if m.Key == key {
			return m.Value, true
		}
	}
	return nil, false
}

// Text returns the string under key; ok is false for a missing key or another type.
func (o Object) Text(key string) (s string, ok bool) {
	v, _ := o.Get(key)
	s, ok = v.(string)
	return s, ok
}

// With returns a copy in which key has the value; a new key goes last.
func (o Object) With(key string, value any) Object {
	out := append(make(Object, 0, len(o)+1), o...)
	for i := range out {
		if out[i].Key == key {
			out[i].Value = value
			return out
		}
	}
	return append(out, Member{key, value})
}

// Parse reads exactly one JSON value. Of duplicate keys the last wins.
func Parse(data []byte) (any, error) {
	if !json.Valid(data) {
		return nil, json.Unmarshal(data, new(json.RawMessage))
	}
	if !utf8.Valid(data) {
		data = bytes.ToValidUTF8(data, []byte("\ufffd"))
	}
	p := parser{data: data}
	return p.value(0)
}

// parser walks text that json.Valid has accepted, so it checks no syntax.
type parser struct {
	data []byte
	at   int
}

// next moves to the next token, passing over the separators that carry no meaning here.
func (p *parser) next() byte {
	for {
		switch c := p.data[p.at]; c {
		case ' ', '\t', '\r', '\n', ',', ':':
			p.at++
		default:
			return c
		}
	}
}

func (p *parser) value(depth int) (any, error) {
	switch c := p.next(); c {
	case '{', '[':
		if depth == MaxDepth {
			return nil, ErrTooDeep
		}
		p.at++
		if c == '{' {
			return p.object(depth + 1)
		}
		return p.array(depth + 1)
	case '"':
		return p.text(), nil
	case 't':
		p.at += len("true")
		return true, nil
	case 'f':
		p.at += len("false")
		return false, nil
	case 'n':
		p.at += len("null")
		return nil, nil
	}
	number := p.data[p.at:]
	if end := bytes.IndexAny(number, " \t\r\n,]}"); end >= 0 {
		number = number[:end]
	}
	p.at += len(number)
	f, _ := strconv.ParseFloat(string(number), 64) // out of range is ±Inf, as in ECMAScript
	return f, nil
}

func (p *parser) array(depth int) (any, error) {
	list := []any{}
	for p.next() != ']' {
		v, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		list = append(list, v)
	}
	p.at++
	return list, nil
}

func (p *parser) object(depth int) (any, error) {
	obj, place := Object{}, map[string]int{}
	for p.next() != '}' {
		key := p.text()
		v, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		if i, ok := place[key]; ok {
			obj[i].Value = v
			continue
		}
		place[key] = len(obj)
		obj = append(obj, Member{key, v})
	}
	p.at++
	return obj, nil
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func (p *parser) text() string {
	p.at++
	var out []byte
	for {
		n := bytes.IndexAny(p.data[p.at:], `"\`)
		plain := p.data[p.at : p.at+n]
		p.at += n + 1
		if p.data[p.at-1] == '"' {
			if out == nil {
				return string(plain)
			}
			return string(append(out, plain...))
		}
		out = append(out, plain...)
		if c := p.data[p.at]; c != 'u' {
			out = append(out, unescaped[c])
			p.at++
			continue
		}
		r := p.unit(p.at + 1)
		p.at += 5
		if bytes.HasPrefix(p.data[p.at:], []byte(`\u`)) {
			if pair := utf16.DecodeRune(r, p.unit(p.at+2)); pair != utf8.RuneError {
				r = pair
				p.at += 6
			}
		}
		if utf16.IsSurrogate(r) {
			out = append(out, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
}

func (p *parser) unit(at int) rune {
	n, _ := strconv.ParseUint(string(p.data[at:at+4]), 16, 16)
	return rune(n)
}
