package session

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/measure"
	"example.com/intutic/labeling/ingest"
)

// The tasks that fill the store.
const (
	pulling  = "reading the logs"
	indexing = "indexing"
)

// Routine reports whether a task runs often, and mostly finds nothing to do.
func Routine(t *Task) bool {
	return slices.Contains([]string{pulling, indexing, Learning, lookingUp, lookingThrough}, t.Name)
}

// Pull takes in what the gates have logged since the last time.
func (s *Session) Pull() {
	s.pullQueued = s.Work.Task(pulling) != nil
	if s.pullQueued {
		return
	}
	s.Work.Start(pulling, func(ctx context.Context, report func(Progress)) Then {
		im := s.Project.Importer("")
		im.Progress = func(sofar ingest.Imported) { report(Progress{Done: sofar.Read}) }
		got, err := im.Import(ctx, ingest.GateLogs(s.Project.Home, s.Project.Root))
		stopped := ctx.Err() != nil
		return func() {
			if err != nil && !stopped {
				s.Warn("the logs could not be read: " + err.Error())
			} else if got.SkippedCount > 0 {
				s.Warn("skipped " + measure.Count(got.SkippedCount, "log line") + ", as " + got.Skipped[0].Reason.Cause)
			}
			s.Unmatched = got.Events.Unmatched
			if got.Read > 0 || s.grown {
				s.grown = false
				s.Reload(false)
			}
			if s.pullQueued {
				s.Pull()
			} else if !stopped {
				s.Index()
			}
		}
	})
}

// Index brings the search index up to date. Search is right without it, so a failure is let be.
func (s *Session) Index() {
	s.Work.Start(indexing, func(ctx context.Context, report func(Progress)) Then {
		_ = s.Project.Store.Index(ctx, func(done, total int) { report(Progress{Done: done, Total: total}) })
		return nil
	})
}

// settle is how long changes are gathered before they are acted on. An editor saves in several
// steps, and a busy gate writes many lines a second.
const settle = 400 * time.Millisecond

// Follow watches the logs, the rules, the settings and the store until ctx ends. It runs beside the loop.
func (s *Session) Follow(ctx context.Context, watching func()) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		s.Work.Post(func() { s.Warn("files cannot be watched (" + err.Error() + "): ctrl+r reloads") })
		return
	}
	defer watcher.Close()
	h, calls := s.Project.Home, Stored(s.Project)
	var due <-chan time.Time
	var logs, rules, engine bool
	s.watch(watcher)
	watching()
	for {
		select {
		case <-ctx.Done():
			return
		case <-watcher.Errors: // events were lost, so anything may have changed
			logs, rules = true, true
		case e := <-watcher.Events:
			ext := strings.ToLower(filepath.Ext(e.Name))
			logs = logs || ext == ".jsonl" || e.Name == h.LogDir()
			engine = engine || e.Name == h.EngineFile()
			rules = rules || slices.Contains([]string{".md", ".yaml", ".yml", ".intutic"}, ext) ||
				e.Name == h.SnapshotFile() || e.Name == h.DisabledFile()
		case <-due:
			s.watch(watcher)
			now := Stored(s.Project)
			pull, grown, reload, identify := logs, now != calls, rules || engine, engine
			calls, due, logs, rules, engine = now, nil, false, false, false
			if pull || grown || reload {
				s.Work.Post(func() { s.changed(pull, grown, reload, identify) })
			}
			continue
		}
		if due == nil {
			due = time.After(settle)
		}
	}
}

func (s *Session) changed(pull, grown, reload, identify bool) {
	if pull {
		s.grown = s.grown || grown
		s.Pull()
	}
	if reload || grown && !pull {
		s.Reload(identify)
	}
}

// Stored counts the store's calls. It tells another process's import from the studio's own writes.
func Stored(p *evalrun.Project) (n int) {
	tallies, _ := p.Store.Tallies()
	for _, t := range tallies {
		n += t.Calls
	}
	return n
}

// watch adds the folders that exist by now. Watching their parents shows when the others appear.
func (s *Session) watch(watcher *fsnotify.Watcher) {
	h, own := s.Project.Home, filepath.Join(s.Project.Root, ".intutic")
	for _, dir := range []string{
		h.Dir, h.Decide(), filepath.Dir(h.LogDir()), h.LogDir(), filepath.Dir(h.SnapshotFile()), s.Project.Root, own,
	} {
		_ = watcher.Add(dir)
	}
	for _, dir := range []string{"sops", "rules"} {
		_ = filepath.WalkDir(filepath.Join(own, dir), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = watcher.Add(path)
			}
			return nil
		})
	}
}
