package home

import (
	"bufio"
	"bytes"
	"io"
)

// MaxLineBytes is the longest line that is read. Transcripts hold whole files on one line.
const MaxLineBytes = 64 << 20

// Line is one line that is not blank.
type Line struct {
	// Number counts from 1, blank lines included.
	Number int
	// Text has no byte-order mark and no white space around it. It is valid until the next line.
	Text []byte
	// End is the offset just past the line and its newline.
	End int64
	// Ended is false for a last line with no newline, which may still be being written.
	Ended bool
	// TooLong marks a line of over MaxBytes; it has no Text.
	TooLong bool
}

// EachLine gives every line of r to each, and stops at the first error from either.
func EachLine(r io.Reader, each func(Line) error) error {
	in := bufio.NewReaderSize(r, 64<<10)
	var line Line
	var text []byte
	for {
		start := line.End
		text = text[:0]
		err := bufio.ErrBufferFull
		for err == bufio.ErrBufferFull {
			var part []byte
			part, err = in.ReadSlice('\n')
			line.End += int64(len(part))
			part, line.Ended = bytes.CutSuffix(part, []byte("\n"))
			size := line.End - start
			if line.Ended {
				size--
			}
			line.TooLong = size > MaxLineBytes
			if line.TooLong {
				text = text[:0]
			} else {
				text = append(text, part...)
			}
		}
		if err != nil && err != io.EOF {
			return err
		}
		line.Number++
		// Files joined with cat have a mark on later lines too.
		line.Text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
		if line.TooLong || len(line.Text) > 0 {
			if err := each(line); err != nil {
				return err
			}
		}
		if !line.Ended {
			return nil
		}
	}
}
