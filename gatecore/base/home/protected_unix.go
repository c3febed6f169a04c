//go:build unix

package home

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

func checkAccess(path string, info fs.FileInfo, forbidden fs.FileMode) error {
	if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != 0 && owner != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user\nmake it yours or root's", path)
	}
	if info.Mode()&forbidden != 0 {
		rights := "rwx"
		if forbidden == FromWriting {
			rights = "w"
		}
		return fmt.Errorf("%s is open to other users (mode %04o)\nrun: chmod go-%s %s", path, info.Mode().Perm(), rights, path)
	}
	// Whoever can write a folder can replace its files, unless it is sticky like /tmp.
	folder := filepath.Dir(path)
	if info, err := os.Stat(folder); err == nil && info.Mode()&0o002 != 0 && info.Mode()&fs.ModeSticky == 0 {
		return fmt.Errorf("%s is in a folder that anyone can write to\nmove it, or run: chmod o-w %s", path, folder)
	}
	return nil
}
