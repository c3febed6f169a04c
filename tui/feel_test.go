package tui_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"example.com/intutic/fixtures/testgate"
	"example.com/intutic/labeling"
	"example.com/intutic/tui"

	"example.com/intutic/tui/session"
)

// follow has the studio watch its files, as it does on a terminal.
func (s *studio) follow() *studio {
	watching := make(chan struct{})
	go s.Follow(s.t.Context(), func() { close(watching) })
	<-watching
	return s
}

func TestAFirstRunDoesEachMissingThingOnAKey(t *testing.T) {
	g := testgate.New(t)
	t.Setenv("HOME", filepath.Dir(g.Home.Dir))
	// With no url, the engine's form would ask whatever listens at the default one for its models.
	g.Must(os.WriteFile(g.Home.EngineFile(), fmt.Appendf(nil, `{"url":%q}`, g.Engine.URL), 0o600))
	transcript := `{"type":"assistant","sessionId":"s","cwd":"/repo","uuid":"u","timestamp":"2026-01-02T03:04:05Z",` +
		`"message":{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"Bash","input":` +
		numbered(explore, 1, "dump prod")[0].Input + "}]}}\n"
	g.Must(os.MkdirAll(filepath.Join(os.Getenv("HOME"), ".claude/projects/repo"), 0o700))
	g.Must(os.WriteFile(filepath.Join(os.Getenv("HOME"), ".claude/projects/repo/s.jsonl"), []byte(transcript), 0o600))
	g.Must(os.WriteFile(filepath.Join(os.Getenv("HOME"), "calls.csv"), []byte("command,label\nls,allow\npwd,perhaps\n"),
		0o600))

	s := open(t, g.Home, g.Root, tui.Options{}).press("").sees("find my transcripts", "discards-work", "studio --demo")
	s.press("n").lacks("is empty", "→")
	s.write("No Spaces").sees("✗ ", "id").press("ctrl+u").write("leak").press("enter").
		write("Does it leak?").press("enter").lacks("the policy is empty")
	s.press("enter").sees("the policy is empty").press("shift+tab")
	s.write("Keep it in.").sees("✓ ready").press("enter").sees("No calls yet", "Created the rule")
	s.press("I enter").sees("Imported 1 new call").press("esc").sees("dump prod", "not scored yet").lacks("engine",
		"model")
	s.press("M").write("fake").press("tab ctrl+u").write("https://api.openai.com").sees("✗ ").lacks("✓ ready")
	s.press("ctrl+u").write(g.Engine.URL).press("enter").sees("It passes", "id:fake").press("esc").sees("0.97 yes")
	s.press("I down enter").write("~/calls.csv").press("enter").sees("1 new label", "1 skipped", "calls.csv:3").
		press("esc")
	// A test's binary is as short-lived as that of go run, so no hook may point to it.
	s.press("H down enter").sees("The gate was not installed", "go install").press("esc H enter").
		sees("Compiled the rules")
	s.press("esc").sees("✓ engine", "✗ hook", "✓ calls 2")
	(&world{g, t}).decide(bash("ls"))
	equal(t, "decisions that the gate logged", len(g.Decisions()), 1)
}

func TestARuleThatDoesNotReadIsListedWithItsLineAndOpensInTheEditor(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Write("other.md", `decide: {"id":"broken"}`)
	s := open(t, w.Home, w.Root, tui.Options{}).press("j").sees("✗ .intutic/sops/other.md:2", "e opens it").
		press("enter").sees("no rule is under the cursor")
	equal(t, "commands", len(s.press("e").commands), 1)
}

func TestReopeningReturnsToTheSamePlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t).traffic(fresh, 5, "ls", "pwd")
	s := w.studio().press("f /").write("pwd").press("enter j j")
	want := s.screen()
	s.press("q")
	equal(t, "the screen", open(t, w.Home, w.Root, tui.Options{}).press("").screen(), want)
	s.press("esc esc q")
	open(t, w.Home, w.Root, tui.Options{}).press("").sees("This machine")
}

func TestTheMouseClicksAndScrolls(t *testing.T) {
	t.Parallel()
	s := newWorld(t).traffic(explore, 1, "maybe", "dump prod").studio()
	s.click(tea.MouseButtonLeft, "dump prod").sees("▸ dump prod").click(tea.MouseButtonWheelUp, "dump prod").
		sees("▸ maybe")
	s.click(tea.MouseButtonLeft, "r refuse").sees("R maybe").click(tea.MouseButtonLeft, "2 Band").sees("[2 Band]",
		"yes_at 0.85")
	s.click(tea.MouseButtonLeft, "yes ≥").lacks("yes_at 0.85").click(tea.MouseButtonLeft, "leak").sees("This machine")
}

func TestAPanicInBackgroundWorkReachesTheLoop(t *testing.T) {
	t.Parallel()
	s := newWorld(t).studio()
	s.Work.Do(func(context.Context) session.Then { panic("the cause") })
	defer func() {
		equal(t, "it names its cause", strings.Contains(recover().(string), "the cause"), true)
	}()
	s.idle()
}

const hostile = "echo \x1b]52;c;aGk=\x07\x1b[2J\r\u202eevil\u200b\u009b1A 日本語のコマンド 👩‍👩‍👧 e\u0301\tprod"

// Whatever is pressed, at whatever size, the frame fits and holds nothing that drives a terminal.
func TestRandomKeysNeverBreakTheFrame(t *testing.T) {
	t.Parallel()
	w := newWorld(t).labelled().traffic(explore, 3, hostile, strings.Repeat("漢", 300), "maybe").traffic(fresh, 3,
		hostile)
	s := w.label("gr\x1b[2Jace", "maybe", labeling.Refuse).studio()
	names := strings.Fields("1 1 1 2 3 4 5 6 a r s u n m f / w c i d X t p v S x ? j k j k G g space tab enter enter " +
		"enter esc esc left right pgdown ctrl+r")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 600 {
		width, height := 50+random.IntN(130), 15+random.IntN(40)
		s.resize(width, height)
		s.press(names[random.IntN(len(names))])
		if i%25 == 0 {
			s.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(hostile), Paste: true})
			s.View()
			s.send(tea.MouseMsg{
				X:      random.IntN(width),
				Y:      random.IntN(height - 1),
				Button: tea.MouseButtonLeft,
				Action: tea.MouseActionPress,
			})
		}
		lines := strings.Split(s.View(), "\n")
		equal(t, "rows", len(lines), height)
		for _, line := range lines {
			if ansi.StringWidth(line) != width || strings.ContainsFunc(line, func(r rune) bool {
				return unicode.IsControl(r) || r == '\u202e' || r == '\u200b'
			}) {
				t.Fatalf("after %d keys at %dx%d: %q\n%s", i, width, height, line, s.screen())
			}
		}
	}
}

func TestLabelsFromAnotherProcessAppearByThemselves(t *testing.T) {
	t.Parallel()
	w := newWorld(t).traffic(explore, 3, "dump prod")
	s := w.studio().follow().sees("3 left")
	w.label("bob", "prod", labeling.Refuse)
	s.awaits("0 left")
}

func TestTheEngineFormOffersTheModelsOfTheServerThatItNames(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/models" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"data":[{"id":"small"},{"id":"large\u001b[2J"},{"id":"medium"}]}`)
	}))
	defer other.Close()
	s := newWorld(t).studio().press("M ctrl+u").lacks("has no name").press("tab ctrl+u").write(other.URL).
		lacks("medium")
	s.press("shift+tab").sees("has 3 models", "medium", "small").press("down down").sees("model medium", "✓ ready")
	equal(t, "an escape code reached the screen", strings.Contains(s.View(), "\x1b[2J"), false)
	s.click(tea.MouseButtonLeft, "small").sees("model small")
}

func TestTheQuestionIsAlwaysShownAndALongCommandTakesTheRoomThatItNeeds(t *testing.T) {
	t.Parallel()
	long := "echo " + strings.Repeat("word ", 90) + "last"
	s := newWorld(t).traffic(explore, 20, long).traffic(fresh, 1, "ls").studio()
	question, _ := s.Desk.Rule.Questions[0].Meanings()
	for _, size := range [][2]int{{80, 24}, {140, 40}} {
		s.resize(size[0], size[1])
		s.sees(question, "word last").press("f").sees(question).press("f")
	}
}

func TestTheFreshPoolPointsToSearchWhenOnlyRefuseLabelsAreLacking(t *testing.T) {
	t.Parallel()
	s := newWorld(t).traffic(fresh, 30, "ls").studio().press("f").lacks("/ searches")
	s.press(strings.Repeat("a ", 30)).sees("/ searches for the")
}
