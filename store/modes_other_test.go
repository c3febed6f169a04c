//go:build !unix

package store

import (
	"testing"

	"example.com/intutic/fixtures/shared"
)

func obeyFileModes(t *testing.T) { shared.Lacks(t, "Unix file modes") }
