package store

import (
	"context"
	"database/sql"
	"fmt"
	"iter"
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

// Texts narrows a search to the calls whose arguments, as JSON, hold every text of one of its
// lists, in any case.
type Texts [][]string

// AnyText narrows nothing.
var AnyText = Texts{nil}

// Page is some of what a search finds, which may be nothing. Done of the store's Total calls have
// been looked at by then.
type Page struct {
	Calls       []Call
	Done, Total int
}

// A search reads a page at a time, so that it can be stopped and holds up no checkpoint. Most
// want only a few calls, so the first page is small.
const firstPage, fullPage = 256, 2048

// Search goes through the calls of these tools that hold the texts, the newest first.
func (s *Store) Search(tools []string, texts Texts) iter.Seq2[Page, error] {
	holds, args := texts.condition()
	holds = ` AND +c.tool IN (SELECT value FROM json_each(:tools)) AND ` + holds
	args = append(args, sql.Named("tools", list(tools)))
	trigrams := texts.trigrams()
	return func(yield func(Page, error) bool) {
		var inIndex, total int
		err := s.db.QueryRow(`SELECT `+indexed+`, coalesce(max(id), 0) FROM calls`).Scan(&inIndex, &total)
		if err != nil {
			yield(Page{}, s.explain(err))
			return
		}
		if trigrams == "" {
			inIndex = 0
		}
		for last, size := total, firstPage; last > 0; size = min(2*size, fullPage) {
			var calls []Call
			if last > inIndex {
				after := max(inIndex, last-size)
				calls, err = s.between(after, last, holds, args)
				last = after
			} else {
				calls, err = s.lookUp(trigrams, last, size, holds, args)
				last = 0
				if len(calls) == size {
					last = int(calls[size-1].ID) - 1
				}
			}
			if !yield(Page{calls, total - last, total}, err) || err != nil {
				return
			}
		}
	}
}

// between looks at each call in a range of ids.
func (s *Store) between(after, last int, holds string, args []any) ([]Call, error) {
	return query(s, callFields,
		`SELECT `+callColumns+` FROM calls c WHERE c.id > :after AND c.id <= :last`+holds+` ORDER BY c.id DESC`,
		append(args, sql.Named("after", after), sql.Named("last", last))...)
}

// lookUp looks only at the calls that the index has for the trigrams.
func (s *Store) lookUp(trigrams string, last, limit int, holds string, args []any) ([]Call, error) {
	return query(s, callFields, `SELECT `+callColumns+` FROM search CROSS JOIN calls c ON c.id = search.rowid
		WHERE search MATCH :trigrams AND search.rowid <= :last`+holds+` ORDER BY search.rowid DESC LIMIT :limit`,
		append(args, sql.Named("trigrams", trigrams), sql.Named("last", last), sql.Named("limit", limit))...)
}

// condition is the texts in SQL, on calls c.
func (t Texts) condition() (text string, args []any) {
	anyOf := []string{"false"}
	for _, texts := range t {
		all := []string{"true"}
		for _, text := range texts {
			name := fmt.Sprint("text", len(args))
			all = append(all, "c.input GLOB :"+name)
			args = append(args, sql.Named(name, anyCase(text)))
		}
		anyOf = append(anyOf, strings.Join(all, " AND "))
	}
	return "(" + strings.Join(anyOf, " OR ") + ")", args
}

// trigrams is the texts as a query of the index, or "" when those of some list are too short for it.
func (t Texts) trigrams() string {
	var anyOf []string
	for _, texts := range t {
		var all []string
		for _, text := range texts {
			for runes := []rune(text); len(runes) >= 3; runes = runes[1:] {
				all = append(all, `"`+strings.ReplaceAll(string(runes[:3]), `"`, `""`)+`"`)
			}
		}
		if all == nil {
			return ""
		}
		slices.Sort(all)
		anyOf = append(anyOf, "("+strings.Join(slices.Compact(all), " ")+")")
	}
	return strings.Join(anyOf, " OR ")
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
