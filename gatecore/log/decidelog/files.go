package decidelog

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
	"example.com/intutic/gatecore/secrets"
)

const (
	// retention is how long a log outlives the end of its day.
	retention = 30 * 24 * time.Hour
	// maxEventBytes is the size at which the event log is set aside for a new one.
	maxEventBytes = 16 << 20
	eventLog      = "hook-events.jsonl"
)

// Write appends a decision and its notes to the file of its day.
func Write(h home.Home, d Decision, notes ...canon.Object) error {
	lines := d.encode()
	for _, note := range notes {
		lines = append(lines, home.JSON(note, "")...)
	}
	return home.Append(dayFile(h, d.At[:len(time.DateOnly)]), lines)
}

func dayFile(h home.Home, day string) string {
	return filepath.Join(h.LogDir(), "decide-"+day+".jsonl")
}

// WriteState appends a whole state to the day's state log. Only the engine's key is redacted.
func WriteState(h home.Home, r *rule.Rule, state string, now time.Time) error {
	line := canon.Object{}.With("v", 1).With("at", canon.Time(now)).With("ref", r.Ref()).With("ruleHash", r.Hash).
		With("state", secrets.ForLogs(h.Env(engines.APIKeyVariable)).Known(state))
	return home.Append(dayFile(h, "state-"+now.UTC().Format(time.DateOnly)), home.JSON(line, ""))
}

// Files lists the decide logs of a home, oldest first.
func Files(h home.Home) []string { return matching(h.LogDir(), "decide-[0-9]*.jsonl") }

// StateFiles lists the state logs of a home, oldest first.
func StateFiles(h home.Home) []string { return matching(h.LogDir(), "decide-state-*.jsonl") }

// FirstToday reports whether no decision has been logged yet on this UTC day.
func FirstToday(h home.Home, now time.Time) bool {
	_, err := os.Stat(dayFile(h, now.UTC().Format(time.DateOnly)))
	return errors.Is(err, fs.ErrNotExist)
}

// Prune deletes the logs whose day ended 30 days ago or more, and counts them. The day is the one
// in the name, so a file of any other name is safe.
func Prune(h home.Home, workspace string, now time.Time) (removed int, err error) {
	for _, kind := range [][2]string{
		{h.LogDir(), "decide-"}, {h.LogDir(), "decide-state-"}, {eventDir(h, workspace), "hook-events-"},
	} {
		n, failure := prune(kind[0], kind[1], now)
		removed, err = removed+n, errors.Join(err, failure)
	}
	return removed, err
}

func prune(dir, prefix string, now time.Time) (removed int, err error) {
	for _, path := range matching(dir, prefix+"????-??-??*.jsonl") {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), prefix), ".jsonl")
		name, _, _ = strings.Cut(name, "_")
		day, notOurs := time.Parse(time.DateOnly, name)
		if notOurs != nil || now.Sub(day.AddDate(0, 0, 1)) < retention {
			continue
		}
		if failure := os.Remove(path); failure == nil {
			removed++
		} else if !errors.Is(failure, fs.ErrNotExist) { // another gate was first
			err = errors.Join(err, failure)
		}
	}
	return removed, err
}

// rotate renames a full event log. The name is unique, so two gates at once overwrite nothing.
func rotate(dir string, now time.Time) error {
	path := filepath.Join(dir, eventLog)
	if info, err := os.Stat(path); err != nil || info.Size() < maxEventBytes {
		return nil
	}
	if err := os.Rename(path,
		filepath.Join(dir, "hook-events-"+now.UTC().Format(time.DateOnly)+"_"+NewID()[:8]+".jsonl")); err != nil {
		return err
	}
	_, err := prune(dir, "hook-events-", now)
	return err
}

// matching is filepath.Glob for a folder whose own name may hold pattern characters.
func matching(dir, pattern string) []string {
	entries, _ := os.ReadDir(dir) // no folder means no logs yet
	var files []string
	for _, entry := range entries {
		if ok, _ := filepath.Match(pattern, entry.Name()); ok && !entry.IsDir() {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}
