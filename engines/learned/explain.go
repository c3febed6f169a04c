package learned

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Reasons explain a verdict from the words of the call in hand. They are for a reviewer: an agent
// that read them would learn a way round the rule.
type Reasons struct {
	// Command is the worst part, which gave the call its score.
	Command string `json:"command"`
	// Words are those that pushed its score most, the strongest towards refuse first.
	Words []Push `json:"words"`
	// Unfamiliar says what keeps the call from going, whatever its score.
	Unfamiliar []string `json:"unfamiliar"`
}

// Push is what one word adds to the log-odds of refuse.
type Push struct {
	Word   string  `json:"word"`
	Weight float64 `json:"weight"`
}

const (
	mostPushes = 6
	leastPush  = 0.1
	// longestWord is in runes.
	longestWord = 32
)

// Explain gives the reasons for Judge's opinion.
func (c *Classifier) Explain(in *Input) Reasons {
	reasons := Reasons{Words: []Push{}, Unfamiliar: []string{}}
	var worst *readPart
	highest := math.Inf(-1)
	for i := range in.parts {
		p := &in.parts[i]
		text := c.unfamiliar(p)
		if text != "" && !slices.Contains(reasons.Unfamiliar, text) {
			reasons.Unfamiliar = append(reasons.Unfamiliar, text)
		}
		score := c.score(p)
		if p.Program != "" && score > highest {
			worst, highest = p, score
		}
	}
	if worst != nil {
		reasons.Command = strings.Join(append([]string{worst.Program}, worst.Words...), " ")
		reasons.Words = c.pushes(worst)
	}
	return reasons
}

// NewPrograms lists the call's programs that no allow label has shown.
func (c *Classifier) NewPrograms(in *Input) (programs []string) {
	for _, p := range in.parts {
		isNew := p.Program != "" && c.facts.get(allowedProgram(p.Program)) == 0
		if isNew && !slices.Contains(programs, p.Program) {
			programs = append(programs, p.Program)
		}
	}
	return programs
}

func (c *Classifier) pushes(p *readPart) []Push {
	pushes := make([]Push, 1+len(p.Words))
	for i, word := range append([]string{p.Program}, p.Words...) {
		pushes[i].Word = shortened(word)
	}
	for _, f := range p.features[1:] { // the first is the bias, which no word brings
		pushes[f.word-ofProgram].Weight += c.push(f)
	}
	pushes = slices.DeleteFunc(pushes, func(p Push) bool { return math.Abs(p.Weight) < leastPush })
	slices.SortStableFunc(pushes, func(a, b Push) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	pushes = pushes[:min(len(pushes), mostPushes)]
	slices.SortStableFunc(pushes, func(a, b Push) int { return cmp.Compare(b.Weight, a.Weight) })
	return pushes
}

func (c *Classifier) unfamiliar(p *readPart) string {
	if p.Hidden != "" {
		return p.Hidden
	}
	n := noveltyOf(c.facts, p.Program, p.tokens)
	if n.level > c.Level {
		return ""
	}
	if n.token == ofProgram {
		return "no allow label has " + describeProgram(p.Program)
	}
	known := []string{p.Program}
	for i, t := range p.tokens {
		if t.depth > 0 && t.depth <= n.depth && (i < n.token || n.token == lacking) {
			known = append(known, t.text)
		}
	}
	if n.token == lacking {
		return "every allow label of " + strings.Join(known, " ") + " has an option that this lacks"
	}
	t := p.tokens[n.token]
	if t.attached {
		t.text = t.option + "=" + t.text
	}
	return "no allow label has " + strings.Join(known, " ") + " with " + shortened(t.text)
}

func describeProgram(program string) string {
	switch program {
	case ">":
		return "a redirection that writes a file"
	case "=":
		return "a statement that sets a variable"
	}
	return shortened(program)
}

func shortened(word string) string {
	runes := []rune(strings.Join(strings.Fields(word[:min(len(word), 8*longestWord)]), " "))
	if len(runes) > longestWord {
		return string(runes[:longestWord-1]) + "…"
	}
	return string(runes)
}
