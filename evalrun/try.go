package evalrun

import (
	"cmp"
	"context"
	"os"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/engines/learned"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/log/decidelog"
	"example.com/intutic/gatecore/policy/pin"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/secrets"
	"example.com/intutic/labeling"
)

// ReadCall reads a file that holds one call. Without a cwd, the call is in the current folder.
// hasTurn reports a lastUserTurn, which is never sent.
func ReadCall(path string) (one call.Call, hasTurn bool, err error) {
	const example = `write one JSON object, like {"tool": "Bash", "toolInput": {"command": "ls"}}`
	data, err := home.ReadText(path)
	if err != nil {
		return one, false, advice.About(err).Next("%s", example)
	}
	row, err := labeling.ParseRow(data)
	if err != nil {
		return one, false, advice.Errorf("%s: %w", path, err).Next("%s", example)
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

	Judge judge.Kind `json:"judge"`
	// Learned is the learned judge's opinion, with its reasons, where it has a part.
	Learned *Opinion       `json:"learned,omitempty"`
	Source  engines.Source `json:"source,omitempty"`
	// Combiner is the pin's, which gates use in place of `when`, or nil.
	Combiner *Combined `json:"combiner"`
	Gate     AtGate    `json:"gate"`
	Warnings []string  `json:"warnings"`

	Rule   *rule.Rule   `json:"-"`
	Call   call.Call    `json:"-"`
	Answer judge.Answer `json:"-"`
}

// Opinion is a learned judge's view of one call.
type Opinion struct {
	Score float64   `json:"score"`
	Band  rule.Band `json:"band"`
	Value string    `json:"value"`
	*learned.Reasons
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

// Try puts one call to the judge, and it thereby becomes seen. It runs no canary.
func (b *Bench) Try(ctx context.Context, one call.Call, hasTurn bool) (*Tried, error) {
	ctx, cancel := b.deadline(ctx, 1)
	defer cancel()
	by, started := b.Judge(), time.Now()
	if b.Learned != nil {
		by.Learned = b.Learned.Whole() // as a gate would
	}
	j, err := by.Ask(ctx, one)
	if err != nil {
		return nil, err
	}
	id, verdict := j.Identity, by.Verdict(j.Answer)
	if j.Settled {
		id = engines.Identity{Model: judge.LearnedName, Strong: true}
	}
	t := &Tried{
		Ref: b.Rule.Ref(), RuleHash: b.Rule.Hash, Judge: b.Kind,
		Model: id.Model, ModelDigest: by.Digest(id.Digest), DigestStrength: id.Strength(), Source: id.Source,
		When: verdict.Value.String(), Outcome: verdict.Outcome, Code: codeOf(verdict),
		Answers: describeAnswers(b.Rule, j), LatencyMs: time.Since(started).Milliseconds(),
		Warnings: []string{}, Rule: b.Rule, Call: one, Answer: j.Answer,
	}
	if o := j.Opinion; o != nil {
		// The reasons quote the call's words.
		reasons := by.Explain(secrets.ForLogs(secrets.EngineKey()).Call(one))
		t.Learned = &Opinion{o.P(), judge.BandOf(o.Setting), judge.TruthOf(*o).String(), reasons}
	}
	b.atGate(ctx, t, by)
	if hasTurn {
		t.Warnings = append(t.Warnings, warnTurn)
	}
	if !b.Rule.Takes(one) {
		t.Gate = AtGate{Outcome: rule.Allow, Why: "not-selected", Cause: "the rule does not select this " + one.Tool + " call"}
	}
	if b.LogState && j.State != "" {
		if err := decidelog.WriteState(b.Home, b.Rule, j.State, time.Now()); err != nil {
			return nil, err
		}
	}
	return t, b.Store.See(b.Lineage, []int64{b.Key(one)})
}

// atGate adds what gates make of the call, which is by the pin's judge where there is a pin.
func (b *Bench) atGate(ctx context.Context, t *Tried, tried judge.Judge) {
	pins, answer, digest := b.pins(), t.Answer, modelOf(t.ModelDigest)
	j := tried
	if len(pins) > 0 {
		var err error
		j, answer, digest, err = b.asPinned(ctx, t)
		if err != nil {
			status := b.Source.Status("")
			t.Gate = AtGate{rule.Unavailable, new(rule.CodeUnavailable), status.Enforces, status.Why, status.Cause}
			return
		}
	}
	inForce := pin.InForce(pins, j.Digest(digest))
	if p := pin.For(pins, inForce); p != nil {
		j.Combiner = p.Reducer()
		t.Pinned = j.Kind == tried.Kind && j.Digest("") == tried.Digest("")
		if !t.Pinned {
			t.Warnings = append(t.Warnings, "this is not the pinned judge, which gates go by")
		}
		if why := pin.Stale(b.Home, b.Rule, *p, b.Engine.Config().Way()); why != "" {
			t.Warnings = append(t.Warnings, "the pin is stale: "+why)
		}
	}
	verdict, status := j.Verdict(answer), b.Source.Status(inForce)
	t.Gate = AtGate{verdict.Outcome, codeOf(verdict), status.Enforces, status.Why, status.Cause}
	if j.Combiner != nil && !answer.Settled {
		score, _ := j.Score(answer)
		t.Combiner = &Combined{score, *cmp.Or(j.Combiner.Band, &b.Rule.Band), verdict.Value.String()}
	}
}

// asPinned answers the call by the pinned judge, and gives its model's digest. The model is not asked twice.
func (b *Bench) asPinned(ctx context.Context, t *Tried) (j judge.Judge, a judge.Answer, digest string, err error) {
	j, err = judge.AtGate(b.Home, b.Rule, b.pins(), b.HasModel)
	if err != nil {
		return j, a, "", err
	}
	j.Engine, a = b.Engine, j.Screen(t.Call)
	if !a.Settled && t.Answer.Readings != nil {
		a.Readings = t.Answer.Readings
		return j, a, modelOf(t.ModelDigest), nil
	}
	got, err := j.Complete(ctx, t.Call, a)
	return j, got.Answer, got.Identity.Digest, err
}

func codeOf(v rule.Verdict) *string {
	if v.Code == "" {
		return nil
	}
	return &v.Code
}

func describeAnswers(r *rule.Rule, j judge.Judgement) canon.Object {
	answers := canon.Object{}
	if j.Settled {
		return answers
	}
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
