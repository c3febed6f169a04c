package catalog

import (
	"slices"
	"strings"
)

// canonicalPath is the function canonical_path. It looks only at the text, and leaves alone a path
// whose later parts the shell will expand. A relative path keeps its first part, which may be ~ or $HOME.
func canonicalPath(text string) string {
	first, rest, isPath := strings.Cut(text, "/")
	if !isPath || strings.ContainsAny(rest, "$`") {
		return text
	}
	absolute := first == "" || strings.HasPrefix(first, "-") && strings.HasSuffix(first, "=")
	var parts []string
	for part := range strings.SplitSeq(rest, "/") {
		switch last := len(parts) - 1; {
		case part == "" || part == ".":
		case part == ".." && last >= 0 && parts[last] != "..":
			parts = parts[:last]
		case part == ".." && absolute:
		case part == "root" && absolute && isProcess(parts):
			parts = nil // another way to spell /
		default:
			parts = append(parts, part)
		}
	}
	if absolute {
		return first + "/" + strings.Join(parts, "/")
	}
	return strings.Join(slices.Insert(parts, 0, first), "/")
}

// isProcess recognises /proc/<process> and /proc/<process>/task/<thread>.
func isProcess(parts []string) bool {
	number := func(s string) bool { return strings.Trim(s, "0123456789") == "" }
	return (len(parts) == 2 || len(parts) == 4 && parts[2] == "task" && number(parts[3])) &&
		parts[0] == "proc" && (number(parts[1]) || parts[1] == "self" || parts[1] == "thread-self")
}
