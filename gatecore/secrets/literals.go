package secrets

import "strings"

// fillers stand where a secret could, in settings, code and prose.
const fillers = "true false yes no on off none null nil undefined empty required optional enabled disabled auto " +
	"always never include omit same-origin string str int bool any bytes text flag flags option options argument " +
	"parameter value is are was to and or for in of the a an when if with as not from instead stdin"

// holds reports whether a value under a name of this kind is a secret.
func (k kind) holds(value string) bool {
	switch {
	case k == ordinary || !isLiteral(value):
		return false
	case k == doubtful:
		return looksSecret(value)
	case k == token && len(value) < 8 && all(value, isDigit):
		return false
	}
	return !isPath(value) && !listed(strings.ToLower(value), fillers)
}

// isLiteral is false for what names a secret without holding it: $TOKEN, {{ token }}, <token>, ***.
func isLiteral(value string) bool {
	if strings.Trim(value, "*.- \t\n") == "" {
		return false
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '$':
		name := value[1:skip(value, 1, isIdentifier)]
		if name == "" {
			return !among(at(value, 1), "({@*")
		}
		// $2b$… is a hash, and $uperS3cret is no variable that a person would name.
		return len(value) > 2 && isDigit(name[0]) || classes(name) == 3
	case first == '`', strings.HasPrefix(value, "{{"), first == '%' && (last == '%' || len(value) == 2):
		return false
	case first == '<' && last == '>', first == '{' && last == '}' && all(value[1:len(value)-1], isName):
		return false
	}
	scheme, _, hasScheme := strings.Cut(value, ":")
	return !hasScheme || !listed(scheme, "env file fd arn op vault http https")
}

// classes counts which of lower case, upper case and digits s has.
func classes(s string) int {
	return min(1, count(s, isLower)) + min(1, count(s, isUpper)) + min(1, count(s, isDigit))
}

// isMark lets a Masker rewrite the other's marks, so that a stored call is shown to a model as the
// hook would have shown it.
func isMark(value string) bool { return strings.EqualFold(value, Mark) }

func isPath(value string) bool {
	for _, start := range [...]string{"./", "../", "~/", "@/", "@.", `.\`} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	if value[0] == '/' {
		return all(value, func(c byte) bool { return isName(c) || c == '/' }) && !looksRandom(value)
	}
	extension := value[strings.LastIndexByte(value, '.')+1:]
	const extensions = "json yaml yml toml txt pem key crt p12 pfx env gpg enc go py js ts md sh"
	return strings.HasPrefix(value[1:], `:\`) || extension != value && listed(extension, extensions)
}

// looksSecret tells a password or a key from the words, names, numbers, hosts and paths that may
// stand in the same place. In those, digits only end a word or stand apart.
func looksSecret(value string) bool {
	if isMark(value) {
		return true
	}
	if len(value) < 8 || !isLiteral(value) || isPath(value) || strings.ContainsAny(value, " \n()[]{}|\\") {
		return false
	}
	if count(value, isLetter) == 0 || count(value, isDigit) == 0 {
		return looksRandom(value)
	}
	if looksRandom(value) || isUUID(value) || all(value, isHex) && len(value) >= 16 {
		return true
	}
	if strings.ContainsAny(value, "/.:=,") || all(value, isHex) {
		return false
	}
	if !strings.ContainsAny(value, "-_") || strings.ContainsAny(value, "!#%^&*+?") {
		return true
	}
	for from, to := range runs(value, isAlnum) {
		part := strings.Trim(value[from:to], "0123456789")
		if count(part, isDigit) > 0 && (!all(part, isHex) || len(part) >= 16) && len(part) > 4 {
			return true
		}
	}
	return false
}

func isUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && count(strings.ToLower(s), isHex) == 32
}

// looksRandom holds for generated text in mixed case. Words, even in camel case, keep to one case
// for longer; a hash in hex has only one.
func looksRandom(s string) bool {
	upper, lower := count(s, isUpper), count(s, isLower)
	if len(s) < 16 || 6*upper < len(s) || 6*lower < len(s) {
		return false
	}
	words := 0
	for range runs(s, isLower) {
		words++
	}
	return 2*lower <= 5*words
}
