package twin

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/intutic/gatecore/call/shell"
)

// respell writes a script on one line, with no comments, no trailing 2>&1 and only the quotes
// that it needs. It spells as most people do, so that a plainly written command stays as it is.
func respell(script string) string {
	if isPlain(script) {
		return singleSpaced(script)
	}
	return respellParsed(script)
}

// isPlain reports whether the script needs no parsing: it is plain words, with pipes and &&
// between them, and the commonest redirections where the writer would put them.
func isPlain(script string) bool {
	previous, redirected := "", false
	for word := range strings.SplitSeq(script, " ") {
		switch {
		case word == "":
			continue
		case previous == ">":
			if !onlyPlain(word, "") || word == "/dev/null" {
				return false
			}
		case word == "|" || word == "&&":
			redirected = false
		case word == ">" || word == "2>&1" || word == "2>/dev/null":
			redirected = true
		case redirected || !onlyPlain(word, ""):
			return false
		}
		previous = word
	}
	return previous != "2>&1"
}

func respellParsed(script string) string {
	file, err := shell.Parse(script)
	if err != nil {
		// The tail may be what broke it, as after the last line of a here-document.
		script = withoutTail(script)
		file, err = shell.Parse(script)
	}
	if err != nil {
		return singleSpaced(script)
	}
	statements := file.Stmts
	for len(statements) > 0 {
		last := statements[len(statements)-1]
		dropJoinedOutputs(last)
		if last.Cmd != nil || len(last.Redirs) > 0 {
			break
		}
		statements = statements[:len(statements)-1] // it was only 2>&1
	}
	var w writer
	w.statements(statements)
	return w.String()
}

func singleSpaced(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// withoutTail takes a comment, semicolons and 2>&1 off the end of a script without parsing it.
func withoutTail(script string) string {
	script = strings.TrimSpace(script)
	lastLine := script[strings.LastIndexByte(script, '\n')+1:]
	code, _, _ := strings.Cut(lastLine, " #")
	if strings.Count(code, `"`)%2 == 0 && strings.Count(code, `'`)%2 == 0 {
		script = strings.TrimSuffix(script, lastLine) + code
	}
	for {
		shorter := strings.TrimSuffix(strings.TrimRight(script, "; \t\r\n"), "2>&1")
		if shorter == script {
			return script
		}
		script = shorter
	}
}

// dropJoinedOutputs takes 2>&1 off the end of a statement.
func dropJoinedOutputs(s *syntax.Stmt) {
	for len(s.Redirs) > 0 {
		last := s.Redirs[len(s.Redirs)-1]
		if last.Op != syntax.DplOut || last.N == nil || last.N.Value != "2" || last.Word.Lit() != "1" {
			return
		}
		s.Redirs = s.Redirs[:len(s.Redirs)-1]
	}
	switch c := s.Cmd.(type) {
	case *syntax.BinaryCmd:
		dropJoinedOutputs(c.Y)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			dropJoinedOutputs(c.Stmt)
		}
	}
}
