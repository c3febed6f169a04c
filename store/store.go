// Package store is the studio's SQLite database: its schema, its migrations and every query on
// it. Several processes may use one store at once. It is not public API.
package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db   *sql.DB
	path string
}

// A writer takes the lock as it begins and waits its turn. synchronous(FULL) puts a label on
// the disk before it is shown as saved; secure_delete is what lets a call be forgotten.
const options = "?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(FULL)" +
	"&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=cache_size(-49152)"

// Open opens the store at path, creating or migrating it as needed.
func Open(path string) (*Store, error) {
	s := &Store{path: path}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, s.explain(err)
	}
	if err := createPrivate(path); err != nil {
		return nil, s.explain(err)
	}
	var err error
	if s.db, err = sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+options); err != nil {
		return nil, s.explain(err)
	}
	if err := s.migrate(migrations()); err != nil {
		s.db.Close()
		return nil, err
	}
	return s, nil
}

// createPrivate makes the file if it is missing; SQLite gives its journal the same mode. It must
// not open an existing store, since closing any descriptor drops the process's locks on the file.
func createPrivate(path string) error {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

// Close releases the store.
func (s *Store) Close() error { return s.explain(s.db.Close()) }

// explain says what a failure of the disk or the file means, and what to do about it.
func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	code := sqlite3.SQLITE_CANTOPEN
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		code = e.Code() & 0xff
	} else if _, ok := errors.AsType[*os.PathError](err); !ok {
		return err
	}
	next := "what was saved before is intact; try again"
	switch code {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		next = "the disk may be full: free some space and try again; what was saved before is intact"
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		next = "make its folder writable, or choose another with --home"
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		next = "the store is damaged and was left as it is: restore a copy, or salvage it with sqlite3's .recover"
	case sqlite3.SQLITE_BUSY:
		next = "another process has been writing to it for 30 seconds; try again when it is done"
	}
	return fmt.Errorf("the store %s: %s\n%s", s.path, err.Error(), next)
}

// tx is a write transaction. It keeps its first error, after which it does nothing, so a
// sequence of statements reads as one.
type tx struct {
	*sql.Tx
	prepared map[string]*sql.Stmt
	// added counts new calls by tool, for the tallies.
	added map[string]int
	err   error
}

func (s *Store) write(do func(*tx)) error {
	begun, err := s.db.Begin()
	if err != nil {
		return s.explain(err)
	}
	defer begun.Rollback()
	t := &tx{Tx: begun, prepared: map[string]*sql.Stmt{}, added: map[string]int{}}
	do(t)
	for tool, n := range t.added {
		t.exec(`INSERT INTO tallies VALUES (?1, ?2) ON CONFLICT DO UPDATE SET calls = calls + ?2`, tool, n)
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
	if result, t.err = stmt.Exec(args...); t.err != nil {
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
	defer rows.Close()
	var all []T
	var row T
	for into := fields(&row); rows.Next(); all = append(all, row) {
		if err := rows.Scan(into...); err != nil {
			return nil, s.explain(err)
		}
	}
	return all, s.explain(rows.Err())
}

func column[T any](v *T) []any { return []any{v} }

// list passes a slice as one parameter, for json_each.
func list[T any](values []T) string {
	text, _ := json.Marshal(append([]T{}, values...))
	return string(text)
}
