package main

import "example.com/intutic/evalrun"

type labelsCmd struct {
	Import labelsImportCmd `cmd:"" help:"Read calls and labels from logs, transcripts, JSONL or CSV."`
	Export labelsExportCmd `cmd:"" help:"Print a rule's labels as a labels file."`
	List   labelsListCmd   `cmd:"" help:"List the calls of a queue."`
	Set    labelsSetCmd    `cmd:"" help:"Label a call."`
	Undo   labelsUndoCmd   `cmd:"" help:"Take back your last step."`
	Stats  labelsStatsCmd  `cmd:"" help:"Count the labels, and show how far reviewers agree."`
	Forget labelsForgetCmd `cmd:"" help:"Erase a call's text from the store."`
}

// labelsOf is the rule whose labels a command works on.
type labelsOf struct {
	Rule string `arg:"" help:"The rule's id or ref."`
	workspaceFlag
}

// with opens the store and the rule for as long as do runs.
func (l labelsOf) with(a *app, reviewer string, do func(*evalrun.Bench) error) error {
	p, err := l.open(a.home, reviewer)
	if err != nil {
		return err
	}
	defer p.Close()
	b, err := p.Open(l.Rule)
	if err != nil {
		return err
	}
	return do(b)
}

type labellerFlag struct {
	Reviewer string `help:"Whose labels these are. Default: the OS user." placeholder:"NAME"`
}
