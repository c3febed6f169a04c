// Package redact takes secrets and personal data out of a call's arguments before they are
// stored. It works value by value, so the JSON stays valid, and it keeps host names, which are
// often the fact that a label turns on. It is not public API.
package redact

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/intutic/gatecore/base/canon"
)

// Mark stands in for what was taken out.
const Mark = "[REDACTED]"

// Text redacts one string.
func Text(s string) string {
	if len(s) < len("a@b.cd") { // no pattern is shorter, and most keys and numbers are
		return s
	}
	folded := strings.ToLower(s)
	for _, p := range patterns {
		if p.applies(folded) {
			s = p.redact(s)
		}
	}
	return s
}

// Value redacts parsed JSON: its keys, strings and numbers, and the whole of a value whose key names a secret.
func Value(v any) any { return value(v, "", nil) }

func value(v any, key string, known []string) any {
	switch v := v.(type) {
	case string:
		if v != "" && namesSecret(key) {
			return Mark
		}
		return Text(Known(v, known...))
	case float64:
		if text := canon.String(v); namesSecret(key) || Text(text) != text {
			return Mark
		}
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = value(item, key, known)
		}
		return out
	case canon.Object:
		out, used := make(canon.Object, len(v)), map[string]int{}
		for i, m := range v {
			name := Text(Known(m.Key, known...))
			if used[name]++; used[name] > 1 { // two addresses at one host stay two members
				name += " " + strconv.Itoa(used[name])
			}
			out[i] = canon.Member{Key: name, Value: value(m.Value, m.Key, known)}
		}
		return out
	}
	return v
}

func namesSecret(key string) bool {
	key = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(key), "_", ""), "-", "")
	return slices.ContainsFunc(secretKeys, func(name string) bool { return strings.HasSuffix(key, name) })
}

var secretKeys = []string{"password", "passwd", "secret", "token", "apikey", "accesskey", "privatekey", "authorization", "cookie"}

// Known takes given secrets out of a string. One of under 8 bytes is a placeholder, such as the
// "EMPTY" that stands for no key, and would match ordinary text.
func Known(s string, secrets ...string) string {
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) >= 8 {
			s = strings.ReplaceAll(s, secret, Mark)
		}
	}
	return s
}

// Excerpt redacts v and fits it within a limit, and says which of the two changed it.
func Excerpt(v any, limit int, known ...string) (text string, redacted, cut bool) {
	// Patterns are slow, and text this far past the limit will not be kept.
	v = mapStrings(v, func(s string) string {
		short := canon.CutBytes(s, 8*limit)
		cut = cut || len(short) < len(s)
		return short
	})
	clean := value(v, "", known)
	text, shortened := Fit(clean, limit)
	return text, !reflect.DeepEqual(clean, v), cut || shortened
}

// Fit is the canonical JSON of v within a limit. It shortens the longest strings first, so that
// a file's content does not push out its path. Only a value with too many parts is cut as text.
func Fit(v any, limit int) (text string, cut bool) {
	if text = canon.String(v); len(text) <= limit {
		return text, false
	}
	text = canon.CutBytes(text, limit)
	for low, high := 0, limit; low <= high; {
		each := (low + high) / 2
		short := canon.String(mapStrings(v, func(s string) string { return canon.CutBytes(s, each) }))
		if len(short) <= limit {
			text, low = short, each+1
		} else {
			high = each - 1
		}
	}
	return text, true
}

func mapStrings(v any, change func(string) string) any {
	switch v := v.(type) {
	case string:
		return change(v)
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = mapStrings(item, change)
		}
		return out
	case canon.Object:
		out := make(canon.Object, len(v))
		for i, m := range v {
			out[i] = canon.Member{Key: m.Key, Value: mapStrings(m.Value, change)}
		}
		return out
	}
	return v
}
