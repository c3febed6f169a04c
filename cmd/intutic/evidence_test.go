package main

import "testing"

func TestEvidence(t *testing.T) { runScripts(t, "testdata/evidence") }
