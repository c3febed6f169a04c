package sqlguard

import (
	"slices"
	"strings"
)

func isWordChar(r rune) bool {
	return r == '_' || r >= 0x80 || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// tokens gives SQL's words in upper case, its punctuation, and ' for anything quoted. Comments are dropped.
func tokens(sql string, mysql bool) []string {
	var all []string
	after := func(end string) string {
		_, rest, _ := strings.Cut(sql[1:], end)
		return rest
	}
	for sql != "" {
		word := sql[:len(sql)-len(strings.TrimLeftFunc(sql, isWordChar))]
		switch c := sql[0]; {
		case word != "":
			all, sql = append(all, strings.ToUpper(word)), sql[len(word):]
		case mysql && strings.HasPrefix(sql, "/*!"): // MySQL runs what such a comment holds
			sql = strings.TrimLeft(sql[3:], "0123456789")
		case strings.HasPrefix(sql, "/*"):
			sql = after("*/")
		case strings.HasPrefix(sql, "--") || mysql && c == '#':
			sql = after("\n")
		case c == '\'' || c == '"' || c == '`':
			escapes := mysql && c != '`' || len(all) > 0 && all[len(all)-1] == "E"
			end := 1
			for ; end < len(sql) && sql[end] != c; end++ {
				if escapes && sql[end] == '\\' {
					end++
				}
			}
			all, sql = append(all, "'"), sql[min(end+1, len(sql)):]
		case strings.IndexByte(`();,\.`, c) >= 0:
			all, sql = append(all, sql[:1]), sql[1:]
		default:
			sql = sql[1:]
		}
	}
	return all
}

// destructive names the first statement that drops or empties something, or returns "".
func destructive(sql string, mysql bool) string {
	all := append(tokens(sql, mysql), ";")
	// open holds the parenthesis depth of each DELETE that still lacks its WHERE.
	var open []int
	depth := 0
	for i, token := range all {
		next := all[min(i+1, len(all)-1)]
		waiting := len(open) > 0 && open[len(open)-1] == depth
		switch {
		case token == "DROP" && slices.Contains([]string{"TABLE", "DATABASE", "SCHEMA"}, next):
			return "DROP " + next
			// not the function or the privilege
		case token == "TRUNCATE" && !slices.Contains([]string{"(", ",", ";", "ON", "OR", "FROM"}, next):
			return "TRUNCATE"
		case token == "DELETE" && (next == "FROM" || i == 0 || all[i-1] == ";"):
			open = append(open, depth)
		case token == "WHERE" && waiting:
			open = open[:len(open)-1]
		case token == ")" && waiting, token == ";" && len(open) > 0:
			return "DELETE without WHERE"
		case token == "(":
			depth++
		case token == ")":
			depth--
		}
	}
	return ""
}

// reconnects reports whether the SQL moves to another database: \connect, USE, .open or ATTACH.
func reconnects(sql string, mysql bool) bool {
	previous := ";"
	for _, token := range tokens(sql, mysql) {
		switch previous + token {
		case `\C`, `\CONNECT`, ".OPEN", ";ATTACH":
			return true
		case `\U`, `\R`, ";USE", ";CONNECT":
			if mysql {
				return true
			}
		}
		previous = token
	}
	return false
}
