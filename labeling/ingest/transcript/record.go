package transcript

import (
	"encoding/json"
	"path"
	"strings"
	"time"

	"example.com/intutic/gatecore/base/canon"
)

// record is a JSON object whose fields are decoded on demand, since most of a transcript is prose
// that nobody asks for. A field that is missing or of another type reads as its zero value.
type record map[string]json.RawMessage

func field[T any](r record, key string) (v T) {
	_ = json.Unmarshal(r[key], &v)
	return v
}

func (r record) has(key string) bool      { return r[key] != nil && string(r[key]) != "null" }
func (r record) text(key string) string   { return field[string](r, key) }
func (r record) child(key string) record  { return field[record](r, key) }
func (r record) list(key string) []record { return field[[]record](r, key) }
func (r record) time() time.Time          { return field[time.Time](r, "timestamp") }

// prose reads a field that is a string or a list of text parts.
func (r record) prose(key string) string {
	parts := []string{r.text(key)}
	for _, part := range r.list(key) {
		parts = append(parts, part.text("text"))
	}
	return strings.TrimLeft(strings.Join(parts, "\n"), "\n")
}

// unwrapped reads arguments, which some harnesses write as a string that holds JSON.
func (r record) unwrapped(key string) json.RawMessage {
	if inner := strings.TrimSpace(r.text(key)); strings.HasPrefix(inner, "{") && json.Valid([]byte(inner)) {
		return json.RawMessage(inner)
	}
	return r[key]
}

// command is the arguments of a call whose hook reports nothing but its command.
func command(text json.RawMessage) json.RawMessage {
	return json.RawMessage(`{"command":` + string(text) + `}`)
}

func quoted(s string) json.RawMessage { return json.RawMessage(canon.String(s)) }

// within resolves dir against base. The transcript may come from another system, so a Windows
// drive counts as absolute everywhere. Below an unknown base, a relative directory is unknown too.
func within(base, dir string) string {
	switch {
	case path.IsAbs(dir) || strings.Index(dir, ":") == 1:
		return dir
	case dir == "" || base == "":
		return base
	}
	return path.Join(base, dir)
}
