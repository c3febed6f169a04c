package home

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/intutic/gatecore/base/advice"
)

// Text decodes a file that a person saved, by its byte-order mark if it has one.
func Text(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// ReadText reads a whole file through Text.
func ReadText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(Text(f))
}

// WriteFile replaces a file by rename, so that no reader sees half of it. A link is followed,
// an existing file keeps its mode, and new folders are private. The error names the next step.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = maybe.WriteFile(path, data, mode)
	}
	return unwritable(path, err)
}

// unwritable explains a failed write by the file that was wanted, and not its temporary twin.
func unwritable(path string, err error) error {
	if err == nil {
		return nil
	}
	next := "make " + filepath.Dir(path) + " a folder that you can write to, then try again"
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
		if errno == syscall.ENOSPC || errno == syscall.EDQUOT || errno == syscall.EFBIG {
			next = "free some space on that disk, then try again"
		}
	}
	return advice.Errorf("cannot write %s: %w", path, err).Next("%s", next)
}

// WriteJSON writes a private, indented JSON file.
func WriteJSON(path string, v any) error { return WriteFile(path, JSON(v, "  "), 0o600) }

// JSON encodes v as every file and --json does: nothing escaped for HTML, and a final newline.
// It is for our own types, and panics on one that cannot be encoded.
func JSON(v any, indent string) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return b.Bytes()
}

// Append adds lines to a private log in one write, so that concurrent writers do not interleave.
func Append(path string, lines []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return unwritable(path, err)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return unwritable(path, err)
	}
	n, err := f.Write(lines)
	if err != nil && n > 0 {
		endTornLine(f)
	}
	return unwritable(path, errors.Join(err, f.Close()))
}

// endTornLine turns the last byte that a full disk took into a line break, which needs no new
// space. Otherwise the next line would be joined to the torn one, and lost with it.
func endTornLine(torn *os.File) {
	end, err := torn.Seek(0, io.SeekCurrent)
	if err != nil {
		return
	}
	if f, err := os.OpenFile(torn.Name(), os.O_WRONLY, 0); err == nil {
		_, _ = f.WriteAt([]byte{'\n'}, end-1)
		f.Close()
	}
}
