package session

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
)

// lockWait is short because an agent is waiting. The lock is never held while a model answers.
const lockWait = 250 * time.Millisecond

// Store keeps one JSON file of type T for each key, in a private folder that hooks share.
type Store[T any] struct {
	// Root is the folder that --state-db names, and Name this store's folder in it.
	Root, Name string
	// Past these limits the files that changed longest ago go. MaxBytes and Idle may be 0, for none.
	MaxFiles, MaxBytes int
	Idle               time.Duration
}

// Key joins the parts that name a session.
func Key(parts ...string) string { return canon.SHA256(canon.String(parts)) }

// Read gives the value under key: the zero value if there is none, or it has been idle too long.
func (s Store[T]) Read(key string) (value T, err error) {
	path := filepath.Join(s.Root, s.Name, key+".json")
	info, err := home.CheckProtected(path, home.FromAnyone)
	if errors.Is(err, fs.ErrNotExist) || err == nil && s.expired(info) {
		return value, nil
	} else if err != nil {
		return value, err
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return value, advice.Errorf("%s: %w", path, err).Next("delete the file, and start a new session")
	}
	return value, nil
}

func (s Store[T]) expired(info fs.FileInfo) bool {
	return s.Idle > 0 && time.Since(info.ModTime()) > s.Idle
}

// Update changes the value under key, as one step among all processes.
func (s Store[T]) Update(key string, change func(*T)) error {
	dir := filepath.Join(s.Root, s.Name)
	for _, folder := range []string{s.Root, dir} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return advice.Errorf("cannot keep session state: %w", err).
				Next("pass --state-db a folder of its own, not a file")
		}
		if _, err := home.CheckProtected(folder, home.FromAnyone); err != nil {
			return err
		}
	}
	lock := flock.New(dir + ".lock")
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return advice.Errorf("cannot lock %s: %w", lock.Path(), err).Next("look for a hook that hangs")
	}
	defer lock.Unlock()

	value, err := s.Read(key)
	if err != nil {
		return err
	}
	change(&value)
	path := filepath.Join(dir, key+".json")
	_, absent := os.Lstat(path)
	if err := home.WriteFile(path, home.JSON(value, ""), 0o600); err != nil {
		return err
	}
	if absent == nil && s.MaxBytes == 0 { // nothing that is limited has grown
		return nil
	}
	return s.evict(dir, key+".json")
}

func (s Store[T]) evict(dir, keep string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var others []fs.FileInfo
	size := 0
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() == keep {
			size = int(info.Size())
		} else if err == nil && filepath.Ext(entry.Name()) == ".json" {
			others = append(others, info)
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, info := range others {
		size += int(info.Size())
		if i+1 >= s.MaxFiles || s.MaxBytes > 0 && size > s.MaxBytes || s.expired(info) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, info.Name())))
		}
	}
	return err
}
