package home_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/intutic/gatecore/base/home"
)

func TestWritingFollowsALinkAndKeepsTheFilesMode(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "new", "file"), filepath.Join(dir, "link")
	must(t, home.WriteJSON(file, "<old>"))
	must(t, os.Symlink(file, link))
	must(t, home.WriteFile(link, []byte("new"), 0o644))
	for path, want := range map[string]os.FileMode{
		file:               0o600,
		filepath.Dir(file): os.ModeDir | 0o700,
		link:               os.ModeSymlink | 0o777,
	} {
		if info, err := os.Lstat(path); err != nil || info.Mode() != want || read(t, file) != "new" {
			t.Errorf("%s is %v (%v)", path, info, err)
		}
	}
}

// withRoom runs write while no file may grow past a size, as on a disk that fills midway.
func withRoom(t *testing.T, size uint64, write func() error) error {
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: usual.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()
	return write()
}

const room = 1 << 20

func TestAWriteThatFailsMidwayLeavesTheOldFileAndNoOther(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, home.WriteFile(file, []byte("old"), 0o600))
	wantError(t, withRoom(t, room, func() error {
		return home.WriteFile(file, make([]byte, 2*room), 0o600)
	}), "cannot write "+file, "free some space")
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != 1 || read(t, file) != "old" {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestATornLogLineDoesNotTakeTheNextWithIt(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	must(t, home.Append(log, []byte("first\n")))
	wantError(t, withRoom(t, room, func() error {
		return home.Append(log, []byte(strings.Repeat("x", room)+"\n"))
	}), "cannot write", "free some space")
	must(t, home.Append(log, []byte("next\n")))
	if lines := strings.Fields(read(t, log)); len(lines) != 3 || lines[0] != "first" || lines[2] != "next" {
		t.Errorf("the log has %d lines", len(lines))
	}
}
