package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"github.com/gofrs/flock"
)

// tx is a write transaction. It keeps its first error, after which it does nothing, so a
// sequence of statements reads as one.
type tx struct {
	*sql.Tx
	prepared map[string]*sql.Stmt
	// added counts new calls by tool, for the tallies.
	added map[string]int
	// firstAdded is the id of the first new call, or 0.
	firstAdded int64
	// anyForgotten, past and redealt are looked up once, when a call is first stored.
	anyForgotten *bool
	past         *past
	redealt      *Deal
	err          error
}

// begin waits its turn. SQLite's writers only poll for the lock, so an import that takes it again
// at once would keep a reviewer's label waiting to the end. Here it queues behind whoever is polling.
func (s *Store) begin() (*sql.Tx, error) {
	turn := flock.New(s.path + ".turn")
	if err := turn.Lock(); err != nil {
		return nil, err
	}
	defer turn.Close()
	return s.writer.Begin()
}

func (s *Store) write(do func(*tx)) error {
	begun, err := s.begin()
	if err != nil {
		return s.explain(err)
	}
	defer begun.Rollback()
	t := &tx{Tx: begun, prepared: map[string]*sql.Stmt{}, added: map[string]int{}}
	do(t)
	for tool, n := range t.added {
		t.exec(`INSERT INTO tallies VALUES (?1, ?2) ON CONFLICT DO UPDATE SET calls = calls + ?2`, tool, n)
	}
	if t.firstAdded != 0 {
		t.countMixes(1, `id >= ?`, t.firstAdded)
	}
	if t.err != nil {
		return s.explain(t.err)
	}
	return s.explain(begun.Commit())
}

func (t *tx) prepare(query string) *sql.Stmt {
	if t.prepared[query] == nil && t.err == nil {
		t.prepared[query], t.err = t.Prepare(query)
	}
	return t.prepared[query]
}

// exec runs a statement, and reports whether it changed a row and the id of the last one inserted.
func (t *tx) exec(query string, args ...any) (id int64, changed bool) {
	stmt := t.prepare(query)
	if t.err != nil {
		return 0, false
	}
	var result sql.Result
	result, t.err = stmt.Exec(args...)
	if t.err != nil {
		return 0, false
	}
	id, _ = result.LastInsertId()
	n, _ := result.RowsAffected()
	return id, n > 0
}

// number runs a query for one integer, which is 0 when there is no row or it is NULL.
func (t *tx) number(query string, args ...any) int64 {
	stmt := t.prepare(query)
	if t.err != nil {
		return 0
	}
	var n sql.NullInt64
	if err := stmt.QueryRow(args...).Scan(&n); !errors.Is(err, sql.ErrNoRows) {
		t.err = err
	}
	return n.Int64
}

// query reads every row into a T, whose fields in column order come from fields.
func query[T any](s *Store, fields func(*T) []any, text string, args ...any) ([]T, error) {
	rows, err := s.db.Query(text, args...)
	if err != nil {
		return nil, s.explain(err)
	}
	all, err := scan(rows, fields)
	return all, s.explain(err)
}

// queryIn is query inside a transaction.
func queryIn[T any](t *tx, fields func(*T) []any, text string, args ...any) (all []T) {
	if t.err != nil {
		return nil
	}
	rows, err := t.Query(text, args...)
	if err == nil {
		all, err = scan(rows, fields)
	}
	t.err = err
	return all
}

func scan[T any](rows *sql.Rows, fields func(*T) []any) ([]T, error) {
	defer rows.Close()
	var all []T
	var row T
	for into := fields(&row); rows.Next(); all = append(all, row) {
		if len(all) == cap(all) {
			all = slices.Grow(all, len(all)) // append alone grows a long slice by a quarter at a time
		}
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
	}
	return all, rows.Err()
}

func column[T any](v *T) []any { return []any{v} }

// list passes a slice as one parameter, for json_each.
func list[T any](values []T) string {
	text, _ := json.Marshal(append([]T{}, values...))
	return string(text)
}
