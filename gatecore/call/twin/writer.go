package twin

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// writer spells a parsed script. The parser's own printer will not do for all of it, since that
// keeps the author's quotes and some of their line breaks.
type writer struct{ strings.Builder }

// space parts what comes next from what came before.
func (w *writer) space() {
	text := w.String()
	if text != "" && !strings.HasSuffix(text, "(") {
		w.WriteByte(' ')
	}
}

func (w *writer) token(text string) {
	w.space()
	w.WriteString(text)
}

func (w *writer) statements(list []*syntax.Stmt) {
	for i, s := range list {
		if i > 0 && !list[i-1].Background {
			w.WriteByte(';')
		}
		w.statement(s)
	}
}

// clause writes a keyword and the statements that it opens.
func (w *writer) clause(keyword string, list []*syntax.Stmt) {
	w.token(keyword)
	w.statements(list)
	if len(list) > 0 && !list[len(list)-1].Background {
		w.WriteByte(';')
	}
}

func (w *writer) statement(s *syntax.Stmt) {
	if s.Negated {
		w.token("!")
	}
	if s.Cmd != nil {
		w.command(s.Cmd)
	}
	for _, r := range s.Redirs {
		w.redirect(r)
	}
	if s.Background {
		w.token("&")
	}
}

func (w *writer) command(c syntax.Command) {
	switch c := c.(type) {
	case *syntax.CallExpr:
		w.assignments(c.Assigns)
		if len(c.Args) > 0 {
			w.token(programName(c.Args[0]))
			w.words(c.Args[1:])
		}
	case *syntax.DeclClause:
		w.token(c.Variant.Value)
		w.assignments(c.Args)
	case *syntax.BinaryCmd:
		w.statement(c.X)
		w.token(c.Op.String())
		w.statement(c.Y)
	case *syntax.Subshell:
		w.token("(")
		w.statements(c.Stmts)
		w.WriteByte(')')
	case *syntax.Block:
		w.clause("{", c.Stmts)
		w.token("}")
	case *syntax.IfClause:
		w.ifClause(c)
	case *syntax.WhileClause:
		w.clause(either(c.Until, "until", "while"), c.Cond)
		w.clause("do", c.Do)
		w.token("done")
	case *syntax.ForClause:
		w.forClause(c)
	case *syntax.CaseClause:
		w.caseClause(c)
	case *syntax.FuncDecl:
		w.token(c.Name.Value + "()")
		w.statement(c.Body)
	case *syntax.TimeClause:
		w.token(either(c.PosixFormat, "time -p", "time"))
		if c.Stmt != nil {
			w.statement(c.Stmt)
		}
	default:
		w.token(printed(c))
	}
}

func (w *writer) ifClause(c *syntax.IfClause) {
	for keyword := "if"; c != nil; keyword = "elif" {
		if len(c.Cond) == 0 {
			w.clause("else", c.Then)
		} else {
			w.clause(keyword, c.Cond)
			w.clause("then", c.Then)
		}
		c = c.Else
	}
	w.token("fi")
}

func (w *writer) forClause(c *syntax.ForClause) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		w.token(printed(c))
		return
	}
	w.token(either(c.Select, "select ", "for ") + loop.Name.Value)
	if loop.InPos.IsValid() {
		w.token("in")
		w.words(loop.Items)
	}
	w.WriteByte(';')
	w.clause("do", c.Do)
	w.token("done")
}

func (w *writer) caseClause(c *syntax.CaseClause) {
	w.token("case " + spell(c.Word) + " in")
	for _, item := range c.Items {
		var patterns []string
		for _, pattern := range item.Patterns {
			patterns = append(patterns, spell(pattern))
		}
		w.token(strings.Join(patterns, "|") + ")")
		w.statements(item.Stmts)
		w.token(item.Op.String())
	}
	w.token("esac")
}

func (w *writer) words(list []*syntax.Word) {
	for _, word := range list {
		w.token(spell(word))
	}
}

func (w *writer) assignments(list []*syntax.Assign) {
	for _, a := range list {
		switch {
		case a.Array != nil || a.Index != nil:
			w.token(printed(a))
		case a.Name == nil:
			w.token(spell(a.Value))
		case a.Naked:
			w.token(a.Name.Value)
		default:
			w.token(a.Name.Value + either(a.Append, "+=", "="))
			if a.Value != nil {
				w.WriteString(strings.TrimPrefix(spell(a.Value), `""`))
			}
		}
	}
}

func (w *writer) redirect(r *syntax.Redirect) {
	w.space()
	if r.N != nil {
		w.WriteString(r.N.Value)
	}
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		w.WriteString("<<< " + hereDocument(r))
		return
	}
	target := spell(r.Word)
	// People write "> out", but 2>/dev/null and >&2.
	tight := r.N != nil || target == "/dev/null" || r.Op == syntax.DplIn || r.Op == syntax.DplOut
	w.WriteString(r.Op.String() + either(tight, "", " ") + target)
}

// printed is the parser's spelling of a node in which quoting has rules of its own, such as [[ ]].
func printed(n syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, n) // a Builder does not fail
	return text.String()
}

func either(first bool, x, y string) string {
	if first {
		return x
	}
	return y
}
