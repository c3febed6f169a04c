package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/intutic/gatecore/base/canon"
)

// Error says why a rule does not read. Message is fixed by the file format: it is written into
// the policy snapshot.
type Error struct {
	// ID is the line's id, valid or not, or "".
	ID string
	// Tools are the valid tool names that the line lists.
	Tools   []string
	Message string
	// Hint says more about a line that is not JSON.
	Hint string
}

func (e *Error) Error() string { return e.Message }

const oneRulePerLine = "; write one rule per line as `decide: {json}`"

// Parse reads the text after "decide:". Its error is an *Error.
func Parse(line string, origin Origin) (*Rule, error) {
	line = canon.Trim(line)
	if line == "" {
		return nil, &Error{Message: "decide: the line is empty" + oneRulePerLine,
			Hint: "the front matter is not YAML: the whole rule goes on the decide: line"}
	}
	value, err := canon.Parse([]byte(line))
	if err != nil {
		hint := err.Error()
		if strings.ContainsAny(line, "“”") {
			hint += `; JSON needs straight quotes (")`
		}
		return nil, &Error{Message: "decide: the value is not JSON" + oneRulePerLine, Hint: hint}
	}
	return FromValue(value, origin)
}

// FromValue validates a parsed rule. Its error is an *Error.
func FromValue(value any, origin Origin) (*Rule, error) {
	obj, ok := value.(canon.Object)
	if !ok {
		return nil, &Error{Message: "decide: a rule is a JSON object"}
	}
	r := &Rule{Origin: origin, Source: obj, Band: DefaultBand, Escalate: "ask", Rollout: Shadow}
	when, err := r.readFields()
	if err == nil {
		err = r.check(when)
	}
	if err != nil {
		bad := &Error{Message: "decide: " + err.Error()}
		bad.ID, _ = obj.Text("id")
		tools, _ := obj.Get("tools")
		list, _ := tools.([]any)
		for _, item := range list {
			if name, _ := item.(string); isToolName(name) {
				bad.Tools = append(bad.Tools, name)
			}
		}
		return nil, bad
	}
	r.Hash = canon.SHA256(r.HashInput())
	return r, nil
}

// field reads one key of an object. The order of fields is the order of their errors.
type field struct {
	key      string
	required bool
	read     func(any) error
}

// readObject checks obj against its fields. path is "" for the rule itself.
func readObject(obj canon.Object, path string, fields ...field) error {
	var unknown []string
	for _, m := range obj {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.key == m.Key }) {
			unknown = append(unknown, m.Key)
		}
	}
	colon, dot := "", ""
	if path != "" {
		colon, dot = path+": ", path+"."
	}
	if len(unknown) > 0 {
		return fmt.Errorf("%sunknown field %s", colon, slices.MinFunc(unknown, canon.CompareUTF16))
	}
	for _, f := range fields {
		if v, ok := obj.Get(f.key); ok {
			if err := f.read(v); err != nil {
				return err
			}
		} else if f.required {
			return errors.New(dot + f.key + " is required")
		}
	}
	return nil
}

// text reads a string that satisfies valid into dst.
func text(dst *string, valid func(string) bool, message string) func(any) error {
	return func(v any) error {
		s, ok := v.(string)
		if !ok || !valid(s) {
			return errors.New(message)
		}
		*dst = s
		return nil
	}
}

func oneOf(values ...string) func(string) bool {
	return func(s string) bool { return slices.Contains(values, s) }
}

func oneLine(least, most int) func(string) bool {
	return func(s string) bool {
		n := utf8.RuneCountInString(s)
		return n >= least && n <= most && !strings.ContainsAny(s, "\t\r\n")
	}
}

func (r *Rule) readFields() (when string, err error) {
	err = readObject(r.Source, "",
		field{"id", true, text(&r.ID, isRuleID, "id must be a lower-case letter, then up to 47 of a-z, 0-9, _ or -")},
		field{"title", false,
			text(&r.title, oneLine(1, 80), "title must be 1 to 80 characters with no tab or newline")},
		field{"on", true, text(&r.On, oneOf(OnToolCall, OnResponse), "on must be tool_call or response")},
		field{"tools", false, r.readTools},
		field{"questions", true, r.readQuestions},
		field{"when", true, func(v any) error {
			var ok bool
			when, ok = v.(string)
			if !ok {
				return errors.New("when must be a string")
			}
			if n := utf8.RuneCountInString(when); n < 1 || n > 256 {
				return errors.New("when must be 1 to 256 characters")
			}
			return nil
		}},
		field{"band", false, readBand(&r.Band, "band")},
		field{"escalate", false,
			text(&r.Escalate, oneOf("ask", "review", "refuse"), "escalate must be ask, review or refuse")},
		field{"rollout", false, text(&r.Rollout, oneOf(Shadow, Enforce), "rollout must be shadow or enforce")},
		field{"context", false, r.readContext},
	)
	return when, err
}

func (r *Rule) readTools(v any) error {
	list, ok := v.([]any)
	if !ok {
		return errors.New("tools must be a list")
	}
	if len(list) < 1 || len(list) > 8 {
		return errors.New("tools names 1 to 8 tools")
	}
	for i, item := range list {
		name, _ := item.(string)
		if !isToolName(name) {
			return fmt.Errorf("tools[%d] is not a tool name", i)
		}
		r.Tools = append(r.Tools, name)
	}
	slices.Sort(r.Tools)
	r.Tools = slices.Compact(r.Tools)
	return nil
}

func (r *Rule) readContext(v any) error {
	list, ok := v.([]any)
	if !ok {
		return errors.New("context must be a list")
	}
	for i, item := range list {
		if name, _ := item.(string); i > 0 || name != "last_user_turn" {
			return errors.New("context may list last_user_turn, once")
		}
		r.Context = []string{"last_user_turn"}
	}
	return nil
}

func (r *Rule) readQuestions(v any) error {
	obj, ok := v.(canon.Object)
	if !ok {
		return errors.New("questions must be an object")
	}
	byName := func(a, b canon.Member) int { return canon.CompareUTF16(a.Key, b.Key) }
	for _, m := range slices.SortedFunc(slices.Values(obj), byName) {
		q, err := readQuestion(m.Key, m.Value)
		if err != nil {
			return err
		}
		r.Questions = append(r.Questions, q)
	}
	return nil
}

func readQuestion(name string, v any) (q Question, err error) {
	q.Name = name
	path := "questions." + name
	obj, isObject := v.(canon.Object)
	switch {
	case !isName(name):
		return q, fmt.Errorf("questions: %s is not a question name", name)
	case oneOf("and", "or", "not", "in")(name):
		return q, fmt.Errorf("questions: %s is a when keyword", name)
	case !isObject:
		return q, errors.New(path + " must be an object")
	}
	kind, _ := obj.Text("type")
	err = readObject(obj, path,
		field{"type", true, text(&kind, oneOf("yes_no", "choice"), path+".type must be yes_no or choice")},
		field{"ask", true,
			text(&q.Ask, oneLine(8, 300), path+".ask must be 8 to 300 characters with no tab or newline")},
		field{"options", kind == "choice", func(v any) (err error) {
			if kind != "choice" {
				return errors.New(path + ".options applies to choice questions only")
			}
			q.Options, err = readOptions(v, path+".options")
			return err
		}},
		field{"band", false, readBand(&q.Band, path+".band")},
	)
	if err != nil && err.Error() == path+".options is required" {
		err = fmt.Errorf("%w for a choice question", err)
	}
	return q, err
}

func readOptions(v any, path string) ([]string, error) {
	list, ok := v.([]any)
	if !ok {
		return nil, errors.New(path + " must be a list")
	}
	if len(list) < 2 || len(list) > 8 {
		return nil, errors.New(path + " lists 2 to 8 options")
	}
	var options []string
	for i, item := range list {
		option, _ := item.(string)
		if !isName(option) {
			return nil, fmt.Errorf("%s[%d] is not an option name", path, i)
		}
		if slices.Contains(options, option) {
			return nil, fmt.Errorf("%s[%d] repeats %s", path, i, option)
		}
		options = append(options, option)
	}
	return append(slices.DeleteFunc(options, oneOf(NoneOfThese)), NoneOfThese), nil
}

func readBand(dst *Band, path string) func(any) error {
	number := func(dst *float64, valid func(float64) bool, message string) func(any) error {
		return func(v any) error {
			*dst, _ = v.(float64)
			if !valid(*dst) {
				return errors.New(path + message)
			}
			return nil
		}
	}
	return func(v any) error {
		obj, ok := v.(canon.Object)
		if !ok {
			return errors.New(path + " must be an object")
		}
		return readObject(obj, path,
			field{"yes_at", true, number(&dst.YesAt, func(p float64) bool { return p > 0.5 && p < 1 },
				".yes_at must be above 0.5 and below 1")},
			field{"no_below", true,
				number(&dst.NoBelow, func(p float64) bool { return p > 0 }, ".no_below must be above 0")},
		)
	}
}
