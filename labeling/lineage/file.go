package lineage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
)

// File is where a workspace names its lineages.
const File = ".intutic/lineages.jsonl"

// entry is a line of the file. Nothing in it depends on who wrote it or when, so two clones that
// each write the file write the same.
type entry struct {
	Name string `json:"lineage"`
	// Ref and Wording are the rule's as it last was.
	Ref     string `json:"rule"`
	Wording string `json:"wording"`
	// Generation is higher for a rule that came to the workspace later.
	Generation int `json:"generation"`

	// lineage is the store's number for it.
	lineage int64
}

// ValidName matches the name of a lineage.
var ValidName = regexp.MustCompile(`^[0-9a-f]{12}$`)

// conflictMark matches what git leaves between the two sides of a merge. Both sides are right.
var conflictMark = regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})`)

func read(root string) (entries []entry, text []byte, err error) {
	path := filepath.Join(root, File)
	text, err = home.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, advice.About(err).Next("make the file readable")
	}
	err = home.EachLine(bytes.NewReader(text), func(line home.Line) error {
		if conflictMark.Match(line.Text) {
			return nil
		}
		var e entry
		if json.Unmarshal(line.Text, &e) != nil || !ValidName.MatchString(e.Name) || e.Ref == "" {
			return advice.Errorf("%s:%d: this line does not name a lineage and its rule", path, line.Number).
				Next("restore the file from git, or delete the line: the store keeps the history that it knows")
		}
		e.Generation = max(e.Generation, 1)
		entries = append(entries, e)
		return nil
	})
	return entries, text, err
}

// encode sorts the entries, and keeps one line for each name of each rule.
func encode(entries []entry) (text []byte) {
	entries = slices.SortedFunc(slices.Values(entries), func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.Ref, y.Ref), cmp.Compare(x.Name, y.Name), y.Generation-x.Generation,
			cmp.Compare(x.Wording, y.Wording))
	})
	for _, e := range slices.CompactFunc(entries, func(x, y entry) bool { return x.Ref == y.Ref && x.Name == y.Name }) {
		text = append(text, home.JSON(e, "")...)
	}
	return text
}

// write replaces the file if it would say something else.
func write(root string, entries []entry, was []byte) error {
	path, text := filepath.Join(root, File), encode(entries)
	if bytes.Equal(text, bytes.ReplaceAll(was, []byte("\r"), nil)) {
		return nil
	}
	// Rules that a flag names may be tried in any folder, which that does not make a workspace.
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil
	}
	if err := home.WriteFile(path, text, 0o644); err != nil {
		return err
	}
	return MergeByUnion(filepath.Dir(path), "/"+filepath.Base(path))
}

// MergeByUnion tells git to keep the lines of both sides when it merges the files in a folder that
// match a pattern, so that they never conflict.
func MergeByUnion(dir, pattern string) error {
	path, line := filepath.Join(dir, ".gitattributes"), pattern+" merge=union"
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Contains(text, []byte(line)) {
		return nil
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return home.WriteFile(path, append(text, line+"\n"...), 0o644)
}
