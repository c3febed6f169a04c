package hook

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/gate"
)

// recentCalls is how many calls are remembered. The hooks for one call run within moments.
const recentCalls = 128

// isRepeat reports whether the call has reached the gate before, through the settings of another
// harness than route. On any trouble it has not: a line too many is better than one too few.
func isRepeat(at home.Home, req gate.Request, route string) bool {
	if req.CallID == "" {
		return false
	}
	path := filepath.Join(at.Dir, "hooks", "recent-calls")
	ctx, cancel := context.WithTimeout(context.Background(), 400*time.Millisecond)
	defer cancel()
	lock := flock.New(path + ".lock")
	if locked, _ := lock.TryLockContext(ctx, 2*time.Millisecond); !locked {
		return false
	}
	defer lock.Unlock()

	call := canon.SHA256(canon.Compact([]any{req.Harness, req.SessionID, req.CallID, req.Tool, req.Input}))[:32] + " "
	text, _ := os.ReadFile(path)
	lines := slices.Collect(strings.Lines(string(text)))
	for _, line := range lines {
		if first, seen := strings.CutPrefix(line, call); seen {
			return first != route+"\n"
		}
	}
	lines = append(lines[max(0, len(lines)-recentCalls):], call+route+"\n")
	_ = os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600)
	return false
}
