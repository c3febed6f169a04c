package secrets

import "strings"

// maxQuoting is how deep a command may lie in quotes: ssh host "sh -c '…'".
const maxQuoting = 3

// inQuotedCommands finds the secrets of commands that stand in other text, or that do not parse. It
// splits each line roughly as a shell would, and takes a quote that never closes for a letter.
func inQuotedCommands(s string, depth int) (found []span) {
	if depth > maxQuoting || !strings.ContainsAny(s, " \t") {
		return nil
	}
	var commands []command
	var c command
	for i := 0; i <= len(s); {
		switch {
		case i == len(s) || among(s[i], "\n;|&()`"):
			if len(c.words) > 0 {
				c.piped = isPipe(s, i)
				commands = append(commands, c)
			}
			// Only a pipeline's stages bear on each other, so a long text is not held whole.
			if !c.piped {
				found = append(found, inCommands(commands)...)
				commands = commands[:0]
			}
			c = command{rough: true}
			i++
		case among(s[i], " \t\r,[]") && !strings.EqualFold(s[i:min(len(s), i+len(Mark))], Mark):
			i++
		default:
			var w word
			w, i = roughWord(s, i)
			c.words, c.rough = append(c.words, w), true
			found = append(found, w.locate(inQuotedCommands(w.text, depth+1)...)...)
		}
	}
	return found
}

func isPipe(s string, i int) bool { return at(s, i) == '|' && at(s, i+1) != '|' }

// roughWord reads the word that starts at i. A comma or a bracket after a quote ends it, as in a list.
func roughWord(s string, i int) (w word, end int) {
	const ends = " \t\r\n;|&()`"
	end = until(s, i, ends+`"'\`)
	if !among(at(s, end), `"'\`) {
		return plainWord(s[i:end], i), end
	}
	b := wordBuilder{source: s}
	for i < len(s) && !among(s[i], ends) {
		closing := closingQuote(s, i)
		switch {
		case closing > 0:
			b.literal(i+1, closing, inQuotes)
			i = closing + 1
			if among(at(s, i), ",]") {
				return b.word(), i
			}
		case s[i] == '\\' && among(at(s, i+1), "\n\"' "):
			b.literal(i, i+2, everything)
			i += 2
		default:
			end = until(s, i+1, ends+`"'\`)
			b.literal(i, end, nothing)
			i = end
		}
	}
	return b.word(), i
}

// closingQuote is where the quote at i closes on its line, or 0.
func closingQuote(s string, i int) int {
	if !among(s[i], `"'`) {
		return 0
	}
	for end := i + 1; end < len(s) && s[end] != '\n'; end++ {
		if s[end] == s[i] {
			return end
		}
		if s[end] == '\\' && s[i] == '"' {
			end++
		}
	}
	return 0
}
