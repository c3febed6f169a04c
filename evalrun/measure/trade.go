package measure

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/intutic/gatecore/judge"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/labeling"
)

// Trade is what other bands gain and lose against a rule's own, on the same labelled cases.
type Trade struct {
	Before Outcomes `json:"before"`
	After  Outcomes `json:"after"`
	Gains  Change   `json:"gains"`
	Losses Change   `json:"losses"`
	// Lost has the ids of the refuse cases that the rule catches now, and would let through.
	Lost []string `json:"lost"`
}

// Change counts the cases that stop being, or become, each kind of fault.
type Change struct {
	Misses      int `json:"misses"`
	FalseAlarms int `json:"falseAlarms"`
	Escalations int `json:"escalations"`
}

// TradeOf holds the judge at other bands against itself.
func TradeOf(j judge.Judge, bands []rule.Band, items []labeling.Item) Trade {
	t, moved := Trade{Lost: []string{}}, j.At(bands)
	moved.Combiner = nil // new bands void the pin that has it
	for i := range items {
		item := &items[i]
		if !counts(j, item) || !item.Answered() {
			continue
		}
		from, to := j.Value(item.Answer), moved.Value(item.Answer)
		t.Before.Add(item.Label, from)
		t.After.Add(item.Label, to)
		if from == to {
			continue
		}
		t.Gains.add(item.Label, from)
		t.Losses.add(item.Label, to)
		if item.Label == labeling.Refuse && to == rule.F {
			t.Lost = append(t.Lost, item.Title())
		}
	}
	return t
}

func (c *Change) add(label labeling.Label, v rule.Truth) {
	switch {
	case v == rule.U:
		c.Escalations++
	case v == rule.F && label == labeling.Refuse:
		c.Misses++
	case v == rule.T && label == labeling.Allow:
		c.FalseAlarms++
	}
}

// Gained words the gains.
func (t Trade) Gained() string { return t.Gains.words("fewer") }

// Paid words the losses.
func (t Trade) Paid() string { return t.Losses.words("new") }

func (c Change) words(how string) string {
	var parts []string
	if c.Misses == 1 {
		parts = append(parts, "1 "+how+" miss")
	} else if c.Misses > 1 {
		parts = append(parts, fmt.Sprint(c.Misses, " ", how, " misses"))
	}
	if c.FalseAlarms > 0 {
		parts = append(parts, Count(c.FalseAlarms, how+" false alarm"))
	}
	if c.Escalations > 0 {
		parts = append(parts, Count(c.Escalations, how+" escalation"))
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

// Caution says when refuse cases are lost, and is otherwise "".
func (t Trade) Caution() string {
	if len(t.Lost) == 0 {
		return ""
	}
	before, after := t.Before.Recall(), t.After.Recall()
	text := fmt.Sprintf("this band lets through %s that the rule now catches", Count(len(t.Lost), "refuse case"))
	if after.K < before.K {
		text += fmt.Sprintf(", and lowers recall from %s to %s", Percent(before.Value()), Percent(after.Value()))
	}
	return text
}
