package secrets

import (
	"regexp"
	"strings"
	"sync"
)

// number is one kind of personal number: the text of its pattern's first group.
type number struct {
	pattern func() *regexp.Regexp
	// confirm rejects a look-alike.
	confirm func(string) bool
}

func lazily(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// numbers are cards, IBANs, US social security numbers and phones.
var numbers = []number{
	{lazily(`\b([0-9]{4}(?:[ -][0-9]{4}){3}|[0-9]{4}[ -][0-9]{6}[ -][0-9]{4,5}|[2-6][0-9]{12,18})\b`), passesLuhn},
	{lazily(`\b([A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?)\b`), manyDigits},
	{lazily(`\b([0-9]{3}-[0-9]{2}-[0-9]{4})\b`), manyDigits},
	{lazily(`(?:^|[^\w])(\+[1-9][0-9]{0,2}(?:[ .-]?\([0-9]{1,4}\)|[ .-]?[0-9]{1,4}){2,7}|` +
		`(?:\([2-9][0-9]{2}\) ?|[2-9][0-9]{2}[ .-])[2-9][0-9]{2}[ .-][0-9]{4})\b`), manyDigits},
}

// personalData finds numbers that belong to a person, and the names in addresses.
func personalData(s string) []span {
	found := addressees(s)
	if !mayHoldNumber(s) { // as most calls have not, and so compile nothing
		return found
	}
	for _, n := range numbers {
		for _, m := range n.pattern().FindAllStringSubmatchIndex(s, -1) {
			if n.confirm(s[m[2]:m[3]]) {
				found = append(found, span{from: m[2], to: m[3]})
			}
		}
	}
	return found
}

// mayHoldNumber looks for many digits within one run of what the numbers are written with.
func mayHoldNumber(s string) bool {
	inNumber := func(c byte) bool { return isDigit(c) || c >= 'A' && c <= 'Z' || strings.IndexByte(" ().+-", c) >= 0 }
	for from, to := range runs(s, inNumber) {
		if manyDigits(s[from:to]) {
			return true
		}
	}
	return false
}

func manyDigits(s string) bool { return count(s, isDigit) >= 9 }

// passesLuhn tells a card number from a timestamp or an id.
func passesLuhn(number string) bool {
	digits := strings.NewReplacer(" ", "", "-", "").Replace(number)
	sum := 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0
}

// addressees finds the name in name@host. The host's last label is letters, unlike a version's.
func addressees(s string) (found []span) {
	if !strings.Contains(s, "@") {
		return nil
	}
	for from, to := range runs(s, func(c byte) bool { return isName(c) || c == '%' || c == '+' }) {
		if at(s, to) != '@' || at(s, from-1) == '$' || listed(s[from:to], "git root") {
			continue
		}
		host := strings.TrimRight(s[to+1:skip(s, to+1, isName)], ".-")
		dot := strings.LastIndexByte(host, '.')
		if dot > 0 && len(host)-dot > 2 && all(host[dot+1:], isLetter) {
			found = append(found, span{from: from, to: to})
		}
	}
	return found
}
