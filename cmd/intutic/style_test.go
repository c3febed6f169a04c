package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	widestLine = 120
	tabWidth   = 4
)

type sourceFile struct {
	*ast.File
	name  string
	lines []string
	set   *token.FileSet
}

func (f sourceFile) line(p token.Pos) int { return f.set.Position(p).Line }

// sourceFiles reads every Go file of the module, tests too, whatever its build tags.
func sourceFiles(t *testing.T) (files []sourceFile) {
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", "testdata", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" {
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file := sourceFile{name: name, lines: strings.Split(string(text), "\n"), set: token.NewFileSet()}
		file.File, err = parser.ParseFile(file.set, name, text, 0)
		files = append(files, file)
		return err
	})
	if err != nil || len(files) < 100 {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	return files
}

// unbreakable marks the lines of struct tags and of strings that span lines, which Go cannot wrap.
func (f sourceFile) unbreakable() map[int]bool {
	lines := map[int]bool{}
	ast.Inspect(f.File, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok && field.Tag != nil {
			lines[f.line(field.Tag.Pos())] = true
		}
		if text, ok := n.(*ast.BasicLit); ok && strings.Contains(text.Value, "\n") {
			for line := f.line(text.Pos()); line <= f.line(text.End()); line++ {
				lines[line] = true
			}
		}
		return true
	})
	return lines
}

func TestNoLineIsTooWide(t *testing.T) {
	for _, f := range sourceFiles(t) {
		excused := f.unbreakable()
		for i, line := range f.lines {
			width := utf8.RuneCountInString(line) + (tabWidth-1)*strings.Count(line, "\t")
			if width > widestLine && !excused[i+1] {
				t.Errorf("%s:%d has %d columns, and may have %d", f.name, i+1, width, widestLine)
			}
		}
	}
}

func TestNoConditionHidesAStep(t *testing.T) {
	for _, f := range sourceFiles(t) {
		ast.Inspect(f.File, func(n ast.Node) bool {
			var first ast.Stmt
			switch n := n.(type) {
			case *ast.IfStmt:
				first = n.Init
			case *ast.SwitchStmt:
				first = n.Init
			}
			assignment, ok := first.(*ast.AssignStmt)
			declares := ok && assignment.Tok == token.DEFINE
			if first != nil && !declares {
				t.Errorf("%s:%d: give the statement before the condition a line of its own", f.name, f.line(n.Pos()))
			}
			return true
		})
	}
}

func TestNoErrorCarriesItsAdviceAfterANewline(t *testing.T) {
	for _, f := range sourceFiles(t) {
		for i, line := range f.lines {
			makesError := strings.Contains(line, "fmt.Errorf(\"") || strings.Contains(line, "errors.New(\"")
			if makesError && strings.Contains(line, `\n`) && !strings.HasSuffix(f.name, "_test.go") {
				t.Errorf("%s:%d: use advice.Errorf(cause).Next(step)", f.name, i+1)
			}
		}
	}
}

func TestTheWorkbenchNeverAsksForARulesDialect(t *testing.T) {
	for _, f := range sourceFiles(t) {
		if layerOf(f.name) >= layerOf("store") || strings.HasSuffix(f.name, "_test.go") {
			continue
		}
		for i, line := range f.lines {
			if strings.Contains(line, ".Decision == nil") || strings.Contains(line, ".Decision != nil") {
				t.Errorf("%s:%d: ask the rule, or its policy.Source, what it can do", f.name, i+1)
			}
		}
	}
}
