//go:build unix

package home

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/advice"
)

func TestOnlyAFileThatOthersCannotTouchIsRead(t *testing.T) {
	file := func(folderMode, mode fs.FileMode) string {
		path := filepath.Join(t.TempDir(), "f")
		os.WriteFile(path, []byte("0123456789"), 0o600)
		os.Chmod(path, mode)
		os.Chmod(filepath.Dir(path), folderMode)
		return path
	}
	link := filepath.Join(t.TempDir(), "link")
	os.Symlink(file(0o700, 0o600), link)
	for _, c := range []struct {
		path      string
		forbidden fs.FileMode
		want      string
	}{
		{file(0o755, 0o644), FromWriting, "01234"},
		{file(0o777|fs.ModeSticky, 0o600), FromAnyone, "01234"},
		{file(0o755, 0o664), FromWriting, "run: chmod go-w "},
		{file(0o755, 0o640), FromAnyone, "run: chmod go-rwx "},
		{file(0o777, 0o600), FromAnyone, "a folder that anyone can write to"},
		{link, FromWriting, "symbolic link"},
		{"f", FromWriting, "not an absolute path"},
		{filepath.Dir(file(0o700, 0o600)), FromWriting, "not a regular file"},
		{link + "x", FromWriting, "no such file"},
	} {
		data, err := ReadProtected(c.path, 4, c.forbidden)
		if err == nil && string(data) != c.want || err != nil && !strings.Contains(advice.Of(err).String(), c.want) {
			t.Errorf("got %q, %v; want %q", data, err, c.want)
		}
	}
}
