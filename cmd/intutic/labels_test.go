package main

import "testing"

func TestLabelsScripts(t *testing.T) { runScripts(t, "testdata/labels") }
