package home

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/intutic/gatecore/base/advice"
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
		return nil, advice.Errorf("%s is not an absolute path, and an agent chooses its own directory", path).
			Next("write %s", abs)
	}
	info, err := CheckProtected(path, forbidden)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, advice.Errorf("%s is not a regular file", path).Next("name a file")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, advice.About(err).Next("make it readable")
	}
	defer f.Close()
	if opened, err := f.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, advice.Errorf("%s was replaced while it was opened", path).Next("try again")
	}
	return io.ReadAll(io.LimitReader(f, int64(limit)+1))
}

// CheckProtected refuses a file or folder that another user could have changed or read. It never
// repairs one, since it may have been tampered with already.
func CheckProtected(path string, forbidden fs.FileMode) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, advice.Errorf("%s: %w", path, errors.Unwrap(err)).Next("check the path")
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return nil, advice.Errorf("%s is a symbolic link", path).Next("name what it points to")
	}
	return info, checkAccess(path, info, forbidden)
}
