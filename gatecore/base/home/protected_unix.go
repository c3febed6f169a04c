//go:build unix

package home

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"example.com/intutic/gatecore/base/advice"
)

func checkAccess(path string, info fs.FileInfo, forbidden fs.FileMode) error {
	if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != 0 && owner != os.Geteuid() {
		return advice.Errorf("%s belongs to another user", path).Next("make it yours or root's")
	}
	if info.Mode()&forbidden != 0 {
		rights := "rwx"
		if forbidden == FromWriting {
			rights = "w"
		}
		return advice.Errorf("%s is open to other users (mode %04o)", path, info.Mode().Perm()).
			Next("run: chmod go-%s %s", rights, path)
	}
	// Whoever can write a folder can replace its files, unless it is sticky like /tmp.
	folder := filepath.Dir(path)
	if info, err := os.Stat(folder); err == nil && info.Mode()&0o002 != 0 && info.Mode()&fs.ModeSticky == 0 {
		return advice.Errorf("%s is in a folder that anyone can write to", path).
			Next("move it, or run: chmod o-w %s", folder)
	}
	return nil
}
