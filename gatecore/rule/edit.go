package rule

// Edit is a change to a rule where it is written, to be shown before it is applied.
type Edit struct {
	Path string
	// Before and After are the text that differs, which starts at Line.
	Line          int
	Before, After string
	// Rule is what the file will mean.
	Rule *Rule
	// Write is how the rule's dialect makes the change.
	Write func() error
}

// Changes reports whether applying the edit would do anything.
func (e Edit) Changes() bool { return e.Before != e.After }

// Apply writes the edit and touches no other byte of the file. It fails if the rule has changed since it was read.
func (e Edit) Apply() error { return e.Write() }
