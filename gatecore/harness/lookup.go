package harness

import (
	"strconv"
	"strings"

	"example.com/intutic/gatecore/base/canon"
)

// lookup gives the first value that is not null among paths such as "cwd roots.0". An empty
// string gives way to a later path.
func lookup(payload canon.Object, paths string) (found any) {
	for path := range strings.FieldsSeq(paths) {
		var v any = payload
		for step := range strings.SplitSeq(path, ".") {
			v = child(v, step)
		}
		if v == "" {
			found = v
		} else if v != nil {
			return v
		}
	}
	return found
}

func child(parent any, step string) (v any) {
	switch parent := parent.(type) {
	case canon.Object:
		v, _ = parent.Get(step)
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i < len(parent) {
			v = parent[i]
		}
	}
	return v
}

func text(payload canon.Object, paths string) string {
	s, _ := lookup(payload, paths).(string)
	return s
}
