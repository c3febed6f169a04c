package secrets

import (
	"reflect"

	"example.com/intutic/gatecore/base/canon"
)

// Excerpt masks v and fits it within a limit, and says which of the two changed it.
func (m Masker) Excerpt(v any, limit int) (text string, redacted, cut bool) {
	// Text this far past the limit will not be kept, so it is not searched.
	v = mapStrings(v, func(s string) string {
		short := canon.CutBytes(s, 8*limit)
		cut = cut || len(short) < len(s)
		return short
	})
	clean := m.Value(v)
	text, shortened := fit(clean, limit)
	return text, !reflect.DeepEqual(clean, v), cut || shortened
}

// fit is the canonical JSON of v within a limit. It shortens the longest strings first, so that
// a file's content does not push out its path. Only a value with too many parts is cut as text.
func fit(v any, limit int) (text string, cut bool) {
	text = canon.String(v)
	if len(text) <= limit {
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
