// Package mask hides credentials in what a decision: rule sends or records. Unlike package redact
// it leaves personal data alone, which is often the very thing that such a rule asks about, and its
// marks are those of the record format. It is not public API.
package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/intutic/gatecore/base/canon"
)

const mark = "[redacted]"

// shape is one way to write a credential. Its pattern is compiled only for text that has a hint.
type shape struct {
	hints   []string
	pattern func() *regexp.Regexp
	with    string
}

func find(source, with string, hints ...string) shape {
	return shape{hints, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) }), with}
}

var secretWords = []string{"secret", "token", "password", "passwd", "apikey", "accesskey", "privatekey"}

var shapes = []shape{
	find(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(?:.*?-----END [A-Z ]*PRIVATE KEY-----|.*)`, mark, "private key-"),
	find(`\b(?:A[KS]IA[A-Z0-9]{16}|gh[pousr]_\w{20,}|github_pat_\w{20,}|xox[abprs]-[\w-]{10,}|sk-[\w-]{20,})`, mark,
		"akia", "asia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "xox", "sk-"),
	find(`(?i)(authorization["']?[ \t]*[:=][ \t]*["']?(?:(?:bearer|basic|token)[ \t]+)?)[^\s"']+`, "${1}"+mark, "authorization"),
	find(`(://[^\s/:@]*:)[^\s/]+@`, "${1}***@", "://"),
	find(`(?i)([?&](?:key|auth|sig|signature|x-amz-signature|x-amz-credential)=)[^\s"'&#]+`, "${1}"+mark, "key=", "auth=", "sig", "credential="),
	// A name in the plural, such as max_tokens, counts something and is left.
	find(`(?i)((?:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key)(?:[_-][\w-]*)?["']?[ \t]*[=:][ \t]*["']?)[^\s"'&;|,=][^\s"'&;|,]*`,
		"${1}"+mark, "secret", "token", "passw", "key"),
}

// Text masks one string.
func Text(s string) string {
	folded := strings.ToLower(s)
	for _, shape := range shapes {
		if slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(folded, hint) }) {
			s = shape.pattern().ReplaceAllString(s, shape.with)
		}
	}
	return s
}

// JSON masks JSON text value by value, and the whole of a value whose key names a credential. It
// returns text itself when there is nothing to hide, and masks as plain text what is not JSON.
func JSON(text string) string {
	v, err := canon.Parse([]byte(text))
	if err != nil {
		return Text(text)
	}
	var m masker
	if v = m.value(v); !m.changed {
		return text
	}
	return canon.String(v)
}

type masker struct{ changed bool }

func (m *masker) value(v any) any {
	switch v := v.(type) {
	case string:
		masked := Text(v)
		m.changed = m.changed || masked != v
		return masked
	case []any:
		for i := range v {
			v[i] = m.value(v[i])
		}
	case canon.Object:
		for i, member := range v {
			if isCredential(member) {
				v[i].Value, m.changed = mark, true
			} else {
				v[i].Value = m.value(member.Value)
			}
		}
	}
	return v
}

func isCredential(m canon.Member) bool {
	key := strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(m.Key))
	switch v := m.Value.(type) {
	case nil, bool:
		return false
	case float64:
		if strings.Contains(key, "token") { // a counter
			return false
		}
	case string:
		if v == "" || v == mark {
			return false
		}
	}
	return key == "authorization" || slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(key, word) })
}
