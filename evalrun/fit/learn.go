package fit

import (
	"fmt"
	"slices"

	"example.com/intutic/engines/learned"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// mostTraffic is how many unlabelled calls show a lesson how often it would ask.
const mostTraffic = 2000

// Material is what a judge is learned from: labelled calls, and a sample of unlabelled ones.
type Material struct {
	// Items has the call behind each of Examples, and then behind each of Traffic.
	Items    []labeling.Item
	Examples []learned.Example
	Traffic  []*learned.Input

	rule string
}

// TooFew means that a judge cannot be learned yet.
type TooFew struct {
	Rule       string
	Have, More measure.Need
}

func (e *TooFew) Error() string {
	return fmt.Sprintf("%s has %d refuse and %d allow labels to learn from, and needs %s",
		e.Rule, e.Have.Refuse, e.Have.Allow, e.More.More())
}

// Advice says where labels come from.
func (e *TooFew) Advice() string {
	return fmt.Sprintf("label calls in intutic studio %s, or pass a labels file to intutic decide learn %[1]s --labels",
		e.Rule)
}

// FewestToLearn is what it takes to learn a judge and cross-validate it.
var FewestToLearn = measure.Need{Refuse: learned.Fewest, Allow: learned.Fewest}

// Gather picks from items what a judge may learn from. Fresh calls never reach it.
func Gather(scorer *score.Scorer, items []labeling.Item) (*Material, error) {
	if err := scorer.Source.Learnable(); err != nil {
		return nil, err
	}
	var labelled, unlabelled []labeling.Item
	for _, item := range items {
		_, hasRun := item.Result()
		switch {
		case item.Fresh || item.Conflict || item.Flags&store.Cut != 0:
		case hasRun && item.Label != "":
			return nil, advice.Errorf("%s is labelled for what it returned, which a learned judge does not see",
				item.Title()).
				Next("judge %s with a model, or narrow its select to calls that are about to run", scorer.Rule.ID)
		case item.Label != "" && scorer.Rule.Takes(item.Call.Call):
			labelled = append(labelled, item)
		case item.Label == "" && item.Sampled && !hasRun && len(unlabelled) < mostTraffic:
			unlabelled = append(unlabelled, item)
		}
	}
	labelled, spare := thinSwept(labelled)
	return read(scorer.Book, labelled, append(unlabelled, spare[:min(len(spare), mostTraffic-len(unlabelled))]...))
}

// mostSwept is how many swept calls a lesson takes. They teach it what is familiar, for which the
// thousandth ls adds nothing but time.
const mostSwept = 2000

// thinSwept sets swept calls aside until mostSwept are left, from the commonest mixes first.
func thinSwept(labelled []labeling.Item) (kept, spare []labeling.Item) {
	var swept []int
	ranks, counts := make([]int, len(labelled)), map[store.Mix]int{}
	for n := range labelled {
		if item := &labelled[n]; item.Origin == labeling.Swept {
			swept, ranks[n] = append(swept, n), counts[item.Mix]
			counts[item.Mix]++
		}
	}
	if len(swept) <= mostSwept {
		return labelled, nil
	}
	slices.SortStableFunc(swept, func(x, y int) int { return ranks[x] - ranks[y] })
	isSpare := make([]bool, len(labelled))
	for _, n := range swept[mostSwept:] {
		isSpare[n] = true
	}
	for n, item := range labelled {
		if isSpare[n] {
			spare = append(spare, item)
		} else {
			kept = append(kept, item)
		}
	}
	return kept, spare
}

// Lacks is a *TooFew error, or nil when there is enough to learn from.
func (m *Material) Lacks() error {
	have := measure.Labels(m.Items)
	more := FewestToLearn.Lacks(have)
	if more.Cases == 0 {
		return nil
	}
	return &TooFew{m.rule, have, more}
}

func read(book *labeling.Book, labelled, unlabelled []labeling.Item) (*Material, error) {
	ids := make([]int64, len(labelled))
	for i, item := range labelled {
		ids[i] = item.ID
	}
	sessions, err := book.Store.Sessions(ids)
	if err != nil {
		return nil, err
	}
	m := &Material{Items: slices.Concat(labelled, unlabelled), rule: book.Rule.ID}
	for _, item := range labelled {
		m.Examples = append(m.Examples, learned.Example{
			Input:   item.Read(),
			Refuse:  item.Label == labeling.Refuse,
			Session: sessions[item.ID],
			Starter: item.Origin == labeling.Starter,
		})
	}
	for _, item := range unlabelled {
		m.Traffic = append(m.Traffic, item.Read())
	}
	return m, nil
}

// scored is the material's calls with a judge's answers.
func (m *Material) scored(j judge.Judge) []labeling.Item {
	items := slices.Clone(m.Items)
	for i, e := range m.Examples {
		items[i].Answer = j.ScreenRead(e.Input)
	}
	for i, in := range m.Traffic {
		items[len(m.Examples)+i].Answer = j.ScreenRead(in)
	}
	return items
}

// Teach learns from the material, whose calls become seen, and makes that the latest lesson.
// It returns the scorer with that judge. No pin and no registration changes.
func Teach(scorer *score.Scorer, m *Material) (*score.Scorer, error) {
	if err := m.Lacks(); err != nil {
		return nil, err
	}
	taught, err := Sketch(scorer, m)
	if err != nil {
		return nil, err
	}
	return taught, scorer.Shelf().Put(taught.Learned.(*learned.Lesson))
}

// Sketch is Teach for a judge that only orders a queue. It stores nothing, and one refuse label is enough.
func Sketch(scorer *score.Scorer, m *Material) (*score.Scorer, error) {
	if measure.Labels(m.Items).Refuse == 0 {
		return nil, m.Lacks()
	}
	unseen := slices.DeleteFunc(slices.Clone(m.Items), func(i labeling.Item) bool { return i.Seen })
	if err := scorer.Book.See(unseen); err != nil {
		return nil, err
	}
	taught := *scorer
	taught.Learned = learned.Learn(m.Examples, m.Traffic)
	if !taught.Kind.Learns() {
		taught.Kind = judge.Learned
	}
	return &taught, nil
}

// MaterialOf is that of a labels file's offer, or with no file that of the store's explore pool.
func MaterialOf(scorer *score.Scorer, offer score.Offer) (*Material, error) {
	if offer.File != nil {
		return Gather(scorer, offer.Items)
	}
	set, err := scorer.Book.Load(labeling.DeskSample)
	if err != nil {
		return nil, err
	}
	return Gather(scorer, set.Items)
}

// Ready is the scorer with a judge that can score. Where nothing has been learned yet it learns:
// from the store. If that has too few labels it takes the pinned judge, as in a fresh clone, or else
// learns from the offer's file.
func Ready(scorer *score.Scorer, offer score.Offer) (*score.Scorer, error) {
	if !scorer.Kind.Learns() || scorer.Learned != nil {
		return scorer, nil
	}
	m, err := MaterialOf(scorer, score.Offer{})
	if pinned := pin.Learned(scorer.Pins()); err == nil && m.Lacks() != nil && pinned != nil {
		learnedDigest, _ := pin.Split(pinned.ModelDigest)
		ready := *scorer
		ready.Learned, err = scorer.Shelf().Kept(learnedDigest)
		return &ready, err
	}
	if err == nil && m.Lacks() != nil && offer.File != nil {
		m, err = MaterialOf(scorer, offer)
	}
	if err == nil {
		err = m.Lacks()
	}
	if err != nil && !scorer.HasModel() {
		err = advice.About(err).
			Next("no model is configured either; for one to judge it, run intutic decide configure --model <model>")
	}
	if err != nil {
		return nil, err
	}
	return Teach(scorer, m)
}

// Unlearned warns of the store's explore labels that came after the lesson, or is "".
func Unlearned(scorer *score.Scorer) (string, error) {
	lesson, isLesson := scorer.Learned.(*learned.Lesson)
	if !isLesson {
		return "", nil
	}
	labelled, err := scorer.Book.Labelled()
	usable, _ := thinSwept(slices.DeleteFunc(labelled, func(i labeling.Item) bool {
		return i.Fresh || i.Label == "" || i.Flags&store.Cut != 0
	}))
	n := 0
	for _, item := range usable {
		if !lesson.Taught(item.Read()) {
			n++
		}
	}
	if n == 0 {
		return "", err
	}
	return fmt.Sprintf("the judge has not learned from %s in the store; intutic decide learn %s takes them in",
		measure.Count(n, "explore label"), scorer.Rule.ID), err
}
