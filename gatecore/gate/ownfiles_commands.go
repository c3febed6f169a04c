package gate

import (
	"strings"

	"example.com/intutic/gatecore/call/shell"
)

func isIntutic(arg string) bool { return shell.ProgramName(arg) == "intutic" }

// inIntutic judges one of our own commands. Of those that leave the gate as it is, decide report
// still writes to any file that it is given.
func (p *place) inIntutic(args []string) string {
	if command := changesGate(args); command != "" {
		return command
	}
	for i, arg := range args {
		out := ""
		switch {
		case i > 0 && among(args[i-1], "-o --out"):
			out = arg
		case strings.HasPrefix(arg, "--out="):
			out = strings.TrimPrefix(arg, "--out=")
		case strings.HasPrefix(arg, "-o"):
			out = strings.TrimPrefix(arg, "-o")
		}
		if hit := p.reaches(out, false); hit != "" {
			return hit
		}
	}
	return ""
}

// changesGate names an intutic command unless it is known to leave the gate as it is.
func changesGate(args []string) string {
	var words []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--help" || arg == "-h":
			return ""
		case arg == "--home":
			i++
		case !strings.HasPrefix(arg, "-") && len(words) < 2:
			words = append(words, arg)
		}
	}
	if len(words) == 0 || among(words[0], "version doctor completion rules") ||
		len(words) == 2 && among(words[0], "decide gates hook labels") &&
			among(words[1], "lint test ask models pins report plan status list stats export") {
		return ""
	}
	return "intutic " + strings.Join(words, " ")
}
