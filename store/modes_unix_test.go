//go:build unix

package store

import (
	"os"
	"syscall"
	"testing"

	"example.com/intutic/fixtures/shared"
)

// obeyFileModes runs the rest of a test as an ordinary user, since root may write anywhere.
// It changes the whole process, so the test cannot be parallel.
func obeyFileModes(t *testing.T) {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	if err := syscall.Seteuid(nobody); err != nil {
		shared.Lacks(t, "a user other than root: "+err.Error())
	}
	t.Cleanup(func() { check(t, syscall.Seteuid(0)) })
}
