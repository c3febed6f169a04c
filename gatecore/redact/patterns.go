package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pattern finds one kind of secret: the text of its first group.
type pattern struct {
	// applies is a cheap look at the lower-cased text. Most calls pass none, and so compile nothing.
	applies func(string) bool
	regexp  func() *regexp.Regexp
	// confirm rejects a look-alike.
	confirm func(string) bool
}

func find(applies func(string) bool, source string, confirm func(string) bool) pattern {
	return pattern{applies, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) }), confirm}
}

func (p pattern) redact(s string) string {
	var out strings.Builder
	last := 0
	for _, m := range p.regexp().FindAllStringSubmatchIndex(s, -1) {
		if p.confirm == nil || p.confirm(s[m[2]:m[3]]) {
			out.WriteString(s[last:m[2]] + Mark)
			last = m[3]
		}
	}
	return out.String() + s[last:]
}

func has(words ...string) func(string) bool {
	return func(s string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
	}
}

func digits(s string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s)
}

func manyDigits(s string) bool { return len(digits(s)) >= 9 }

// literal is false for $TOKEN and $(command), which name a secret without holding it.
func literal(value string) bool {
	value = strings.Trim(value, `"'`)
	return value != "" && value != Mark && !strings.HasPrefix(value, "$")
}

const (
	secretName  = `(?:password|passwd|secret|token|api[_-]?key|access[_-]?key|secret[_-]?key|_pwd)`
	secretValue = `("[^"\n]*"|'[^'\n]*'|[^\s"'&;|]+)`
)

var secretWords = has("passw", "secret", "token", "key", "_pwd")

var patterns = []pattern{
	find(has("private key-"), `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----(?:.*?-----END [A-Z ]*PRIVATE KEY-----|.*))`, nil),
	find(has("a3t", "akia", "asia", "abia", "acca"), `((?:A3T[A-Z0-9]|AKIA|ASIA|ABIA|ACCA)[A-Z2-7]{16})`, nil),
	find(has("sk-", "sk_live_"), `\b(sk-[A-Za-z0-9_-]{20,}|sk_live_[A-Za-z0-9]{24,})`, nil),
	find(has("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"), `(gh[pousr]_[A-Za-z0-9]{36,}|(?:github_pat_|glpat-)[A-Za-z0-9_-]{20,})`, nil),
	find(has("vk_", "gwk_"), `(vk_[a-f0-9]{32}|gwk_[a-f0-9]{64})`, nil),
	find(has("xox", "aiza", "eyj"), `(xox[abprs]-[A-Za-z0-9-]{10,}|AIza[A-Za-z0-9_-]{35}|eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)`, nil),
	find(has("bearer ", "authorization"), `(?i)(?:authorization["']?:\s*["']?(?:bearer|basic|token)|\bbearer)\s+([A-Za-z0-9._~+/=-]{8,})`, nil),
	find(has("@"), `://[^\s/:@]*:([^\s/]+)@`, literal),
	find(secretWords, `(?i)`+secretName+`=`+secretValue, literal),
	find(secretWords, `(?i)(?:\s--[a-z-]*`+secretName+`[ \t]+|`+secretName+`["']:[ \t]*|\bx-[a-z-]*`+secretName+`:[ \t]*)`+secretValue,
		func(value string) bool { return literal(value) && value[0] != '-' }),
	find(has("curl"), `\bcurl\b[^|;\n]*\s(?:-u|--user)\s+["']?[^\s:]+:([^\s"']+)`, literal),
	find(has("mysql", "mariadb"), `\b(?:mysql|mariadb)[^|;\n]*\s-p`+secretValue, literal),
	find(manyDigits, `\b([0-9]{4}(?:[ -][0-9]{4}){3}|[0-9]{4}[ -][0-9]{6}[ -][0-9]{4,5}|[2-6][0-9]{12,18})\b`, passesLuhn),
	find(manyDigits, `\b([A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?)\b`, manyDigits),
	find(manyDigits, `\b([0-9]{3}-[0-9]{2}-[0-9]{4})\b`, nil),
	find(manyDigits, `(?:^|[^\w])(\+[1-9][0-9]{0,2}(?:[ .-]?\([0-9]{1,4}\)|[ .-]?[0-9]{1,4}){2,7}|(?:\([2-9][0-9]{2}\) ?|[2-9][0-9]{2}[ .-])[2-9][0-9]{2}[ .-][0-9]{4})\b`, manyDigits),
	// The name before the @ goes and the host stays. The last label is letters, unlike a version's.
	find(has("@"), `([A-Za-z0-9._%+-]{1,64})@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,63}\b`,
		func(name string) bool { return name != "git" && name != "root" }),
}

// passesLuhn tells a card number from a timestamp or an id.
func passesLuhn(number string) bool {
	sum := 0
	all := digits(number)
	for i := range len(all) {
		d := int(all[len(all)-1-i] - '0')
		if i%2 == 1 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0
}
