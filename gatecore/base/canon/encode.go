package canon

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// String is the canonical JSON of v: no white space, keys sorted by code point, and scalars as
// ECMAScript's JSON.stringify writes them. Beside parsed values it takes []string.
func String(v any) string { return string(appendValue(nil, v, true)) }

// Compact is String with every object's keys left in their order.
func Compact(v any) string { return string(appendValue(nil, v, false)) }

// AppendCompact is Compact onto the end of b.
func AppendCompact(b []byte, v any) []byte { return appendValue(b, v, false) }

// MarshalJSON keeps the order of the keys, which a Go map would lose.
func (o Object) MarshalJSON() ([]byte, error) { return appendValue(nil, o, false), nil }

func appendValue(b []byte, v any, sorted bool) []byte {
	switch v := v.(type) {
	case string:
		return appendText(b, v)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return append(b, "null"...)
		}
		if v == 0 { // covers -0
			return append(b, '0')
		}
		if size := math.Abs(v); size >= 1e-6 && size < 1e21 {
			return strconv.AppendFloat(b, v, 'f', -1, 64)
		}
	case []string:
		return appendList(b, v, sorted)
	case []any:
		return appendList(b, v, sorted)
	case Object:
		if sorted {
			v = slices.SortedFunc(slices.Values(v), func(x, y Member) int { return strings.Compare(x.Key, y.Key) })
		}
		b = append(b, '{')
		for i, m := range v {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendValue(append(appendText(b, m.Key), ':'), m.Value, sorted)
		}
		return append(b, '}')
	}
	// encoding/json writes the other scalars, exponents included, as ECMAScript does.
	text, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("canon: %T is not JSON: %v", v, err))
	}
	return append(b, text...)
}

func appendList[T any](b []byte, list []T, sorted bool) []byte {
	b = append(b, '[')
	for i, item := range list {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendValue(b, item, sorted)
	}
	return append(b, ']')
}

var escaped = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

func appendText(b []byte, s string) []byte {
	b = append(b, '"')
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case escaped[c] != 0:
			b = append(b, '\\', escaped[c])
		case c < 0x20:
			b = fmt.Appendf(b, `\u%04x`, c)
		case c == 0xED && i+2 < len(s) && s[i+1] >= 0xA0:
			b = fmt.Appendf(b, `\u%04x`, 0xD000|int(s[i+1]&0x3F)<<6|int(s[i+2]&0x3F))
			i += 2
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}
