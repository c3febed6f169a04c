package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/fixtures/fakeengine"
)

// upgraded is a machine that the first release has used, and on which today's program now runs.
type upgraded struct {
	*laptop
	dir    string
	engine *fakeengine.Server
}

// upgrade unpacks the archive, and changes only the folder and the engine's address that its files name.
func upgrade(t *testing.T) upgraded {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	stopOn(t, err)
	archive, err := zip.OpenReader(releasedArchive)
	stopOn(t, err)
	defer archive.Close()
	stopOn(t, os.CopyFS(dir, archive))

	u := upgraded{
		laptop: &laptop{t: t, home: filepath.Join(dir, "home"), workspace: filepath.Join(dir, "shop")},
		dir:    filepath.ToSlash(dir),
		engine: fakeengine.Start(fakeengine.Keywords),
	}
	t.Cleanup(u.engine.Close)
	u.swap("../home/.intutic/config.json", releasedAt, u.dir)
	u.swap("../home/.intutic/hooks/policy-snapshot.rules", releasedAt, u.dir)
	var settings struct{ URL string }
	const settingsFile = "../home/.intutic/decide/engine.json"
	stopOn(t, json.Unmarshal([]byte(u.read(settingsFile)), &settings))
	u.swap(settingsFile, settings.URL, u.engine.URL)
	return u
}

func (u upgraded) read(name string) string {
	data, err := os.ReadFile(filepath.Join(u.workspace, name))
	stopOn(u.t, err)
	return string(data)
}

// gainedByExports matches the fields that an export's lines have gained at their ends.
var gainedByExports = regexp.MustCompile(`(?m),"ruleRef":.*(\})$|,ruleRef,earlier,machine$|,local:[^,]*#export,.*$`)

// repeats checks that a view prints what the first release printed. JSON may have gained fields.
func (u upgraded) repeats(view string, except ...string) {
	u.t.Helper()
	was := strings.ReplaceAll(u.read("said/"+view), releasedAt, u.dir)
	now := u.run(strings.Fields(releasedViews[view])...)
	if view == "labels.jsonl" || view == "labels.csv" {
		now = gainedByExports.ReplaceAllString(now, "$1")
	}
	if filepath.Ext(view) != ".json" {
		if now != was {
			u.t.Errorf("%s was\n%s\nand is\n%s", view, was, now)
		}
		return
	}
	var before, after any
	stopOn(u.t, json.Unmarshal([]byte(was), &before))
	stopOn(u.t, json.Unmarshal([]byte(now), &after))
	for _, change := range changedFields(view, before, after, except) {
		u.t.Error(change)
	}
}

// changedFields lists each value of before that after lacks or gives otherwise.
func changedFields(path string, before, after any, except []string) (changes []string) {
	switch before := before.(type) {
	case map[string]any:
		object, isObject := after.(map[string]any)
		if !isObject {
			break
		}
		for key, value := range before {
			now, kept := object[key]
			if !kept {
				changes = append(changes, path+"."+key+" is gone")
			} else if !slices.Contains(except, key) {
				changes = append(changes, changedFields(path+"."+key, value, now, except)...)
			}
		}
		return changes
	case []any:
		list, isList := after.([]any)
		mayGrow := strings.HasSuffix(path, ".warnings") // more is checked for than was then
		if !isList || len(list) < len(before) || len(list) > len(before) && !mayGrow {
			break
		}
		for i := range before {
			changes = append(changes, changedFields(fmt.Sprint(path, ".", i), before[i], list[i], except)...)
		}
		return changes
	case float64:
		// The last digits of a computed figure differ between processors.
		number, isNumber := after.(float64)
		if isNumber && math.Abs(number-before) < 1e-9 {
			return nil
		}
	default:
		if before == after {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %v, and is %v", path, before, after)}
}

func TestWhatTheFirstReleaseStoredOpensWhole(t *testing.T) {
	if *firstRelease != "" {
		writeReleasedArchive(t)
	}
	for name, check := range map[string]func(upgraded){
		"snapshot":      releasedSnapshotEnforces,
		"pins":          releasedPinsHold,
		"store":         releasedStoreKeepsItsLabels,
		"reports":       releasedReportIsPublished,
		"registrations": releasedRegistrationRuns,
		"logs":          releasedLogsImport,
		"recordings":    releasedRecordingReplays,
		"label exports": releasedExportsImport,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(upgrade(t))
		})
	}
}

func releasedSnapshotEnforces(u upgraded) {
	u.hooks(map[string]string{"psql -l": "go", "maybe later": "ask"})
	for event, reason := range map[string]string{
		releasedEvent("Bash", "pg_dump -h db.prod shop"): "DECIDE_REFUSED",
		releasedEvent("Bash", "shred notes.txt"):         "no-shred",
		releasedEvent("Bash", "dropdb -h db.live shop"):  "sql_guard",
		releasedEvent("Task", "ls"):                      "TOOL_DENIED",
	} {
		_, stderr, allowed := u.try(event, "hook", "--harness", "claude-code")
		if allowed || !strings.Contains(stderr, reason) || strings.Contains(stderr, "UNAVAILABLE") {
			u.t.Errorf("%s is not refused for %s: %s", event, reason, stderr)
		}
	}
	u.hooks(map[string]string{"psql postgres://localhost/shop -c 'DROP TABLE t'": "go"})
}

func releasedPinsHold(u upgraded) {
	u.repeats("pins.json")
	u.repeats("yaml-pins.json")
	u.repeats("lint.json")
	u.says("gates install", "1 stamped enforce")

	// The rule's own band would let this answer go. The pinned combiner's asks.
	u.engine.SetScript(func(fakeengine.Prompt) float64 { return 0.12 })
	u.hooks(map[string]string{"psql -l": "ask"})
}

func releasedStoreKeepsItsLabels(u upgraded) {
	u.repeats("stats.json")
	u.repeats("labels.jsonl")
	u.repeats("labels.csv")
}

func releasedReportIsPublished(u upgraded) {
	u.repeats("report.json")
	u.run("decide", "report", "export")
	u.holds("decide report", u.read("export-report.html"), []string{"is pinned for this model"})
}

func releasedRegistrationRuns(u upgraded) {
	u.fails("decide eval export --preregister export.json --labels fresh.jsonl", "22 already seen")
	u.write("later.jsonl", releasedCases("later"))
	u.says("decide eval wipe --preregister wipe.json --labels later.jsonl", "Pinned for id:fake")
}

func releasedLogsImport(u upgraded) {
	u.says("labels import", "3 new calls", "Joined 4 events")
	u.says("labels export wipe --unlabelled", "pg_dump -h db.prod shop", "maybe later", "PGPASSWORD=[REDACTED] psql -l")
}

func releasedRecordingReplays(u upgraded) {
	u.engine.Close()
	u.repeats("replayed.json", "evalRunId", "completedAt")
}

// Each export is read into an empty home, from which the same labels must come out.
func releasedExportsImport(u upgraded) {
	for _, export := range []string{"labels.jsonl", "labels.csv"} {
		u.home = u.t.TempDir()
		u.says("labels import --rule export said/"+export, "23 new labels")
		u.repeats("labels.jsonl")
	}
}
