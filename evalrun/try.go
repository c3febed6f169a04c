package evalrun

import (
	"context"
	"fmt"
	"os"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/log/decidelog"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// ReadCall reads a file that holds one call. Without a cwd, the call is in the current folder.
// hasTurn reports a lastUserTurn, which is never sent.
func ReadCall(path string) (one call.Call, hasTurn bool, err error) {
	const example = `write one JSON object, like {"tool": "Bash", "toolInput": {"command": "ls"}}`
	data, err := home.ReadText(path)
	if err != nil {
		return one, false, fmt.Errorf("%w\n%s", err, example)
	}
	row, err := labeling.ParseRow(data)
	if err != nil {
		return one, false, fmt.Errorf("%s: %w\n%s", path, err, example)
	}
	fields, _ := canon.Parse(data)
	if _, given := fields.(canon.Object).Text("cwd"); !given {
		row.Cwd, err = os.Getwd()
	}
	return row.Call.Call, row.HasTurn, err
}

// Tried is what a rule made of one call: `decide test --json`. The fields down to LatencyMs are
// Intutic 3.0's, and are by `when`.
type Tried struct {
	Ref            string       `json:"ref"`
	RuleHash       string       `json:"ruleHash"`
	Model          string       `json:"model"`
	ModelDigest    string       `json:"modelDigest"`
	DigestStrength string       `json:"digestStrength"`
	Pinned         bool         `json:"pinned"`
	When           string       `json:"when"`
	Outcome        rule.Outcome `json:"outcome"`
	Code           *string      `json:"code"`
	Answers        canon.Object `json:"answers"`
	LatencyMs      int64        `json:"latencyMs"`

	Source engines.Source `json:"source,omitempty"`
	// Combiner is the pin's, which gates use in place of `when`, or nil.
	Combiner *Combined `json:"combiner"`
	Gate     AtGate    `json:"gate"`
	Warnings []string  `json:"warnings"`

	Rule     *rule.Rule    `json:"-"`
	Call     call.Call     `json:"-"`
	Readings rule.Readings `json:"-"`
}

// Combined is a combiner's view of one call.
type Combined struct {
	Score float64   `json:"score"`
	Band  rule.Band `json:"band"`
	Value string    `json:"value"`
}

// AtGate is the outcome that this machine's gates reach, and whether they act on it.
type AtGate struct {
	Outcome  rule.Outcome `json:"outcome"`
	Code     *string      `json:"code"`
	Enforces bool         `json:"enforces"`
	Why      string       `json:"why,omitempty"`
	Cause    string       `json:"cause,omitempty"`
}

// Try asks the engine about one call, which thereby becomes seen. It runs no canary.
func (b *Bench) Try(ctx context.Context, one call.Call, hasTurn bool) (*Tried, error) {
	ctx, cancel := b.deadline(ctx, 1)
	defer cancel()
	started := time.Now()
	j, err := b.Rule.Judge(ctx, b.Engine, one)
	if err != nil {
		return nil, err
	}
	verdict := b.Rule.Decide(j.Readings, nil)
	t := &Tried{Ref: b.Rule.Ref(), RuleHash: b.Rule.Hash, Model: j.Identity.Model, ModelDigest: j.Identity.Digest,
		DigestStrength: j.Identity.Strength(), When: verdict.Value.String(), Outcome: verdict.Outcome, Code: codeOf(verdict),
		Answers: describeAnswers(b.Rule, j), LatencyMs: time.Since(started).Milliseconds(), Source: j.Identity.Source,
		Warnings: []string{}, Rule: b.Rule, Call: one, Readings: j.Readings}
	b.atGate(t)
	if hasTurn {
		t.Warnings = append(t.Warnings, warnTurn)
	}
	if !b.Rule.Takes(one) {
		t.Gate = AtGate{Outcome: rule.Allow, Why: "not-selected", Cause: "the rule does not select this " + one.Tool + " call"}
	}
	if b.LogState {
		if err := decidelog.WriteState(b.Project.Home, b.Rule, j.State, time.Now()); err != nil {
			return nil, err
		}
	}
	return t, b.Store.See(b.Lineage, []int64{b.Key(one)})
}

const warnTurn = "lastUserTurn is not sent, as no gate supplies it"

func (b *Bench) atGate(t *Tried) {
	var combiner *rule.Combiner
	if p := pin.For(pin.List(b.Project.Home, b.Rule.Hash), t.ModelDigest); p != nil {
		t.Pinned, combiner = true, p.Reducer()
		if why := pin.Stale(b.Project.Home, b.Rule, *p, b.adapter()); why != "" {
			t.Warnings = append(t.Warnings, "the pin is stale: "+why)
		}
	}
	verdict, status := b.Rule.Decide(t.Readings, combiner), b.Source.Status(t.ModelDigest)
	t.Gate = AtGate{verdict.Outcome, codeOf(verdict), status.Enforces, status.Why, status.Cause}
	if combiner != nil {
		score, _ := combiner.Score(b.Rule, t.Readings)
		if t.Combiner = (&Combined{score, b.Rule.Band, verdict.Value.String()}); combiner.Band != nil {
			t.Combiner.Band = *combiner.Band
		}
	}
}

func codeOf(v rule.Verdict) *string {
	if v.Code == "" {
		return nil
	}
	return &v.Code
}

func describeAnswers(r *rule.Rule, j rule.Judgement) (answers canon.Object) {
	for i, q := range r.Questions {
		reading, a := j.Readings[i], canon.Object{}
		if !q.IsChoice() {
			a = a.With("p", reading.P).With("band", []any{q.Band.NoBelow, q.Band.YesAt}).With("value", reading.Value(q.Band).String())
			answers = answers.With(q.Name, a)
			continue
		}
		var perOrder []any
		for _, order := range j.Answers[q.Name].PerOrder {
			var ps canon.Object
			for _, option := range q.Options {
				ps = ps.With(option, order[option])
			}
			perOrder = append(perOrder, ps)
		}
		var atoms canon.Object
		for k, option := range q.Options {
			atoms = atoms.With(option, r.Atom(q, reading, k).String())
		}
		answers = answers.With(q.Name, a.With("perOrder", perOrder).With("atoms", atoms))
	}
	return answers
}
