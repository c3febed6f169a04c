package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/intutic/"

// layers are the top-level folders. Each may import itself and those after it.
var layers = []string{"cmd", "fixtures", "tui", "evalrun", "labeling", "store", "gatecore", "engines"}

type sourcePackage struct {
	name, doc string
	imports   []string
}

// sourcePackages reads every package by its folder, without its tests and whatever its build tags.
func sourcePackages(t *testing.T) map[string]*sourcePackage {
	packages := map[string]*sourcePackage{}
	err := fs.WalkDir(os.DirFS("../.."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "testdata", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		} else if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		p := packages[path.Dir(name)]
		if p == nil {
			p = &sourcePackage{name: file.Name.Name}
			packages[path.Dir(name)] = p
		}
		p.doc += strings.Join(strings.Fields(file.Doc.Text()), " ")
		for _, spec := range file.Imports {
			p.imports = append(p.imports, strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	})
	if err != nil || packages["gatecore/gate"] == nil {
		t.Fatalf("found %v: %v", slices.Collect(maps.Keys(packages)), err)
	}
	return packages
}

func layerOf(dir string) int {
	top, _, _ := strings.Cut(dir, "/")
	return slices.Index(layers, top)
}

func TestImportsRunOneWay(t *testing.T) {
	for dir, p := range sourcePackages(t) {
		if layerOf(dir) < 0 {
			t.Errorf("%s is in none of %v", dir, layers)
		}
		for _, imported := range p.imports {
			if own, ok := strings.CutPrefix(imported, module); ok && layerOf(own) < layerOf(dir) {
				t.Errorf("%s imports %s, against the order %v", dir, own, layers)
			}
		}
	}
}

// The order of the layers keeps out our own store and UI; this keeps out their libraries.
func TestTheGateHasNoDatabaseAndNoUI(t *testing.T) {
	for dir, p := range sourcePackages(t) {
		for _, imported := range p.imports {
			for _, library := range []string{"database/sql", "modernc.org/", "github.com/charmbracelet/"} {
				if layerOf(dir) >= layerOf("gatecore") && strings.HasPrefix(imported, library) {
					t.Errorf("%s imports %s", dir, imported)
				}
			}
		}
	}
}

func TestOnlyTheRootGatecoreIsPublic(t *testing.T) {
	for dir, p := range sourcePackages(t) {
		if p.name != "main" && strings.Contains(p.doc, "not public API") == (dir == "gatecore") {
			t.Errorf(`%s: every package comment but gatecore's says "It is not public API"`, dir)
		}
	}
}

// orders has, for some layers, their packages. Each may import only those after it.
var orders = [][]string{
	{"evalrun/report", "evalrun", "evalrun/trial", "evalrun/fit", "evalrun/score", "evalrun/measure", "evalrun/stats"},
	{"labeling/ingest", "labeling/labelfile", "labeling"},
	{"gatecore/gate", "gatecore/judge", "gatecore/rule", "gatecore/call", "gatecore/base"},
}

// placeIn finds the entry that is the package, or else the nearest folder above it.
func placeIn(order []string, dir string) int {
	for ; dir != "."; dir = path.Dir(dir) {
		if i := slices.Index(order, dir); i >= 0 {
			return i
		}
		if strings.Count(dir, "/") == 1 {
			break
		}
	}
	return -1
}

func TestImportsRunOneWayWithinALayer(t *testing.T) {
	for dir, p := range sourcePackages(t) {
		for _, imported := range p.imports {
			for _, order := range orders {
				to := placeIn(order, strings.TrimPrefix(imported, module))
				if to >= 0 && to < placeIn(order, dir) {
					t.Errorf("%s imports %s, against the order %v", dir, imported, order)
				}
			}
		}
	}
}

func TestCommandsReachTheUIOnlyToStartIt(t *testing.T) {
	for _, imported := range sourcePackages(t)["cmd/intutic"].imports {
		if strings.HasPrefix(imported, module+"tui/") {
			t.Errorf("cmd/intutic imports %s; print through evalrun/report", imported)
		}
	}
}

func TestNoStepOfTheStudioImportsAnother(t *testing.T) {
	for dir, p := range sourcePackages(t) {
		for _, imported := range p.imports {
			if dir != "tui" && strings.HasPrefix(imported, module+"tui/steps/") {
				t.Errorf("%s imports %s; what steps share belongs in tui/session or tui/widget", dir, imported)
			}
		}
	}
}

func TestTheArchitecturePageNamesEveryPackageAndOnlyRealPaths(t *testing.T) {
	page := manual(t)["../../docs/architecture.md"]
	for dir := range sourcePackages(t) {
		if !strings.Contains(page, "`"+dir+"`") {
			t.Errorf("docs/architecture.md does not name %s", dir)
		}
	}
	for _, match := range regexp.MustCompile("`([a-z]+/[a-z_/.]+)`").FindAllStringSubmatch(page, -1) {
		if _, err := os.Stat("../../" + match[1]); err != nil {
			t.Errorf("docs/architecture.md: %v", err)
		}
	}
}
