package evalrun

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/yamlrules/assess"
	"example.com/intutic/gatecore/yamlrules/event"
	"example.com/intutic/gatecore/yamlrules/record"
	"example.com/intutic/labeling/ingest"
	"example.com/intutic/labeling/ingest/transcript"
	"example.com/intutic/store"
)

// Scan runs YAML rules over transcripts. Like a gate's, its scoring makes no call seen.
type Scan struct {
	Home  home.Home
	Rules *assess.Passive
	// Paths are files and folders; with none, the harnesses' own. Harnesses narrows them.
	Paths, Harnesses []string
	// NoStore keeps the calls out of the store.
	NoStore bool
}

// Scanned is what a scan did.
type Scanned struct {
	record.Summary
	// Unanswered counts the selected assessments that no model answered, and Stored the new cases.
	Calls, Unanswered, Stored int
}

// artifact is a file, and the harness that wrote it.
type artifact struct{ path, harness string }

// scanBatch is how many bytes of records may wait while no model is being asked.
const scanBatch = 256 << 10

// Run stores the calls first, so that stopping a slow model loses nothing to label. What one file
// lacks is a warning, and makes the summary partial.
func (s Scan) Run(ctx context.Context) (done Scanned, err error) {
	artifacts, err := s.find()
	if err != nil {
		return done, err
	}
	done.Stored, err = s.store(ctx, artifacts)
	if err != nil {
		return done, err
	}
	status := "complete"
	for _, a := range artifacts {
		var stopped error
		unread := transcript.Read(ctx, a.path, a.harness, func(c transcript.Call) error {
			stopped = s.assess(ctx, a, c, &done)
			return stopped
		}, func(line int, reason string) {
			status = "partial"
			s.Rules.Warn(fmt.Errorf("%s:%d: %s", a.path, line, reason))
		})
		err = cmp.Or(ctx.Err(), stopped)
		if err != nil {
			status = "error"
			break
		}
		if unread != nil {
			s.Rules.Warn(unread)
		}
		if unread != nil || done.Unanswered > 0 {
			status = "partial"
		}
	}
	if ctx.Err() != nil {
		err = advice.Errorf("the scan was stopped").
			Next("its records so far are written; run it again for the rest")
	}
	done.Summary = s.Rules.Out.Summarize(status, len(artifacts))
	return done, cmp.Or(err, s.Rules.Out.Flush(context.WithoutCancel(ctx)))
}

// assess runs the rules on a call, and then on its result.
func (s Scan) assess(ctx context.Context, a artifact, c transcript.Call, done *Scanned) error {
	done.Calls++
	e := event.Event{
		SourceAgent: event.Agent(c.Harness),
		SourceType:  event.FromTranscript,
		Confidence:  "high",
		SessionID:   c.Session,
		ProjectPath: strings.ReplaceAll(c.Cwd, `\`, "/"),
		ToolName:    c.Tool,
		ToolCallID:  c.ID,
		ToolInput:   c.Input,
		Evidence:    event.Evidence{ArtifactType: a.harness, LocalPath: a.path, Line: c.Line},
	}
	if !c.At.IsZero() {
		e.Timestamp = canon.Time(c.At)
	}
	asked := false
	run := func(as, phase string) {
		job := s.Rules.Admit(e.Expand(as), phase)
		asked = asked || job.Waits()
		done.Unanswered += s.Rules.Run(ctx, job)
	}
	run(call.Observed, call.Observed)
	if c.HasResult {
		e.ToolResult = canon.String(c.Result)
		if c.Failed {
			run(call.Failed, call.Result)
		} else {
			run(call.Result, call.Result)
		}
	}
	if asked || s.Rules.Out.Waiting() > scanBatch {
		return cmp.Or(s.Rules.Out.Flush(context.WithoutCancel(ctx)), ctx.Err())
	}
	return ctx.Err()
}

func (s Scan) store(ctx context.Context, artifacts []artifact) (added int, err error) {
	if s.NoStore {
		return 0, nil
	}
	db, err := store.Open(s.Home.StoreFile())
	if err != nil {
		return 0, err
	}
	defer db.Close()
	importer := ingest.Importer{Store: db, Rules: s.Rules.Set.DecisionRules()}
	for _, a := range artifacts {
		imported, err := importer.Import(ctx, []string{a.path})
		added += imported.Added
		if err != nil && ctx.Err() == nil {
			s.Rules.Warn(err)
		}
	}
	return added, nil
}

// find lists the files to read. A file that was named must be a transcript; in a folder, others are passed over.
func (s Scan) find() (found []artifact, err error) {
	wanted, err := harness.FindAll(s.Harnesses)
	if err != nil {
		return nil, err
	}
	roots := s.Paths
	if user, err := os.UserHomeDir(); len(roots) == 0 && err == nil {
		roots = transcript.Find(user, s.Home.Env)
	}
	for _, root := range roots {
		root, _ = filepath.Abs(root)
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // follows a link
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			kind, err := transcript.Detect(path)
			switch {
			case kind == "" && path == root && len(s.Paths) > 0:
				return cmp.Or(err, fmt.Errorf("%s is not a transcript that we know", path))
			case err != nil:
				s.Rules.Warn(err)
			case kind != "" &&
				(wanted == nil || slices.ContainsFunc(wanted, func(h harness.Harness) bool { return h.ID == kind })):
				found = append(found, artifact{path, kind})
			}
			return nil
		})
		if err != nil {
			return nil, advice.About(err).Next("%s", scanNext)
		}
	}
	if len(found) == 0 {
		return nil, advice.Errorf("no transcript was found").Next(scanNext)
	}
	return found, nil
}

const scanNext = "pass --path the transcripts of Claude Code, Codex, Gemini CLI, Cursor, Copilot or OpenCode, " +
	"or a record stream"
