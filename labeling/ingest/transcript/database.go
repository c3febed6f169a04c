package transcript

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver

	"example.com/intutic/gatecore/base/home"
)

var errOtherDatabase = errors.New("the database has no OpenCode sessions")

const (
	countTables = `SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name IN ('session', 'part')`
	// Each row gains the fields that a part file has, and its session's directory.
	selectParts = `
		SELECT part.rowid, octet_length(data) > ?1, CASE
			WHEN octet_length(data) > ?1 THEN ''
			WHEN NOT json_valid(data) THEN ''
			ELSE json_set(data, '$.sessionID', session_id, '$.messageID', message_id,
				'$.directory', coalesce((SELECT directory FROM session WHERE id = session_id), ''))
		END FROM part WHERE data IS NOT NULL ORDER BY part.rowid`
)

// eachPart reads OpenCode's database, which OpenCode may be writing at the same time.
func eachPart(ctx context.Context, path string, each func(home.Line) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer db.Close()

	var tables int
	if err := db.QueryRowContext(ctx, countTables).Scan(&tables); err != nil {
		return err
	}
	if tables != 2 {
		return errOtherDatabase
	}
	rows, err := db.QueryContext(ctx, selectParts, home.MaxLineBytes)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		line := home.Line{Ended: true}
		if err := rows.Scan(&line.Number, &line.TooLong, &line.Text); err != nil {
			return err
		}
		if err := each(line); err != nil {
			return err
		}
	}
	return rows.Err()
}
