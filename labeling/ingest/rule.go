package ingest

import (
	"fmt"

	"example.com/intutic/labeling"
	"example.com/intutic/labeling/labelfile"
)

// OtherRule is the question, or the error, of a file that was exported from another rule than the
// one that it is being imported into.
type OtherRule struct {
	File string
	Line int
	// From and Into are refs.
	From, Into string
}

func (o OtherRule) Error() string {
	return fmt.Sprintf("%s:%d: these labels were given for the rule %s, and this is %s", o.File, o.Line, o.From, o.Into)
}

// Advice implements advice.Giver.
func (o OtherRule) Advice() string {
	return "name their rule with --rule, or pass --yes if they hold for this one too"
}

// crossing is a ref whose labels may go to a lineage.
type crossing struct {
	from string
	into int64
}

// open finds the rule for a file at its first label, and admits each row to it.
func (m *merging) open(path string, row labelfile.Row) error {
	if m.book == nil && row.RuleRef != "" && m.run.BookOf != nil {
		m.book, _ = m.run.BookOf(row.RuleRef) // without that rule here, the usual one is asked about
	}
	if m.book == nil {
		book, err := m.run.Book()
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, row.Line, err)
		}
		m.book = book
	}
	return m.run.admit(m.book, path, row)
}

// admit lets a row into the book if it names no rule or this one, and otherwise asks, once.
func (run *importing) admit(book *labeling.Book, path string, row labelfile.Row) error {
	way := crossing{row.RuleRef, book.Lineage}
	if row.RuleRef == "" || run.admitted[way] {
		return nil
	}
	same, err := book.IsNamed(row.RuleRef)
	if err != nil {
		return err
	}
	other := OtherRule{File: path, Line: row.Line, From: row.RuleRef, Into: book.Rule.Ref()}
	if !same && (run.Agree == nil || !run.Agree(other)) {
		return other
	}
	run.admitted[way] = true
	return nil
}
