package advice

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"
)

func TestAdviceSurvivesWrappingAndStaysOutOfTheCause(t *testing.T) {
	inner := Errorf("cannot read %s: %w", "a.csv", fs.ErrPermission).Next("make %s readable", "a.csv")
	err := Errorf("%w (rule r)", fmt.Errorf("import: %w", inner)).Next("import it again")

	if want := "import: cannot read a.csv: permission denied (rule r)"; err.Error() != want {
		t.Errorf("the cause is %q, want %q", err, want)
	}
	if got := Of(err).Steps; !slices.Equal(got, []string{"make a.csv readable", "import it again"}) {
		t.Errorf("the steps are %q", got)
	}
	if !errors.Is(err, fs.ErrPermission) {
		t.Error("the wrapped error is lost")
	}
}

func TestJoinedErrorsKeepEachPieceOfAdvice(t *testing.T) {
	err := errors.Join(Errorf("a").Next("fix a"), errors.New("b"), Errorf("c").Next("fix c"))
	if got, want := Of(err).Line(), "a; b; c; fix a; fix c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANewlineInACauseIsNotAdvice(t *testing.T) {
	err := fmt.Errorf("no such file: %s", "odd\nname")
	if Of(err).Next() != "" || Of(err).String() != err.Error() {
		t.Errorf("advice %q, text %q", Of(err).Next(), Of(err).String())
	}
}
