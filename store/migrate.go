package store

import (
	"embed"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"

	"example.com/intutic/gatecore/base/advice"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations lists the scripts in order. Script n takes a store from version n-1 to n.
func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql")
	scripts := make([]string, len(names))
	for i, name := range names {
		text, _ := migrationFiles.ReadFile(name)
		scripts[i] = string(text)
	}
	return scripts
}

func (s *Store) version(newest int) (int, error) {
	var version int
	if err := s.db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return 0, s.explain(err)
	}
	if version > newest {
		return 0, advice.Errorf("the store %s has format %d, and this intutic knows only up to %d",
			s.path, version, newest).
			Next("upgrade intutic; the store was left as it is")
	}
	return version, nil
}

func (s *Store) migrate(scripts []string) error {
	if version, err := s.version(len(scripts)); err != nil || version == len(scripts) {
		return err
	}
	// Neither the backup nor the change of journal can run in a transaction, so a file lock
	// keeps other processes out.
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return s.explain(err)
	}
	defer lock.Close()
	version, err := s.version(len(scripts))
	if err != nil || version == len(scripts) {
		return err
	}
	if version > 0 {
		err = s.backUp(fmt.Sprintf("%s.v%d.bak", s.path, version))
	} else {
		_, err = s.db.Exec(`PRAGMA journal_mode = WAL`)
	}
	if err != nil {
		return s.explain(err)
	}
	return s.write(func(t *tx) {
		for _, script := range append(scripts[version:], fmt.Sprint(`PRAGMA user_version = `, len(scripts))) {
			if t.err == nil {
				_, t.err = t.Exec(script)
			}
		}
		if version > 0 && version < keysChanged {
			t.rekey()
		}
		if version > 0 && version < mixesCame {
			t.mixAll()
		}
	})
}

func (s *Store) backUp(path string) error {
	if err := os.WriteFile(path+".part", nil, 0o600); err != nil {
		return err
	}
	if _, err := s.db.Exec(`VACUUM INTO ?`, path+".part"); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}

// Check runs SQLite's own test of the file's integrity.
func (s *Store) Check() error {
	findings, err := query(s, column[string], `PRAGMA integrity_check(1)`)
	if err == nil && findings[0] != "ok" {
		err = advice.Errorf("the store %s is damaged: %s", s.path, findings[0]).
			Next("restore a copy, or salvage it with sqlite3's .recover")
	}
	return err
}
