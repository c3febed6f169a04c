package callview

import (
	"strings"

	"example.com/intutic/evalrun/report/term/theme"
)

// patchRows colours the text of an apply_patch call, which is a diff already.
func patchRows(patch string) (rows []row) {
	for line := range strings.SplitSeq(strings.TrimSuffix(patch, "\n"), "\n") {
		switch verb, path, isFile := patchFile(line); {
		case line == "*** Begin Patch" || line == "*** End Patch":
		case isFile:
			if len(rows) > 0 {
				rows = append(rows, row{})
			}
			rows = append(rows, pathRow(verb, path))
		case strings.HasPrefix(line, "+"):
			rows = append(rows, row{plus, []span{{line[1:], &theme.Added}}})
		case strings.HasPrefix(line, "-"):
			rows = append(rows, row{minus, []span{{line[1:], &theme.Removed}}})
		case strings.HasPrefix(line, "@@"):
			rows = append(rows, row{spans: []span{{line, &theme.Key}}})
		default:
			rows = append(rows, row{spans: []span{{strings.TrimPrefix(line, " "), &theme.Faint}}})
		}
	}
	return rows
}

// patchFile reads a line that names a file. The verb ends in a space.
func patchFile(line string) (verb, path string, ok bool) {
	for _, header := range [][2]string{
		{"*** Add File: ", "add "},
		{"*** Update File: ", "update "},
		{"*** Delete File: ", "delete "},
		{"*** Move to: ", "move to "},
	} {
		if path, ok := strings.CutPrefix(line, header[0]); ok {
			return header[1], path, true
		}
	}
	return "", "", false
}
