package rule

import (
	"fmt"
	"strings"
)

// Expr is a `when` expression. != and IN are rewritten to ==, NOT and OR as they are parsed.
type Expr struct {
	op          string // "AND", "OR", "NOT", or "" for an atom
	left, right *Expr

	// Question is an atom's question, and Option what it is compared with, if it is a choice.
	Question, Option string
	question, option int
}

// String is the canonical form, which the rule's hash covers.
func (e *Expr) String() string {
	switch {
	case e.op == "NOT":
		return "(NOT " + e.left.String() + ")"
	case e.op != "":
		return "(" + e.left.String() + " " + e.op + " " + e.right.String() + ")"
	case e.Option != "":
		return "(" + e.Question + " == " + e.Option + ")"
	}
	return e.Question
}

// Atoms lists the tests of single answers, left to right.
func (e *Expr) Atoms() []*Expr {
	switch {
	case e == nil:
		return nil
	case e.op == "":
		return []*Expr{e}
	}
	return append(e.left.Atoms(), e.right.Atoms()...)
}

type token struct {
	text   string // "" at the end
	column int
}

func (t token) isName() bool { return spelled(t.text, lower, nameChars, len(t.text)) }

func (t token) fail(message string) error { return fmt.Errorf("%s at column %d", message, t.column) }

func tokenize(source string) ([]token, error) {
	var tokens []token
	runes := []rune(source)
	for i := 0; i < len(runes); {
		t, rest := token{column: i + 1}, string(runes[i:])
		word := rest[:len(rest)-len(strings.TrimLeft(rest, wordChars))]
		switch {
		case strings.ContainsRune(" \t\r\n", runes[i]):
			i++
			continue
		case strings.ContainsRune("(),", runes[i]):
			t.text = rest[:1]
		case strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "!="):
			t.text = rest[:2]
		case word == "":
			return nil, t.fail("unexpected character " + string(runes[i]))
		default:
			t.text = word
			if !t.isName() && !oneOf("AND", "OR", "NOT", "IN")(word) {
				return nil, t.fail("unknown word " + word)
			}
		}
		tokens = append(tokens, t)
		i += len(t.text)
	}
	return append(tokens, token{column: len(runes) + 1}), nil
}

// ParseWhen reads an expression. NOT binds tighter than AND, and AND tighter than OR.
func ParseWhen(source string) (*Expr, error) {
	tokens, err := tokenize(source)
	if err != nil {
		return nil, err
	}
	p := whenParser(tokens)
	e, err := p.or()
	if err == nil && p[0].text != "" {
		return nil, p[0].fail("expected AND, OR or the end")
	}
	return e, err
}

// whenParser is the tokens that are left.
type whenParser []token

func (p *whenParser) take(text string) bool {
	if (*p)[0].text != text {
		return false
	}
	*p = (*p)[1:]
	return true
}

func (p *whenParser) fail(message string) (*Expr, error) { return nil, (*p)[0].fail(message) }

func (p *whenParser) or() (*Expr, error)  { return p.chain("OR", "OR", p.and) }
func (p *whenParser) and() (*Expr, error) { return p.chain("AND", "AND", p.operand) }

// chain joins operands that a separator parts, from the left.
func (p *whenParser) chain(separator, op string, operand func() (*Expr, error)) (*Expr, error) {
	e, err := operand()
	for err == nil && p.take(separator) {
		e = &Expr{op: op, left: e}
		e.right, err = operand()
	}
	return e, err
}

func (p *whenParser) operand() (*Expr, error) {
	if p.take("NOT") {
		e, err := p.operand()
		return &Expr{op: "NOT", left: e}, err
	}
	if p.take("(") {
		e, err := p.or()
		if err == nil && !p.take(")") {
			return p.fail("expected )")
		}
		return e, err
	}
	name := (*p)[0]
	if !name.isName() {
		return p.fail("expected a question name, NOT or (")
	}
	p.take(name.text)
	equals := func() (*Expr, error) {
		option := (*p)[0]
		if !option.isName() {
			return p.fail("expected an option")
		}
		p.take(option.text)
		return &Expr{Question: name.text, Option: option.text}, nil
	}
	switch {
	case p.take("=="):
		return equals()
	case p.take("!="):
		e, err := equals()
		return &Expr{op: "NOT", left: e}, err
	case p.take("IN"):
		if !p.take("(") {
			return p.fail("expected (")
		}
		e, err := p.chain(",", "OR", equals)
		if err == nil && !p.take(")") {
			return p.fail("expected , or )")
		}
		return e, err
	}
	return &Expr{Question: name.text}, nil
}
