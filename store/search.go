package store

import (
	"context"
	"slices"
	"strings"
	"unicode"
)

// indexed is the last call that the search index holds.
const indexed = `coalesce((SELECT CAST(value AS INTEGER) FROM settings WHERE key = 'indexed'), 0)`

// indexStep calls are indexed at a time, so that other writers get their turn. Fewer than that
// are searched quickly enough without an index.
const indexStep = 4000

// Index brings the search index up to date. Search is right without it, only slower.
func (s *Store) Index(ctx context.Context, progress func(done, total int)) error {
	for ctx.Err() == nil {
		var done, total int
		if err := s.db.QueryRow(`SELECT `+indexed+`, coalesce(max(id), 0) FROM calls`).Scan(&done,
			&total); err != nil || total-done < indexStep {
			return s.explain(err)
		}
		progress(done, total)
		if err := s.write(func(t *tx) { t.index(indexStep) }); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// index adds the next n calls.
func (t *tx) index(n int64) {
	from := t.number(`SELECT ` + indexed)
	to := min(from+n, t.number(`SELECT max(id) FROM calls`))
	t.exec(`INSERT INTO search (rowid, input) SELECT id, input FROM calls WHERE id > ? AND id <= ?`, from, to)
	t.exec(`INSERT OR REPLACE INTO settings VALUES ('indexed', ?)`, to)
}

// Search finds the newest calls of these tools whose arguments, as JSON, hold the text in any case.
func (s *Store) Search(tools []string, text string, limit int) ([]Call, error) {
	const holds = ` AND +c.tool IN (SELECT value FROM json_each(?1)) AND c.input GLOB ?2 `
	var trigrams []string
	for runes := []rune(text); len(runes) >= 3; runes = runes[1:] {
		trigrams = append(trigrams, `"`+strings.ReplaceAll(string(runes[:3]), `"`, `""`)+`"`)
	}
	trigrams = slices.Compact(slices.Sorted(slices.Values(trigrams)))
	after := indexed
	if trigrams == nil {
		after = "0" // too short for the index
	}
	recent, err := query(s, callFields,
		`SELECT `+callColumns+` FROM calls c WHERE c.id > `+after+holds+`ORDER BY c.id DESC LIMIT ?3`,
		list(tools), anyCase(text), limit)
	if err != nil || trigrams == nil {
		return recent, err
	}
	older, err := query(s, callFields, `SELECT `+callColumns+` FROM search CROSS JOIN calls c ON c.id = search.rowid
		WHERE search MATCH ?4`+holds+`ORDER BY search.rowid DESC LIMIT ?3`, list(tools), anyCase(text),
		limit-len(recent), strings.Join(trigrams, " "))
	return append(recent, older...), err
}

// anyCase is a GLOB pattern for text anywhere. LIKE would fold the case of ASCII letters alone.
func anyCase(text string) string {
	pattern := "*"
	for _, r := range text {
		if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); lower != upper || strings.ContainsRune("*?[", r) {
			pattern += "[" + string(lower) + string(upper) + "]"
		} else {
			pattern += string(r)
		}
	}
	return pattern + "*"
}
