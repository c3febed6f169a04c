package measure

// Levels measures apart the two things that a rule with a flag-only outcome does. A block is a flag too.
type Levels struct {
	Flagging Level `json:"flagging"`
	Blocking Level `json:"blocking"`
}

// Level is how often the cases of each label reach one threshold.
type Level struct {
	Recall      Rate `json:"recall"`
	FalseAlarms Rate `json:"falseAlarms"`
}

// Levels works them out. The marks take flagging's recall and blocking's false alarms.
func (o Outcomes) Levels() *Levels {
	return &Levels{
		Flagging: Level{o.Recall(), Rate{o.Allow.Refuse + o.Allow.Escalate, o.Allow.N()}},
		Blocking: Level{Rate{o.Refuse.Refuse, o.Refuse.N()}, o.FalseAlarms()},
	}
}
