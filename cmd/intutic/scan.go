package main

import (
	"fmt"

	"example.com/intutic/evalrun"
)

type scanCmd struct {
	Path    []string `help:"A transcript, a record stream or a folder of them; may be repeated. Default: where the harnesses keep theirs." sep:"none" placeholder:"PATH"`
	Harness []string `help:"Read only this harness's transcripts." aliases:"agent" placeholder:"ID"`
	NoStore bool     `help:"Do not keep the calls for labelling."`
	passiveFlags
}

func (scanCmd) Help() string {
	return "Writes NDJSON records, the last a scan_summary, and blocks nothing. " +
		"With no --decision-config or --decision-engine " +
		"no model is asked, and the calls that decision: " +
		"rules select are still kept, with their results and history.\n\n" +
		"Example:\n\n  intutic scan --agent claude --rules-dir ./my-rules --decision-engine local"
}

func (c *scanCmd) Run(a *app) error {
	rules, err := c.passive(a)
	if err != nil {
		return err
	}
	s := evalrun.Scan{Home: a.home, Rules: rules, Paths: c.Path, Harnesses: c.Harness, NoStore: c.NoStore}
	done, err := s.Run(a.ctx)
	if done.Artifacts == 0 {
		return err
	}
	fmt.Fprintf(a.err, "Scanned %s in %s: %s",
		count(done.Calls, "call"), count(done.Artifacts, "file"), count(done.Findings, "finding"))
	if done.Unanswered > 0 {
		fmt.Fprintf(a.err, ", and %s with no answer, which may hide more", count(done.Unanswered, "assessment"))
	}
	fmt.Fprintln(a.err, ".")
	if !c.NoStore {
		fmt.Fprintf(a.err, "Stored %s to label in intutic studio.\n", count(done.Stored, "new case"))
	}
	return err
}
