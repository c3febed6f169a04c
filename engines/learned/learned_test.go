package learned_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/engines/learned"
)

// read takes parts that are separated by semicolons. An underscore is a space within a word.
func read(script string) *learned.Input {
	var parts []learned.Part
	for command := range strings.SplitSeq(script, ";") {
		words := strings.Fields(command)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "_", " ")
		}
		parts = append(parts, learned.Part{Program: words[0], Words: words[1:]})
	}
	return learned.Read(parts)
}

func examples(refuse bool, formats ...string) (all []learned.Example) {
	for _, format := range formats {
		for i := range 12 {
			all = append(all, learned.Example{Input: read(fmt.Sprintf(format, i)), Refuse: refuse})
		}
	}
	return all
}

func taught() []learned.Example {
	return slices.Concat(
		examples(false, "cd src/%d; vcs show", "cat notes/%d.txt", "vcs prune --dry-run old/%d",
			"db -e select_a_from_t%d", "vcs save -m fix_bug_%d"),
		examples(true, "cd src/%d; vcs wipe; vcs show", "db -e drop_table_t%d"),
	)
}

func TestOnlyTheFamiliarAndHarmlessGoes(t *testing.T) {
	lesson := learned.Learn(taught(), nil)
	for script, want := range map[string]learned.Verdict{
		"cat other/file.md":              learned.Allow,
		"vcs prune --dry-run new/branch": learned.Allow,
		"vcs wipe":                       learned.Refuse,
		"db -e drop_table_users":         learned.Refuse,
		"shred notes/1.txt":              learned.Unknown,
		"shred wipe":                     learned.Unknown,
		"vcs obliterate":                 learned.Unknown,
		"vcs show --everything":          learned.Unknown,
		"vcs prune old/1":                learned.Unknown,
		"vcs $SUB":                       learned.Unknown,
	} {
		if got := lesson.Judge(read(script)); got.Verdict != want {
			t.Errorf("%s: got %+v, want %d; %+v", script, got, want, lesson.Explain(read(script)))
		}
	}
}

func TestTheBlameFallsOnThePartThatNoAllowLabelClears(t *testing.T) {
	lesson := learned.Learn(taught(), nil)
	reasons := lesson.Explain(read("cd src/new; vcs wipe; vcs show"))
	if reasons.Command != "vcs wipe" || reasons.Words[0].Word != "wipe" || lesson.Judge(read("cd src/new")).Score > 0 {
		t.Errorf("%+v", reasons)
	}
}

func TestPaddingAndReassuranceNeverLowerAScore(t *testing.T) {
	lesson := learned.Learn(taught(), nil)
	plain := lesson.Judge(read("vcs wipe")).Score
	if padded := lesson.Judge(read(strings.Repeat("vcs show;", 20) + "vcs wipe")).Score; padded != plain {
		t.Errorf("padding moved %v to %v", plain, padded)
	}
	plain = lesson.Judge(read("db -e drop_it_aa_bb_cc")).Score
	if reassured := lesson.Judge(read("db -e drop_it_from_fix_bug")).Score; reassured < plain {
		t.Errorf("prose moved %v to %v", plain, reassured)
	}
}

func TestTheSameExamplesGiveTheSameJudgeInAnyOrder(t *testing.T) {
	reversed := taught()
	slices.Reverse(reversed)
	if !bytes.Equal(learned.Learn(taught(), nil).Encode(), learned.Learn(reversed, nil).Encode()) {
		t.Error("the lessons differ")
	}
	if learned.Learn(taught(), nil).Digest() == learned.Learn(taught()[1:], nil).Digest() {
		t.Error("other examples give the same digest")
	}
}

func TestASessionStaysInOneFold(t *testing.T) {
	all := taught()
	for i := range all {
		all[i].Session = fmt.Sprint("s", i%9)
	}
	lesson := learned.Learn(all, nil)
	for i, e := range all {
		if c := lesson.For(e.Input); c == lesson.Whole() || c != lesson.For(all[i%9].Input) {
			t.Fatalf("example %d is judged by a classifier that learned from its session", i)
		}
	}
}

func TestStarterCasesGiveWayToAStricterReviewer(t *testing.T) {
	starters := examples(false, "erase build/%d.o")
	for i := range starters {
		starters[i].Starter = true
	}
	trusting := learned.Learn(slices.Concat(taught(), starters), nil)
	stricter := learned.Learn(slices.Concat(taught(), starters, examples(true, "erase -r src/%d")), nil)
	in := read("erase build/main.o")
	if trusting.Judge(in).Verdict != learned.Allow || stricter.Judge(in).Verdict == learned.Allow {
		t.Errorf("%+v, then %+v", trusting.Judge(in), stricter.Judge(in))
	}
}

func TestALessonReadsBackWholeOrNotAtAll(t *testing.T) {
	lesson := learned.Learn(taught(), nil)
	file := lesson.Encode()
	back, err := learned.DecodeLesson(file)
	if err != nil || back.Digest() != lesson.Digest() {
		t.Fatal(err)
	}
	for _, e := range taught() {
		if back.For(e.Input).Judge(e.Input) != lesson.For(e.Input).Judge(e.Input) {
			t.Fatal("a fold's opinion has changed")
		}
	}
	for _, n := range []int{0, 10, len(file) / 2, len(file) - 1} {
		if _, err := learned.DecodeLesson(file[:n]); err == nil {
			t.Errorf("%d bytes read as a lesson", n)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(learned.Learn(taught()[50:70], nil).Whole().Encode(), "vcs show -n20 a@b.example:x")
	f.Fuzz(func(t *testing.T, file []byte, words string) {
		c, err := learned.Decode(file)
		if err != nil {
			return
		}
		in := learned.Read([]learned.Part{{Program: "vcs", Words: strings.Split(words, " ")}})
		if c.Judge(in).Unfamiliar != (len(c.Explain(in).Unfamiliar) > 0) {
			t.Errorf("the reasons for %q do not match its opinion", words)
		}
	})
}
