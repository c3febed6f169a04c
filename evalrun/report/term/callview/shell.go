package callview

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/intutic/evalrun/report/term/theme"
	"example.com/intutic/gatecore/call/shell"
)

// maxColoured bounds the parser's recursion and the painting, which both grow with nesting.
const maxColoured = 32 << 10

// shellRows keeps the command's own bytes and line breaks; the syntax tree only colours them.
func shellRows(command string) []row {
	rows := plainRows(command, span{}, &theme.Text)
	rows[0].sign = span{"$", &theme.Faint}
	if len(command) > maxColoured {
		return rows
	}
	file, err := shell.Parse(command)
	if err != nil {
		return rows
	}
	roles := paint(file, len(command))
	for i := range rows {
		line := rows[i].spans[0].text
		rows[i].spans = nil
		start := 0
		for at := range line { // by character, so that none is split between roles
			if roles[at] != roles[start] {
				rows[i].spans, start = append(rows[i].spans, span{line[start:at], roles[start]}), at
			}
		}
		rows[i].spans = append(rows[i].spans, span{line[start:], roles[start]})
		roles = roles[len(line)+1:]
	}
	return rows
}

// paint gives each byte a role. A node paints its whole extent and its children paint over it,
// which leaves just its own keywords and punctuation in its colour.
func paint(file *syntax.File, size int) []role {
	roles := make([]role, size+1)
	special := map[*syntax.Word]role{}
	syntax.Walk(file, func(node syntax.Node) bool {
		var r role
		switch n := node.(type) {
		case *syntax.CallExpr:
			for i, word := range n.Args {
				if i == 0 {
					special[word] = &theme.Command
				} else if first, ok := word.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "-") {
					special[word] = &theme.Flag
				}
			}
		case *syntax.Redirect:
			r, special[n.Hdoc] = &theme.Operator, &theme.String
		case *syntax.Word:
			r = special[n]
			if r == nil {
				r = &theme.Text
			}
		case *syntax.Stmt, *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp:
			r = &theme.Operator
		case *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause, *syntax.CaseClause,
			*syntax.FuncDecl, *syntax.TimeClause, *syntax.TestClause, *syntax.DeclClause:
			r = &theme.Keyword
		case *syntax.SglQuoted, *syntax.DblQuoted:
			r = &theme.String
		case *syntax.ParamExp, *syntax.Assign:
			r = &theme.Variable
		case *syntax.Comment:
			r = &theme.Comment
		}
		if r != nil {
			start, end := shell.Span(node)
			for i := start; i < min(end, size); i++ {
				roles[i] = r
			}
		}
		return true
	})
	return roles
}
