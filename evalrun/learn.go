package evalrun

import (
	"fmt"
	"slices"

	"example.com/intutic/engines/learned"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/judge"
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
	Have, More Need
}

func (e *TooFew) Error() string {
	return fmt.Sprintf("%s has %d refuse and %d allow labels to learn from, and needs %s",
		e.Rule, e.Have.Refuse, e.Have.Allow, e.More.More())
}

// Advice says where labels come from.
func (e *TooFew) Advice() string {
	return fmt.Sprintf("label calls in intutic studio %s, or pass a labels file to intutic decide learn %[1]s --labels", e.Rule)
}

// FewestToLearn is what it takes to learn a judge and cross-validate it.
var FewestToLearn = Need{Refuse: learned.Fewest, Allow: learned.Fewest}

// Material picks from items what a judge may learn from. Fresh calls never reach it.
func (b *Bench) Material(items []labeling.Item) (*Material, error) {
	if err := b.Source.Learnable(); err != nil {
		return nil, err
	}
	var labelled, unlabelled []labeling.Item
	for _, item := range items {
		_, hasRun := item.Result()
		switch {
		case item.Fresh || item.Conflict || item.Flags&store.Cut != 0:
		case hasRun && item.Label != "":
			return nil, advice.Errorf("%s is labelled for what it returned, which a learned judge does not see", item.Title()).
				Next("judge %s with a model, or narrow its select to calls that are about to run", b.Rule.ID)
		case item.Label != "" && b.Rule.Takes(item.Call.Call):
			labelled = append(labelled, item)
		case item.Label == "" && item.Sampled && !hasRun && len(unlabelled) < mostTraffic:
			unlabelled = append(unlabelled, item)
		}
	}
	return b.read(labelled, unlabelled)
}

// Lacks is a *TooFew error, or nil when there is enough to learn from.
func (m *Material) Lacks() error {
	have := countLabels(m.Items)
	more := FewestToLearn.Lacks(have)
	if more.Cases == 0 {
		return nil
	}
	return &TooFew{m.rule, have, more}
}

func (b *Bench) read(labelled, unlabelled []labeling.Item) (*Material, error) {
	ids := make([]int64, len(labelled))
	for i, item := range labelled {
		ids[i] = item.ID
	}
	sessions, err := b.Store.Sessions(ids)
	if err != nil {
		return nil, err
	}
	m := &Material{Items: slices.Concat(labelled, unlabelled), rule: b.Rule.ID}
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
// It returns the bench with that judge. No pin and no registration changes.
func (b *Bench) Teach(m *Material) (*Bench, error) {
	if err := m.Lacks(); err != nil {
		return nil, err
	}
	taught, err := b.Sketch(m)
	if err != nil {
		return nil, err
	}
	return taught, b.shelf().Put(taught.Learned.(*learned.Lesson))
}

// Sketch is Teach for a judge that only orders a queue. It stores nothing, and one refuse label is enough.
func (b *Bench) Sketch(m *Material) (*Bench, error) {
	if countLabels(m.Items).Refuse == 0 {
		return nil, m.Lacks()
	}
	unseen := slices.DeleteFunc(slices.Clone(m.Items), func(i labeling.Item) bool { return i.Seen })
	if err := b.See(unseen); err != nil {
		return nil, err
	}
	taught := *b
	taught.Learned = learned.Learn(m.Examples, m.Traffic)
	if !taught.Kind.Learns() {
		taught.Kind = judge.Learned
	}
	return &taught, nil
}

// material is that of a labels file's offer, or with no file that of the store's explore pool.
func (b *Bench) material(offer Offer) (*Material, error) {
	if offer.File != nil {
		return b.Material(offer.Items)
	}
	set, err := b.Load(labeling.DeskSample)
	if err != nil {
		return nil, err
	}
	return b.Material(set.Items)
}

// Ready is the bench with a judge that can score. Where nothing has been learned yet it learns:
// from the store, or if that has too few labels, from the offer's file.
func (b *Bench) Ready(offer Offer) (*Bench, error) {
	if !b.Kind.Learns() || b.Learned != nil {
		return b, nil
	}
	m, err := b.material(Offer{})
	if err == nil && m.Lacks() != nil && offer.File != nil {
		m, err = b.material(offer)
	}
	if err == nil {
		err = m.Lacks()
	}
	if err != nil && !b.HasModel() {
		err = advice.About(err).
			Next("no model is configured either; for one to judge it, run intutic decide configure --model <model>")
	}
	if err != nil {
		return nil, err
	}
	return b.Teach(m)
}

// Unlearned warns of the store's explore labels that came after the lesson, or is "".
func (b *Bench) Unlearned() (string, error) {
	lesson, isLesson := b.Learned.(*learned.Lesson)
	if !isLesson {
		return "", nil
	}
	labelled, err := b.Labelled()
	n := 0
	for _, item := range labelled {
		usable := !item.Fresh && item.Label != "" && item.Flags&store.Cut == 0
		if usable && !lesson.Taught(item.Read()) {
			n++
		}
	}
	if n == 0 {
		return "", err
	}
	return fmt.Sprintf("the judge has not learned from %s in the store; intutic decide learn %s takes them in",
		Count(n, "explore label"), b.Rule.ID), err
}
