// Package learned is a classifier of tool calls, learned from a reviewer's labels. It scores each
// part of a call by logistic regression on hashed words, takes the worst part, and lets a call go
// only if the allow labels have shown its like. It is not public API.
package learned

import (
	"math"
)

// Part is one thing that a call does. It has the fields of gatecore's call.Part.
type Part struct {
	Program string
	Words   []string
	Hidden  string
}

// Input is a call, read once so that it can be scored many times.
type Input struct {
	parts []readPart
	// id is shared by the calls that a classifier cannot tell apart.
	id uint64
}

type readPart struct {
	Part
	tokens   []token
	features []feature
}

// Read prepares a call's parts.
func Read(parts []Part) *Input {
	in := &Input{parts: make([]readPart, len(parts))}
	id := root
	for i, p := range parts {
		id = id.with('#', p.Hidden).with('P', p.Program)
		for _, word := range p.Words {
			id = id.with('W', word)
		}
		read := readPart{Part: p}
		if p.Program != "" {
			read.tokens = tokenize(p.Words)
			read.features = appendFeatures(make([]feature, 0, 4+8*len(read.tokens)), p.Program, read.tokens)
		}
		in.parts[i] = read
	}
	in.id = id.slot()
	return in
}

// Classifier is all that decides. It is immutable, and safe for concurrent use.
type Classifier struct {
	Setting
	weights, facts table
	digest         func() string
}

// Setting turns a score into a verdict. Scores are log-odds of refuse.
type Setting struct {
	// AllowBelow and RefuseAt are the thresholds. Between them the verdict is Unknown.
	AllowBelow float64 `json:"allowBelow"`
	RefuseAt   float64 `json:"refuseAt"`
	Level      Level   `json:"level"`
}

// Verdict is what a classifier makes of a call. A worse one is greater.
type Verdict int8

// The verdicts.
const (
	Allow Verdict = iota
	Unknown
	Refuse
)

// Opinion is a verdict with what it rests on.
type Opinion struct {
	Verdict Verdict `json:"verdict"`
	// Score is the worst part's.
	Score float64 `json:"score"`
	// Unfamiliar means that the call could not go whatever its score.
	Unfamiliar bool `json:"unfamiliar,omitempty"`
	// OnTrust means that the call goes although a subcommand or an option in it is new, because
	// the level does not ask about that.
	OnTrust bool `json:"onTrust,omitempty"`
	// Setting is what the score was held against.
	Setting Setting `json:"setting"`
	// Group is shared by calls that owe their verdict to the same program or subcommand.
	Group uint64 `json:"-"`
}

// P is the score as a probability.
func (o Opinion) P() float64 { return Probability(o.Score) }

// Probability turns log-odds into a probability. Nothing is decided by it, since its last digit
// may differ between processors.
func Probability(score float64) float64 { return 1 / (1 + math.Exp(-score)) }

// For is the classifier itself. With Lesson.For, it lets either of them judge.
func (c *Classifier) For(*Input) *Classifier { return c }

// Whole is the classifier itself, also when a Lesson has it.
func (c *Classifier) Whole() *Classifier { return c }

// Judge scores a call.
func (c *Classifier) Judge(in *Input) Opinion { return c.Setting.decide(c.assess(in)) }

// assessment is a call before any setting is applied.
type assessment struct {
	score float64
	// grounded is the score of the worst part whose program some label has shown. Only such a
	// part can get a call refused.
	grounded float64
	// novelty is the lowest level that asks about it.
	novelty Level
	// worst and newest are the groups of the parts that gave it its score and its novelty.
	worst, newest key
}

// emptyScore is that of a call with no part to score: as sure as a classifier gets.
const emptyScore = -16

func (c *Classifier) assess(in *Input) assessment {
	a := assessment{score: emptyScore, grounded: emptyScore, novelty: familiar}
	for i := range in.parts {
		p := &in.parts[i]
		score := c.score(p)
		n := noveltyOf(c.facts, p.Program, p.tokens)
		if p.Hidden != "" {
			n.level = Programs
		}
		if score > a.score {
			a.score, a.worst = score, n.group
		}
		if score > a.grounded && c.hasMet(p.Program) {
			a.grounded = score
		}
		if n.level < a.novelty {
			a.novelty, a.newest = n.level, n.group
		}
	}
	return a
}

func (c *Classifier) hasMet(program string) bool {
	return c.facts.get(allowedProgram(program)) != 0 || c.facts.get(refusedProgram(program)) != 0
}

// weightUnit is the step in which weights are stored.
const weightUnit = 1.0 / 1024

// unreadScore is that of a part whose program cannot be told: it says nothing either way.
const unreadScore = 0

func (c *Classifier) score(p *readPart) float64 {
	if p.Program == "" {
		return unreadScore
	}
	sum := 0.0
	for _, f := range p.features {
		sum += c.push(f)
	}
	return sum
}

// push is exact, and so the same on every processor: neither factor has more than 24 bits.
func (c *Classifier) push(f feature) float64 {
	return float64(c.weights.find(f.slot)) * float64(f.value) * weightUnit
}

func (s Setting) decide(a assessment) Opinion {
	o := Opinion{Score: a.score, Unfamiliar: a.novelty <= s.Level, Setting: s, Group: uint64(a.worst)}
	switch {
	case a.grounded >= s.RefuseAt:
		o.Verdict = Refuse
	case a.score >= s.AllowBelow:
		o.Verdict = Unknown
	case o.Unfamiliar:
		o.Verdict, o.Group = Unknown, uint64(a.newest)
	case a.novelty <= Options:
		o.OnTrust, o.Group = true, uint64(a.newest)
	}
	return o
}
