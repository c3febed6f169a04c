package canon_test

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/base/canon"
)

var canonical = map[string]string{
	` { "b" : [ 1 , true , null ] , "a" : { "d" : "" , "c" : { } } } `: `{"a":{"c":{},"d":""},"b":[1,true,null]}`,
	`{"a":1,"b":2,"a":3}`:             `{"a":3,"b":2}`,
	`{"\ud83d\ude00":1,"\uff5e":2}`:   "{\"\uff5e\":2,\"😀\":1}", // by code point, where UTF-16 would swap them
	`[1.0,1E3,-0,-0.0,0.000001,1e-7]`: `[1,1000,0,0,0.000001,1e-7]`,

	`[1e20,1e21,1.5e300]`: `[100000000000000000000,1e+21,1.5e+300]`,

	`[12345678901234567890,1e999,-1e999,5e-324]`: `[12345678901234567000,null,null,5e-324]`,
	`"<>&\/\u007f\u2028\u2029\u00e9"`:            "\"<>&/\u007f\u2028\u2029é\"",
	`"\b\t\n\f\r\u0000\u001F\"\\"`:               `"\b\t\n\f\r\u0000\u001f\"\\"`,
	`"\uD800"`:                                   `"\ud800"`,
	`"a\udc00\ud800b"`:                           `"a\udc00\ud800b"`,
	`"\ud83d\ud83d\ude00\ud83d\u0041"`:           `"\ud83d😀\ud83dA"`,
	`"\ud7ff\ufffd"`:                             "\"\ud7ff\ufffd\"",
	"\"a\xffb\"":                                 "\"a\ufffdb\"",
}

func TestCanonicalFormIsECMAScripts(t *testing.T) {
	for text, want := range canonical {
		v, err := canon.Parse([]byte(text))
		if got := canon.String(v); err != nil || got != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", text, got, err, want)
		}
	}
}

func TestOnlyStrictJSONIsRead(t *testing.T) {
	for _, text := range []string{
		``, `{} x`, `{}{}`, `{"a":1,}`, `{'a':1}`, `NaN`, `01`, `"\x"`, "\"\n\"", `[1`, `// c` + "\n1",
	} {
		if v, err := canon.Parse([]byte(text)); err == nil {
			t.Errorf("%q was read as %v", text, v)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	for depth, want := range map[int]error{canon.MaxDepth: nil, canon.MaxDepth + 1: canon.ErrTooDeep} {
		if _, err := canon.Parse([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))); !errors.Is(err,
			want) {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

func TestObjectsKeepTheirOrderUnlessCanonical(t *testing.T) {
	before := canon.Object{}.With("z", 1.0).With("a", 2.0)
	after := before.With("z", 3.0).With("m", nil)
	if got := canon.String(after) + canon.Compact(after) +
		canon.Compact(before); got != `{"a":2,"m":null,"z":3}{"z":3,"a":2,"m":null}{"z":1,"a":2}` {
		t.Error(got)
	}
}

func TestTextIsTrimmedAndCutByWholeCharacters(t *testing.T) {
	for _, c := range [][2]string{
		{canon.Trim("\ufeff\u00a0 a\u3000\r\n"), "a"},
		{canon.Trim("\u0085a\u200b"), "\u0085a\u200b"},
		{canon.CutBytes("aé😀", 6), "aé"},
		{canon.CutBytes("😀", 3), ""},
		{canon.CutRunes("aé😀b", 3), "aé😀"},
		{canon.OneLine(" a \t\r\n b  cd ", 5), "a b c"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	if canon.CompareUTF16("😀", "\uff5e") >= 0 {
		t.Error("a surrogate pair must sort before U+FF5E")
	}
}

func values(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.Just[any](nil),
		rapid.Bool().AsAny(),
		rapid.String().AsAny(),
		rapid.Float64().AsAny(),
	}
	if depth > 0 {
		inner := values(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestCanonicalFormMeansWhatWasWritten(t *testing.T) {
	shared.Property(t, func(t *rapid.T) {
		text, err := json.MarshalIndent(values(3).Draw(t, "value"), "", "\t")
		if err != nil {
			t.Fatal(err)
		}
		agreesWithStandardLibrary(t, text)
	})
}

func TestNumbersSurviveExactly(t *testing.T) {
	shared.Property(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		text := canon.String(x)
		plain := x == 0 || math.Abs(x) >= 1e-6 && math.Abs(x) < 1e21
		if back, _ := strconv.ParseFloat(text, 64); back != x || strings.Contains(text, "e") == plain {
			t.Fatalf("%v is written %s", x, text)
		}
	})
}

func FuzzParse(f *testing.F) {
	for text := range canonical {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) { agreesWithStandardLibrary(t, text) })
}

func agreesWithStandardLibrary(t interface{ Fatalf(string, ...any) }, text []byte) {
	v, err := canon.Parse(text)
	if errors.Is(err, canon.ErrTooDeep) {
		return
	}
	if (err == nil) != json.Valid(text) {
		t.Fatalf("%q: %v", text, err)
	}
	if err != nil {
		return
	}
	once := canon.String(v)
	if again, err := canon.Parse([]byte(once)); err != nil || canon.String(again) != once || !utf8.ValidString(once) {
		t.Fatalf("%q is not a fixed point: %v", once, err)
	}
	// encoding/json rejects 1e999 and merges keys that differ in a lone surrogate.
	var want, got any
	if !utf8.Valid(text) || strings.Contains(once, `\ud`) || json.Unmarshal(text, &want) != nil {
		return
	}
	if err := json.Unmarshal([]byte(once), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%q became %q", text, once)
	}
}
