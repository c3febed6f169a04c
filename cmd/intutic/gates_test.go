package main

import "testing"

func TestHarnessScripts(t *testing.T) { runScripts(t, "testdata/harnesses") }
