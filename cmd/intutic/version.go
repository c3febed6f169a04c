package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

type versionCmd struct{ jsonFlag }

func (versionCmd) Help() string { return "Example:\n\n  intutic version --json" }

func (c versionCmd) Run(a *app) error {
	if c.JSON {
		return a.printJSON(thisBuild())
	}
	a.say("%s", thisBuild())
	return nil
}

type build struct {
	// Version is what the go command stamps: the tag, or else the commit's date and hash.
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func thisBuild() build {
	b := build{"(devel)", runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		b.Version = info.Main.Version
	}
	return b
}

func (b build) String() string { return fmt.Sprintf("intutic %s %s %s", b.Version, b.Go, b.Platform) }
