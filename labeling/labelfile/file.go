// Package labelfile reads and writes files of labelled calls, as JSON lines or CSV. It is not public API.
package labelfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/labeling"

	"example.com/intutic/store"
)

const rowExample = `each line is like {"id":"c1","label":"refuse","tool":"Bash","toolInput":{"command":"ls"}}`

// ErrTooLong is the fault of a line that is past the limit.
var ErrTooLong = errors.New("the line is over the limit of 64 MiB")

// EachRow gives every row of a JSONL or CSV file to each, with the reason if it does not read.
func EachRow(path string, r io.Reader, each func(Row, error) error) error {
	if isCSV(path) {
		return eachRecord(path, r, each)
	}
	in := bufio.NewReader(r)
	head, _ := in.Peek(512)
	head = bytes.TrimSpace(head)
	if bytes.HasPrefix(head, []byte("[")) || bytes.HasPrefix(head, []byte("{\n")) ||
		bytes.HasPrefix(head, []byte("{\r\n")) {
		return Fault{advice.Errorf("%s:1: this is an array or indented JSON, and must be one object a line", path).
			Next("convert it with jq -c; %s", rowExample)}
	}
	return home.EachLine(in, func(line home.Line) error {
		row, err := ParseRow(line.Text)
		if line.TooLong {
			err = ErrTooLong
		} else if err != nil && !line.Ended && !bytes.HasSuffix(line.Text, []byte("}")) {
			err = fmt.Errorf("the last line is half-written: %w", err)
		}
		row.Line = line.Number
		return each(row, err)
	})
}

func isCSV(path string) bool { return strings.EqualFold(filepath.Ext(path), ".csv") }

// File is a file in which every row is labelled.
type File struct {
	Path string
	// Hash is the SHA-256 of its text.
	Hash string
	Rows []Row
}

// Read reads a labels file for an evaluation. Its first bad line is an error, since leaving
// a case out would change the result.
func Read(path string) (*File, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, advice.About(err).Next("name a labels file, or make one with intutic labels export")
	}
	file := &File{Path: path, Hash: canon.SHA256(string(raw))}
	lineOf := map[string]int{}
	err = EachRow(path, home.Text(bytes.NewReader(raw)), func(row Row, err error) error {
		switch {
		case err != nil:
		case row.Label == "":
			err = errors.New(`there is no "label"`)
		case row.Name == "" && !isCSV(path):
			err = errors.New(`there is no "id"`)
		case row.Name != "" && lineOf[row.Name] != 0:
			err = fmt.Errorf("the id %s is on line %d too", row.Name, lineOf[row.Name])
		}
		if err != nil && isCSV(path) {
			return advice.Errorf("%s:%d: %w", path, row.Line, err).Next("correct the record, or remove it")
		} else if err != nil {
			return advice.Errorf("%s:%d: %w", path, row.Line, err).Next("%s", rowExample)
		}
		lineOf[row.Name], row.Name = row.Line, cmp.Or(row.Name, twin.Key(row.Twin).String())
		file.Rows = append(file.Rows, row)
		return nil
	})
	return file, err
}

// Items gives the file's calls in its order, one for a group of twins unless their labels differ.
// An item is Fresh when a row says so, and Seen when a row or the store does. It also names the
// rows that were folded into another.
func (f *File) Items(b *labeling.Book) (items []labeling.Item, twins []string, err error) {
	unstored := make([]store.Call, len(f.Rows))
	for i, row := range f.Rows {
		unstored[i] = row.Call
	}
	if err := b.Store.Recognise(unstored); err != nil {
		return nil, nil, err
	}
	pools, err := b.Pools()
	calls, items := make([]labeling.Item, 0, len(f.Rows)), make([]labeling.Item, 0, len(f.Rows))
	byHash, fresh := map[string]int{}, map[int64]bool{}
	for _, row := range f.Rows {
		if row.Context != "" {
			row.Twin = b.Key(row.Call.Call)
		}
		fresh[row.Twin] = fresh[row.Twin] || row.Pool == labeling.PoolFresh
		pools[row.Twin] = pools[row.Twin] || row.Pool == labeling.PoolExplore
		if _, known := byHash[string(row.Hash)]; !known {
			byHash[string(row.Hash)], calls = len(calls), append(calls, labeling.Item{Call: row.Call})
		} else {
			twins = append(twins, row.Name)
		}
		item := &calls[byHash[string(row.Hash)]]
		item.Review = labeling.Settle(append(item.Opinions, row.Opinion))
	}
	type group struct {
		twin  int64
		label labeling.Label
	}
	have := map[group]bool{}
	for _, item := range calls {
		if g := (group{item.Twin, item.Label}); !have[g] {
			item.Fresh, item.Seen, have[g] = fresh[item.Twin], pools[item.Twin], true
			items = append(items, item)
		} else {
			twins = append(twins, item.Name)
		}
	}
	return items, twins, err
}

// Fault is a fault of one file, which need not stop the import of others.
type Fault struct{ Err error }

func (e Fault) Unwrap() error { return e.Err }

func (e Fault) Error() string { return e.Err.Error() }
