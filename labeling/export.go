package labeling

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/store"
)

// Export gives a row for every reviewer's label, or else for every unlabelled call, of one pool or
// with "" of both. Rows hold no answer, and are in an order that keeps a file's diffs small.
func (b *Book) Export(pool string, unlabelled bool) ([]Row, error) {
	items, err := b.exported(unlabelled)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(items, func(x, y Item) int { return cmp.Or(cmp.Compare(x.Title(), y.Title()), bytes.Compare(x.Hash, y.Hash)) })
	var rows []Row
	taken := map[string]bool{}
	for _, item := range items {
		if pool != "" && item.Pool() != pool {
			continue
		}
		opinions := slices.DeleteFunc(slices.Clone(item.Opinions), func(o Opinion) bool { return o.Label == "" })
		if unlabelled {
			opinions = []Opinion{{}}
		}
		for _, o := range opinions {
			row := Row{Call: item.Call, Opinion: o, Pool: item.Pool()}
			for _, row.Name = range []string{item.Title(), item.Title() + "@" + o.Reviewer, item.Short() + "@" + o.Reviewer} {
				if !taken[row.Name] {
					break
				}
			}
			taken[row.Name], rows = true, append(rows, row)
		}
	}
	return rows, nil
}

func (b *Book) exported(unlabelled bool) ([]Item, error) {
	if unlabelled {
		set, err := b.Load(All)
		return slices.DeleteFunc(set.Items, func(i Item) bool { return i.Touched() }), err
	}
	g, err := b.gather()
	if err != nil {
		return nil, err
	}
	calls, err := b.Store.Calls(slices.Collect(maps.Keys(g.reviews)))
	var items []Item
	for _, c := range calls {
		// Every label goes out: a twin's, and one on a tool that the rule no longer names.
		if item, _ := g.item(c); c.Flags&store.Forgotten == 0 {
			items = append(items, item)
		}
	}
	return items, err
}

// WriteJSONL writes rows as a labels file.
func WriteJSONL(w io.Writer, rows []Row) error {
	for _, row := range rows {
		if _, err := w.Write(safetext.JSON([]byte(canon.Compact(row.fields()) + "\n"))); err != nil {
			return err
		}
	}
	return nil
}

// isPlain reports whether text can stand in a cell as it is, and be read back the same.
func isPlain(text string) bool {
	return strings.TrimSpace(text) != "" && !strings.Contains(text, "\r") && safetext.Block(text) == text
}

func csvCell(column string, value any) string {
	cell, isText := value.(string)
	if !isText || column == "toolInput" {
		cell = string(safetext.JSON([]byte(canon.Compact(value))))
	}
	if cell = safetext.Block(cell); isFormula(cell) {
		return "'" + cell
	}
	return cell
}
