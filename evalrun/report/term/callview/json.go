package callview

import (
	"strings"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/base/canon"
)

// jsonWriter lays a value out as indented JSON.
type jsonWriter struct {
	rows []row
	fold bool
}

func jsonRows(value any, fold bool) []row {
	w := jsonWriter{fold: fold}
	w.start(0)
	w.value(value, 0)
	return w.rows
}

// asideRows lists the arguments that stand beside a call's subject, faintly and without quotes.
func asideRows(args canon.Object, fold bool) (rows []row) {
	for _, m := range args {
		text, ok := m.Value.(string)
		if !ok {
			text = canon.Compact(m.Value)
		}
		value := []span{{text, &theme.Faint}}
		if fold {
			value = shorten(value[0], foldedString)
		}
		rows = append(rows, row{span{"·", &theme.Border}, append([]span{{m.Key + ": ", &theme.Comment}}, value...)})
	}
	return rows
}

func (w *jsonWriter) start(depth int) {
	w.rows = append(w.rows, row{spans: []span{{strings.Repeat("  ", depth), nil}}})
}

func (w *jsonWriter) write(spans ...span) {
	last := &w.rows[len(w.rows)-1]
	last.spans = append(last.spans, spans...)
}

func (w *jsonWriter) value(value any, depth int) {
	switch v := value.(type) {
	case canon.Object:
		w.container("{", "}", "key", len(v), depth, func(i int) {
			w.write(span{canon.String(v[i].Key), &theme.Key}, span{": ", &theme.Faint})
			w.value(v[i].Value, depth+1)
		})
	case []any:
		w.container("[", "]", "item", len(v), depth, func(i int) { w.value(v[i], depth+1) })
	case string:
		if text := (span{canon.String(v), &theme.String}); w.fold {
			w.write(shorten(text, foldedString)...)
		} else {
			w.write(text)
		}
	default:
		w.write(span{canon.String(v), &theme.Literal})
	}
}

func (w *jsonWriter) container(open, shut, noun string, size, depth int, member func(i int)) {
	w.write(span{open, &theme.Faint})
	switch {
	case size == 0:
	case w.fold && depth >= foldedDepth:
		w.write(span{"⋯ " + count(size, noun), &theme.Ask})
	default:
		for i := range size {
			w.start(depth + 1)
			// The arguments themselves are never counted away, only what is inside them.
			if w.fold && depth > 0 && i == foldedMembers {
				w.write(span{"⋯ " + count(size-i, "more "+noun), &theme.Ask})
				break
			}
			member(i)
			if i < size-1 {
				w.write(span{",", &theme.Faint})
			}
		}
		w.start(depth)
	}
	w.write(span{shut, &theme.Faint})
}
