package evalrun

import (
	"context"
	"slices"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/queue"
)

// Reach fetches the first calls of a queue from the whole store, for a set that holds only a sample.
// None of them counts as Sampled, so they move no rate of traffic. A fresh call is never scored, and
// is found only by its text.
type Reach struct {
	Queue  queue.Queue
	Filter queue.Filter
	// Limit is the most calls to fetch.
	Limit int

	scorer *score.Scorer
	judge  judge.Judge
	digest string
	// refused are the explore calls that have that label.
	refused []labeling.Item
	// met are the twin keys that need no further look.
	met  map[int64]bool
	kept []labeling.Item
	// looked means that every call was considered, and dropped that some were over the limit.
	looked, dropped bool
}

// NewReach starts from a set's items, which it does not keep. Those that an earlier reach fetched
// compete for their places again, so that reaching often does not make the set grow.
func NewReach(scorer *score.Scorer, j judge.Judge, digest string, items []labeling.Item) *Reach {
	r := &Reach{scorer: scorer, judge: j, digest: digest, met: make(map[int64]bool, len(items))}
	for i := range items {
		item := &items[i]
		if item.Sampled || item.Touched() || item.Skipped {
			r.met[item.Twin] = true
		}
		if item.Label == labeling.Refuse && !item.Fresh && len(r.refused) < mostLeading {
			r.refused = append(r.refused, *item)
		}
	}
	return r
}

// Complete reports whether the store has no more calls for the queue than were fetched.
func (r *Reach) Complete() bool { return r.looked && !r.dropped }

// Quick goes by the store's indexes: to the calls that hold the filter's texts, to those that gates
// objected to, and to those that share telling words with a refuse label.
func (r *Reach) Quick(ctx context.Context) ([]labeling.Item, error) {
	if err := r.useIndexes(ctx); err != nil {
		return nil, err
	}
	return r.fetched()
}

// Thorough is Quick, and for a ranked queue then looks at every call that can have an answer. Under a
// learned judge that is the whole explore pool. progress may be nil.
func (r *Reach) Thorough(ctx context.Context, progress func(done, total int)) ([]labeling.Item, error) {
	if !r.Queue.Ranked() || r.Filter.Texts() == nil {
		return r.Quick(ctx)
	}
	book := r.scorer.Book
	sources := []labeling.Pages{book.Objections(rule.Refuse), book.Objections(rule.Escalate), book.SeenCalls()}
	switch {
	case r.judge.Kind == judge.Learned && r.judge.Learned != nil:
		sources = []labeling.Pages{book.Holding(r.Filter.Texts())}
		r.looked = true
	case r.judge.Learned != nil:
		sources = append(sources, book.Holding(r.Filter.Texts()))
		r.looked = true
	default:
		if err := r.useIndexes(ctx); err != nil {
			return nil, err
		}
	}
	for _, pages := range sources {
		if _, err := r.take(ctx, pages, labeling.All, progress); err != nil {
			return nil, err
		}
	}
	return r.fetched()
}

func (r *Reach) useIndexes(ctx context.Context) (err error) {
	texts := r.Filter.Texts()
	if texts == nil || !r.Queue.Unreviewed() { // the set has every call that a reviewer touched
		r.looked = true
		return nil
	}
	if r.judged() && r.judge.Kind.Asks() {
		for _, outcome := range []rule.Outcome{rule.Refuse, rule.Escalate} {
			if _, err := r.take(ctx, r.scorer.Book.Objections(outcome), r.Limit, nil); err != nil {
				return err
			}
		}
	}
	if r.Queue.Ranked() && r.judge.Learned != nil {
		for _, lead := range leads(r.judge, r.refused) {
			if _, err := r.take(ctx, r.scorer.Book.Holding(lead), callsPerLead, nil); err != nil {
				return err
			}
		}
	}
	if !r.Filter.Empty() {
		r.looked, err = r.take(ctx, r.scorer.Book.Holding(texts), r.Limit, nil)
	}
	return err
}

func (r *Reach) judged() bool { return !r.Queue.Fresh && (r.Queue.Judged() || r.Filter.Judged()) }

// take keeps the calls that belong in the queue, until it has enough of them or the pages have ended.
func (r *Reach) take(
	ctx context.Context, pages labeling.Pages, enough int, progress func(done, total int),
) (ended bool, err error) {
	for page, err := range pages {
		if err != nil {
			return false, err
		}
		items := r.candidates(page.Items)
		if err := r.answer(items); err != nil {
			return false, err
		}
		picked := r.Queue.Pick(r.judge, items, r.Filter)
		for _, n := range picked {
			r.kept = append(r.kept, items[n])
		}
		if len(r.kept) > 2*r.Limit {
			r.trim()
		}
		if progress != nil {
			progress(page.Done, page.Total)
		}
		enough -= len(picked)
		if ctx.Err() != nil || enough <= 0 {
			return page.Done == page.Total, ctx.Err()
		}
	}
	return true, nil
}

// candidates are the new calls of the queue's pool that an answer may put in the queue.
func (r *Reach) candidates(items []labeling.Item) []labeling.Item {
	kept := items[:0]
	for i := range items {
		item := &items[i]
		if item.Fresh == r.Queue.Fresh && !r.met[item.Twin] && r.Filter.MayPass(item) {
			r.met[item.Twin] = true
			kept = append(kept, *item)
		}
	}
	return kept
}

// answer makes no call seen: most are dropped again, and nobody learns of their answers.
func (r *Reach) answer(items []labeling.Item) error {
	switch {
	case !r.judged() || len(items) == 0:
	case r.judge.Kind == judge.Learned && r.judge.Learned != nil:
		for i := range items {
			items[i].Answer = r.judge.ScreenRead(items[i].Read())
		}
	default:
		return r.scorer.AddAnswers(items, r.digest)
	}
	return nil
}

// trim drops all but the first calls of the queue.
func (r *Reach) trim() {
	if len(r.kept) <= r.Limit {
		return
	}
	first := make([]labeling.Item, 0, 2*r.Limit)
	for _, n := range r.Queue.Pick(r.judge, r.kept, r.Filter)[:r.Limit] {
		first = append(first, r.kept[n])
	}
	r.kept, r.dropped = first, true
}

// fetched groups the kept calls with their twins, and reveals the answers of the explore ones.
func (r *Reach) fetched() ([]labeling.Item, error) {
	r.trim()
	ids := make([]int64, len(r.kept))
	for i := range r.kept {
		ids[i] = r.kept[i].ID
	}
	slices.Sort(ids) // neighbours share a page
	items, err := r.scorer.Book.Items(ids)
	if err != nil || r.Queue.Fresh {
		return items, err
	}
	return items, r.scorer.Reveal(items, r.digest)
}
