package home

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesKeepTheirTrueNumbersAndOffsets(t *testing.T) {
	var got []string
	err := EachLine(strings.NewReader("\ufeffone\r\n\r\n \t\n  two \nthr"), func(l Line) error {
		got = append(got, fmt.Sprint(l.Number, " ", string(l.Text), " ", l.End, " ", l.Ended))
		return nil
	})
	if want := []string{"1 one 8 true", "4 two 20 true", "5 thr 23 false"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestReadingGoesOnAfterALineOverTheLimit(t *testing.T) {
	full := strings.Repeat("x", MaxLineBytes)
	r := io.MultiReader(strings.NewReader(full), strings.NewReader("\n"), strings.NewReader(full),
		strings.NewReader("x\nend\n"))
	var got []string
	err := EachLine(r, func(l Line) error {
		got = append(got, fmt.Sprint(len(l.Text), l.TooLong))
		return nil
	})
	if want := []string{fmt.Sprint(MaxLineBytes, false), "0 true", "3 false"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestErrorsStopTheReading(t *testing.T) {
	broken := errors.New("broken")
	calls := 0
	if err := EachLine(strings.NewReader("a\nb\n"), func(Line) error {
		calls++
		return broken
	}); err != broken || calls != 1 {
		t.Errorf("the caller's error: %v after %d lines", err, calls)
	}
	r := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(broken))
	if err := EachLine(r, func(Line) error {
		return errors.New("a line cut by a read error was given")
	}); err != broken {
		t.Error(err)
	}
}

func FuzzEach(f *testing.F) {
	f.Add([]byte("\ufeffa\r\n\n b"))
	f.Add([]byte("\n\x00\xff\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		split := bytes.SplitAfter(data, []byte("\n"))
		err := EachLine(bytes.NewReader(data), func(l Line) error {
			source := split[l.Number-1]
			if len(l.Text) == 0 || !bytes.Contains(source, l.Text) || !bytes.HasSuffix(data[:l.End], source) {
				return fmt.Errorf("%+v is not the line %q", l, source)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}
