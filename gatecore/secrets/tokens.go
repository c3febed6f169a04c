package secrets

import (
	"encoding/base64"
	"strings"
)

// issued are the starts that services give their tokens, each with the least length of the rest.
var issued = [...]struct {
	starts string
	least  int
}{
	{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- ATATT ATBB", 20},
	{"sk- gsk_ xai- pplx- hf_ r8_ nvapi- lsv2_ pcsk_ tvly- vk_ gwk_", 20},
	{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sq0atp- sq0csp- shpat_ shpss_ shpca_ shppa_", 16},
	{"xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", 10},
	{"AIza GOCSPX- ya29. dop_v1_ doo_v1_ dor_v1_ hvs. hvb. hvr. tskey- pul- nfp_ sbp_ sb_secret_ pscale_ dapi", 20},
	{"npm_ pypi- rubygems_ dckr_pat_ SG. xkeysib- lin_api_ ntn_ figd_ PMAK- glsa_ glc_ sntrys_ sntryu_ NRAK-", 20},
	{"dp.pt. dp.st. sqp_ squ_ sqa_ CCIPAT_ bkua_ ops_ey AGE-SECRET-KEY-", 20},
}

// leastRandom is the length from which generated text counts as a secret by its look alone. The ids
// that services give to their objects are nearly all shorter.
const leastRandom = 32

func isBase64(c byte) bool { return isIdentifier(c) || c == '-' || c == '+' || c == '/' }

// issuedTokens finds the tokens of well-known shapes.
func issuedTokens(s string) (found []span) {
	for from, to := range runs(s, isName) {
		if to-from < 15 {
			continue
		}
		to = from + len(strings.TrimRight(s[from:to], "."))
		// A token may follow an option or an escape directly: -tghp_…, \nghp_…
		for i := from; i < to; i++ {
			joined := i == from+2 && s[from] == '-' || i == from+1 && at(s, from-1) == '\\'
			starts := i == from || !isAlnum(s[i-1]) || joined
			if starts && isIssued(s[i:min(to, i+maxName*8)], i == from) {
				found = append(found, span{from: i, to: to})
				break
			}
		}
	}
	return found
}

// generatedTokens finds the keys that only their randomness gives away.
func generatedTokens(s string) (found []span) {
	for from, to := range runs(s, isBase64) {
		if to-from >= leastRandom && isGenerated(s, from, to) {
			found = append(found, span{from: from, to: skip(s, to, func(c byte) bool { return c == '=' })})
		}
	}
	return found
}

// isIssued knows a token by its start. Inside a longer name, as in flask-sk-…, it must look like one too.
func isIssued(text string, alone bool) bool {
	if len(text) >= 20 && listed(text[:4], "AKIA ASIA ABIA ACCA") {
		return all(text[:20], func(c byte) bool { return isUpper(c) || isDigit(c) })
	}
	if strings.HasPrefix(text, "eyJ") {
		return len(text) >= 24 && strings.Count(text, ".") >= 2
	}
	for _, family := range issued {
		for i := range indexes(family.starts, text[:min(2, len(text))]) {
			rest, ok := strings.CutPrefix(text, family.starts[i:until(family.starts, i, " ")])
			if ok && at(family.starts, i-1) <= ' ' && len(rest) >= family.least {
				return alone && longestWord(rest) >= family.least || looksSecret(strings.ReplaceAll(rest, ".", ""))
			}
		}
	}
	return false
}

func longestWord(s string) (n int) {
	for from, to := range runs(s, isAlnum) {
		n = max(n, to-from)
	}
	return n
}

// isGenerated reports whether s[from:to] is random, and is not said to be anything but a secret.
func isGenerated(s string, from, to int) bool {
	text := s[from:to]
	inPath := among(at(s, from-1), `.~\`) || at(s, to) == '.' && isLetter(at(s, to+1)) && to-from < 2*leastRandom ||
		strings.Contains(text, "/") && (text[0] == '/' || len(text) != 40 && at(s, to) != '=')
	if inPath || len(text) > 256 || !looksRandom(text) || count(text, isDigit) == 0 {
		return false
	}
	if strings.HasPrefix(text, "AAAA") || strings.HasPrefix(text, "sha") { // a public key, a checksum
		return false
	}
	before := strings.TrimRight(s[max(0, from-maxName):from], " \t\"'\\:=,")
	if isIdentity(before) {
		return false
	}
	// Encoded text may be the very script that a rule has to see.
	decoded, err := base64.RawStdEncoding.DecodeString(text)
	if err == nil && all(string(decoded), func(c byte) bool { return c < 0x7f && (c >= ' ' || among(c, "\t\r\n")) }) {
		return len(inText(string(decoded))) > 0
	}
	return true
}

// isIdentity reports whether a name says that its value, however random, tells which thing is meant.
func isIdentity(name string) bool {
	return listed(lastPart(name), "id ids sha h hash digest checksum integrity fingerprint cursor etag base after "+
		"version path file dir branch") && !strings.Contains(strings.ToLower(name), "secret")
}

// privateKeys finds PEM blocks. One that was cut has no end.
func privateKeys(s string) (found []span) {
	done := 0
	for from := range indexes(s, "-----BEGIN ") {
		label := s[from+len("-----") : skip(s, from+len("-----"), func(c byte) bool { return isAlnum(c) || c == ' ' })]
		body := from + len("-----") + len(label)
		if from < done || !strings.Contains(label, "PRIVATE KEY") || at(s, body) != '-' {
			continue
		}
		done = len(strings.TrimRight(s, " \t\r\n"))
		end := "-----END" + strings.TrimPrefix(label, "BEGIN") + "-----"
		if i := strings.Index(s[body:], end); i >= 0 {
			done = body + i + len(end)
		}
		found = append(found, span{from: from, to: done})
	}
	return found
}
