package labeling

import (
	"iter"
	"slices"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/store"
)

// Page is some of the stored calls that the rule judges, each in its pool. Twins are not yet
// grouped, which Items does. Done of Total calls have been looked at by then.
type Page struct {
	Items       []Item
	Done, Total int
}

// Pages go through some of the store's calls, the newest first.
type Pages = iter.Seq2[Page, error]

// Holding is the calls whose arguments hold the texts.
func (b *Book) Holding(texts store.Texts) Pages {
	inJSON := AllInJSON(texts)
	return b.placed(func(tools []string) iter.Seq2[store.Page, error] { return b.Store.Search(tools, inJSON) })
}

// Objections is the calls that a gate refused or escalated, whichever the outcome says. That
// tells of an answer, so no fresh one among them may be shown.
func (b *Book) Objections(outcome rule.Outcome) Pages {
	return b.placed(func([]string) iter.Seq2[store.Page, error] {
		return b.byID(b.Store.Objections(b.Lineage, outcome))
	})
}

// SeenCalls is the calls that have been seen, among which are all that have a cached answer.
func (b *Book) SeenCalls() Pages {
	return b.placed(func(tools []string) iter.Seq2[store.Page, error] {
		return b.byID(b.Store.SeenCalls(b.Lineage, tools))
	})
}

const idsAtOnce = 500

func (b *Book) byID(ids []int64, err error) iter.Seq2[store.Page, error] {
	return func(yield func(store.Page, error) bool) {
		if err != nil {
			yield(store.Page{}, err)
			return
		}
		done := 0
		for some := range slices.Chunk(ids, idsAtOnce) {
			calls, err := b.Store.Calls(some)
			done += len(some)
			if !yield(store.Page{Calls: calls, Done: done, Total: len(ids)}, err) {
				return
			}
		}
	}
}

// placed gives the calls of the rule's tools their reviews and pools.
func (b *Book) placed(find func(tools []string) iter.Seq2[store.Page, error]) Pages {
	return func(yield func(Page, error) bool) {
		tools, err := b.tools()
		if err != nil {
			yield(Page{}, err)
			return
		}
		p := placer{book: b}
		for found, err := range find(tools) {
			page := Page{Done: found.Done, Total: found.Total}
			if err == nil {
				page.Items, err = p.place(found.Calls)
			}
			if !yield(page, err) || err != nil {
				return
			}
		}
	}
}

func (b *Book) tools() (tools []string, err error) {
	tallies, err := b.tallies()
	for _, t := range tallies {
		tools = append(tools, t.Tool)
	}
	return tools, err
}

// placer looks up the labels and pools of a few calls, and for many reads them all once.
type placer struct {
	book  *Book
	whole *gathering
	calls int
}

const fewToPlace = 4000

func (p *placer) place(calls []store.Call) (items []Item, err error) {
	p.calls += len(calls)
	g := p.whole
	switch {
	case len(calls) == 0:
		return nil, nil
	case p.calls < fewToPlace:
		g, err = p.book.gatherFor(calls)
	case g == nil:
		g, err = p.book.gather()
		p.whole = g
	}
	if err != nil {
		return nil, err
	}
	items = make([]Item, 0, len(calls))
	for _, c := range calls {
		if item, judged := g.item(c); judged {
			g.sweep(&item, &item)
			items = append(items, item)
		}
	}
	return items, nil
}

// Search finds the items of the newest calls that hold a text, up to a limit.
func (b *Book) Search(text string, limit int) ([]Item, error) {
	var ids []int64
	for page, err := range b.Holding(store.Texts{{text}}) {
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			ids = append(ids, item.ID)
		}
		if len(ids) >= limit {
			break
		}
	}
	return b.Items(ids[:min(len(ids), limit)])
}

// InJSON spells text as it stands inside stored arguments.
func InJSON(text string) string {
	quoted := canon.String(text)
	return quoted[1 : len(quoted)-1]
}

// AllInJSON is InJSON for each of the texts.
func AllInJSON(texts store.Texts) store.Texts {
	inJSON := make(store.Texts, len(texts))
	for i := range texts {
		for _, text := range texts[i] {
			inJSON[i] = append(inJSON[i], InJSON(text))
		}
	}
	return inJSON
}
