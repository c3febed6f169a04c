package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/base/safetext"
	"example.com/intutic/gatecore/secrets"
	"example.com/intutic/gatecore/yamlrules/event"
)

// Writer gathers one run's records until Flush. It is safe for concurrent use.
type Writer struct {
	options Options
	sinks   []sink
	head    head
	masker  secrets.Masker

	mu      sync.Mutex
	waiting []byte
	counts  Summary
	lost    error
	// flushing keeps batches in order, without holding up those who add records.
	flushing sync.Mutex
}

// head starts every line.
type head struct {
	Schema   string            `json:"schema_version"`
	Type     string            `json:"record_type"`
	RunID    string            `json:"run_id"`
	Endpoint map[string]string `json:"endpoint"`
}

func newHead(h home.Home) head {
	hostname, _ := os.Hostname() // the schema takes an empty one
	return head{Schema: Schema, RunID: NewID("run-", 12), Endpoint: map[string]string{
		"hostname": hostname, "os": runtime.GOOS, "arch": runtime.GOARCH,
		"username": cmp.Or(h.Env("USER"), h.Env("USERNAME")), "uid": strconv.Itoa(os.Getuid()),
	}}
}

// Hide names secrets to take out wherever they stand. Call it before the first record.
func (w *Writer) Hide(known ...string) { w.masker = secrets.ForRecords(known...) }

func now() string { return canon.Time(time.Now()) }

// add queues a record, and raises counter if there is one.
func (w *Writer) add(kind string, record any, counter *int) {
	h := w.head
	h.Type = kind
	line := slices.Concat(bytes.TrimSuffix(home.JSON(h, ""), []byte("}\n")), []byte(","), home.JSON(record, "")[1:])
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting = append(w.waiting, safetext.JSON(line)...)
	if counter != nil {
		*counter++
	}
}

// Event writes an event, if they are wanted, with as much of its content as is.
func (w *Writer) Event(e event.Event) {
	if !w.options.emits("events") {
		return
	}
	e = w.masked(e)
	if w.options.Content == Full {
		e.Content = w.masker.Text(e.Content)
		e.ToolInput, e.ToolResult = w.masker.JSON(e.ToolInput), w.masker.JSON(e.ToolResult)
	} else if w.options.Content != Raw {
		e.Content, e.ContentBytes, e.ContentTruncated, e.ToolInput, e.ToolResult = "", 0, false, "", ""
	}
	w.add("event", e, &w.counts.Events)
}

// masked hides credentials in the short fields, which every level of content has.
func (w *Writer) masked(e event.Event) event.Event {
	if w.options.Content == Raw {
		return e
	}
	// The preview's own cut may have taken the part that gives a secret away.
	e.Command, e.ContentPreview = w.masker.Command(e.Command), cmp.Or(e.Previewed, e.ContentPreview)
	for _, field := range []*string{&e.FilePath, &e.URL, &e.ContentPreview, &e.ApprovalReason} {
		*field = w.masker.Text(*field)
	}
	e.ContentPreview = canon.CutRunes(e.ContentPreview, event.PreviewRunes)
	return e
}

// Assessment writes an assessment.
func (w *Writer) Assessment(a Assessment) {
	a.Version, a.Timestamp = "numbat.evaluation.v1", now()
	w.add("assessment", a, nil)
}

// Finding completes f from the event that matched, and writes it if findings are wanted.
func (w *Writer) Finding(f Finding, matched event.Event) {
	if !w.options.emits("findings") {
		return
	}
	e := w.masked(matched)
	f.DetectedAt, f.Origin, f.Model, f.Confidence = now(), OriginOf(e), e.Model, e.Confidence
	f.EventType, f.Actor, f.Command, f.FilePath, f.URL = e.Type, e.Actor, e.Command, e.FilePath, e.URL
	f.MCPServer = e.MCPServer
	f.MCPTool = e.MCPTool
	f.Preview = e.ContentPreview
	f.PreviewTruncated = e.ContentPreviewTruncated
	f.Redacted = e.Command != matched.Command || e.FilePath != matched.FilePath || e.URL != matched.URL ||
		e.ContentPreview != matched.ContentPreview
	if _, err := time.Parse(time.RFC3339, e.Timestamp); err == nil {
		f.Timestamp = e.Timestamp
	}
	if e.ProjectPath != "" {
		f.ProjectPathHash = "sha256:" + canon.SHA256(e.ProjectPath)
	}
	w.add("finding", f, &w.counts.Findings)
}

// Enforcement writes a hook's decision.
func (w *Writer) Enforcement(e Enforcement) {
	e.ID, e.Timestamp = NewID("enf-", 12), now()
	if w.options.emits("findings") {
		w.add("enforcement", e, nil)
	}
}

// Diagnostic writes a problem that did not stop the run. level is warn or error.
func (w *Writer) Diagnostic(level string, problem error) {
	message := w.masker.Text(advice.Of(problem).Line())
	w.add("diagnostic", diagnostic{now(), level, message}, &w.counts.Diagnostics)
}

// Summarize writes a scan's last record, and returns it.
func (w *Writer) Summarize(status string, artifacts int) Summary {
	w.mu.Lock()
	s := w.counts
	w.mu.Unlock()
	s.Status, s.Artifacts = status, artifacts
	w.add("scan_summary", s, nil)
	return s
}

// Waiting is how many bytes the next Flush will deliver.
func (w *Writer) Waiting() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.waiting)
}

// Flush delivers the waiting records to every sink, once.
func (w *Writer) Flush(ctx context.Context) (err error) {
	w.flushing.Lock()
	defer w.flushing.Unlock()
	w.mu.Lock()
	batch := w.waiting
	w.waiting = nil
	w.mu.Unlock()
	if len(batch) == 0 {
		return nil
	}
	for _, deliver := range w.sinks {
		err = errors.Join(err, deliver(ctx, batch))
	}
	if err != nil {
		err = advice.Errorf("records were not delivered: %w", err).Next("check --output-file or --http-url")
		w.lost = cmp.Or(w.lost, err)
	}
	return err
}

// Lost is the first failure of a Flush, or nil.
func (w *Writer) Lost() error {
	w.flushing.Lock()
	defer w.flushing.Unlock()
	return w.lost
}
