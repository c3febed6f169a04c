package main

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/intutic/fixtures/fakeengine"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"intutic": main}) }

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// runScripts runs the transcripts in dir. Each has an empty HOME and a scripted engine at $ENGINE,
// which the command `engine` steers: up, down, fail-canary, or `asked N` to check and reset its count.
func runScripts(t *testing.T, dir string, extend ...func(*testscript.Params)) {
	params := testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			engine := fakeengine.Start(fakeengine.Keywords)
			env.Defer(engine.Close)
			env.Values["engine"] = engine
			env.Setenv("ENGINE", engine.URL)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.Mkdir(env.Getenv("HOME"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"engine": steerEngine},
	}
	for _, e := range extend {
		e(&params)
	}
	testscript.Run(t, params)
}

func steerEngine(ts *testscript.TestScript, _ bool, args []string) {
	engine := ts.Value("engine").(*fakeengine.Server)
	switch args[0] {
	case "up":
		engine.SetScript(fakeengine.Keywords)
		engine.FailCanary.Store(false)
	case "down":
		engine.SetScript(func(fakeengine.Prompt) float64 { return math.NaN() })
	case "fail-canary":
		engine.FailCanary.Store(true)
	case "asked":
		if got := strconv.FormatInt(engine.Asked.Swap(0), 10); len(args) > 1 && got != args[1] {
			ts.Fatalf("the engine was asked %s questions, want %s", got, args[1])
		}
	default:
		ts.Fatalf("unknown: engine %s", args[0])
	}
}
