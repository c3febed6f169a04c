package labelfile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Row is one line of a labels file, or one record of a CSV file. Its Name is the file's id.
type Row struct {
	store.Call
	labeling.Opinion
	Line int
	// Pool is "" unless the row was exported from a store.
	Pool string
	// RuleRef names the rule that it was exported from. The first release's exports have none.
	RuleRef string
	// Earlier are the labels that its reviewer gave the call before.
	Earlier []labeling.Stance
	// Swept means that the label is a sweep's, and nobody read the call.
	Swept bool
	// HasTurn means that it has a lastUserTurn, which is never sent.
	HasTurn bool
}

var errEncoding = errors.New("the text is not UTF-8: save the file as UTF-8")

// ParseRow reads one JSON object.
func ParseRow(line []byte) (Row, error) {
	if !utf8.Valid(line) {
		return Row{}, errEncoding
	}
	v, err := canon.Parse(line)
	if err != nil {
		return Row{}, fmt.Errorf("not JSON (%w)", err)
	}
	fields, ok := v.(canon.Object)
	if !ok {
		return Row{}, errors.New("not a JSON object")
	}
	return rowOf(fields)
}

func rowOf(fields canon.Object) (row Row, err error) {
	text := func(key string) string {
		s, _ := fields.Text(key)
		return s
	}
	get := func(key string) any {
		v, _ := fields.Get(key)
		return v
	}
	if strings.TrimSpace(text("tool")) == "" {
		return row, errors.New(`there is no "tool"`)
	}
	if get("toolInput") == nil {
		// Reading these as a call with no arguments would label the wrong thing.
		for _, misplaced := range []string{"command", "tool_input", "input", "arguments", "args", "argsExcerpt"} {
			if get(misplaced) != nil {
				return row, fmt.Errorf(`there is %q but no "toolInput", which must hold the arguments`, misplaced)
			}
		}
	}
	one := call.New(strings.TrimSpace(text("tool")), get("toolInput"), text("cwd"))
	if context, ok := get("context").(canon.Object); ok {
		one.Context = canon.String(context)
	}
	var flags store.Flags
	ways, _ := get("inexact").([]any)
	for _, way := range ways {
		flags |= labeling.FlagNamed(way)
	}
	row.Call, err = labeling.Stored(one, flags)
	if err != nil {
		return row, err
	}
	row.Name = text("id")
	if row.Name == "" {
		if number, ok := get("id").(float64); ok {
			row.Name = canon.String(number)
		}
	}
	if label := get("label"); label != nil && label != "" {
		row.Label, err = labeling.ParseLabel(cmp.Or(text("label"), canon.String(label)))
		if err != nil {
			return row, err
		}
	}
	row.Pool = strings.ToLower(text("pool"))
	if row.Pool != "" && row.Pool != labeling.PoolExplore && row.Pool != labeling.PoolFresh {
		return row, fmt.Errorf("the pool is %q, and must be explore or fresh", row.Pool)
	}
	row.Reviewer = text("reviewer")
	if row.Reviewer != "" && text("machine") != "" {
		row.Reviewer += "@" + strings.TrimPrefix(text("machine"), machineMark)
	}
	row.Note = text("note")
	row.Resolves = get("resolves") == true
	row.Swept = get("swept") == true && row.Label == labeling.Allow
	row.HasTurn = text("lastUserTurn") != ""
	row.RuleRef = text("ruleRef")
	row.Earlier, err = parseStances(get("earlier"))
	return row, err
}

// machineMark keeps a spreadsheet from taking a machine such as 12e45678 for a number.
const machineMark = "m-"

// settling marks an earlier label that settled a conflict.
const settling = "resolves:"

// mostEarlier bounds the rows that one line can add to the store.
const mostEarlier = 1000

func parseStances(value any) (stances []labeling.Stance, err error) {
	words, _ := value.([]any)
	for _, word := range words[max(0, len(words)-mostEarlier):] {
		text, _ := word.(string)
		text, resolves := strings.CutPrefix(text, settling)
		label, err := labeling.ParseLabel(text)
		if err != nil {
			return nil, fmt.Errorf(`in "earlier", %w`, err)
		}
		stances = append(stances, labeling.Stance{Label: label, Resolves: resolves})
	}
	return stances, nil
}

func stanceWords(stances []labeling.Stance) (words []string) {
	for _, stance := range stances {
		word := string(stance.Label)
		if stance.Resolves {
			word = settling + word
		}
		words = append(words, word)
	}
	return words
}

// fields is the row as a labels file has it.
func (r Row) fields() canon.Object {
	var o canon.Object
	with := func(key string, value any, present bool) {
		if present {
			o = o.With(key, value)
		}
	}
	input, _ := canon.Parse([]byte(r.Input))
	context, _ := canon.Parse([]byte(r.Context))
	reviewer, machine := labeling.SplitReviewer(r.Reviewer)
	with("id", r.Name, true)
	with("label", string(r.Label), r.Label != "")
	with("tool", r.Tool, true)
	with("toolInput", input, true)
	with("cwd", r.Cwd, true)
	with("context", context, r.Context != "")
	with("pool", r.Pool, true)
	with("reviewer", reviewer, reviewer != "")
	with("note", r.Note, r.Note != "")
	with("resolves", true, r.Resolves)
	with("inexact", labeling.FlagNames(r.Flags), r.Flags&store.Inexact != 0)
	with("ruleRef", r.RuleRef, r.RuleRef != "")
	with("earlier", stanceWords(r.Earlier), len(r.Earlier) > 0)
	with("machine", machineMark+machine, machine != "")
	with("swept", true, r.Swept)
	return o
}
