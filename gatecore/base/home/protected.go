package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The permissions that a file must not give to its group or to others.
const (
	FromWriting fs.FileMode = 0o022
	FromAnyone  fs.FileMode = 0o077
)

// ReadProtected returns the bytes of a regular file that CheckProtected accepts, or limit+1 of them
// when it is longer than limit.
func ReadProtected(path string, limit int, forbidden fs.FileMode) ([]byte, error) {
	if !filepath.IsAbs(path) {
		abs, _ := filepath.Abs(path)
		return nil, fmt.Errorf("%s is not an absolute path, and an agent chooses its own directory\nwrite %s", path, abs)
	}
	info, err := CheckProtected(path, forbidden)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file\nname a file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w\nmake it readable", err)
	}
	defer f.Close()
	if opened, err := f.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, fmt.Errorf("%s was replaced while it was opened\ntry again", path)
	}
	return io.ReadAll(io.LimitReader(f, int64(limit)+1))
}

// CheckProtected refuses a file or folder that another user could have changed or read. It never
// repairs one, since it may have been tampered with already.
func CheckProtected(path string, forbidden fs.FileMode) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w\ncheck the path", path, errors.Unwrap(err))
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return nil, fmt.Errorf("%s is a symbolic link\nname what it points to", path)
	}
	return info, checkAccess(path, info, forbidden)
}
