package call

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/call/shell"
)

// runner is the grammar of a program whose last arguments are another command.
type runner struct {
	// after is the subcommand that makes it one, or "".
	after string
	// valued lists its options that take a value.
	valued string
	// operands counts its own operands before the command.
	operands int
	// joins means that it joins the words and gives them to a shell.
	joins bool
}

// runnerOf says where a command begins, and nothing of whether it is harmful.
func runnerOf(program string) (r runner, ok bool) {
	switch program {
	case "xargs":
		return runner{valued: "-I -J -n -P -d -L -s -a -E --max-args --max-procs --delimiter --arg-file"}, true
	case "timeout":
		return runner{valued: "-s -k --signal --kill-after", operands: 1}, true
	case "nice", "ionice", "stdbuf", "time", "setsid", "builtin", "busybox", "caffeinate":
		return runner{valued: "-n -c -o -e -f -t -w"}, true
	case "chroot", "flock":
		return runner{valued: "-w -E", operands: 1}, true
	case "watch":
		return runner{valued: "-n --interval", joins: true}, true
	case "ssh":
		return runner{
			valued:   "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w",
			operands: 1,
			joins:    true,
		}, true
	case "docker", "podman", "docker-compose":
		return runner{after: "exec", valued: "-e -u -w --env --env-file --user --workdir", operands: 1}, true
	case "kubectl", "oc":
		return runner{after: "exec", valued: "-n -c --namespace --container --context", operands: 1}, true
	}
	return runner{}, false
}

// splitRunner parts a command's own arguments from the scripts that it runs.
func splitRunner(command shell.Command) (own []shell.Word, scripts []string) {
	args := command.Args[1:]
	if command.Name == "find" {
		return splitFind(args)
	}
	r, isRunner := runnerOf(command.Name)
	if !isRunner {
		return args, nil
	}
	start := r.commandStart(args)
	if start >= len(args) {
		if r.joins { // ssh host <<EOF
			scripts = shell.Values(command.Stdin())
		}
		return args, scripts
	}
	if r.joins {
		return args[:start], []string{strings.Join(shell.Values(args[start:]), " ")}
	}
	return args[:start], []string{asWritten(args[start:])}
}

// commandStart is the index of the inner command's program, or past the end when there is none.
func (r runner) commandStart(args []shell.Word) int {
	i := 0
	if r.after != "" {
		i = 1 + slices.IndexFunc(args, func(w shell.Word) bool { return w.Value == r.after })
		if i == 0 {
			return len(args)
		}
	}
	valued := strings.Fields(r.valued)
	for operands := r.operands; i < len(args); i++ {
		switch word := args[i].Value; {
		case slices.Contains(valued, word):
			i++
		case strings.HasPrefix(word, "-"):
		case operands > 0:
			operands--
		default:
			return i
		}
	}
	return len(args)
}

func splitFind(args []shell.Word) (own []shell.Word, scripts []string) {
	ends := func(w shell.Word) bool { return w.Value == ";" || w.Value == "+" }
	for len(args) > 0 {
		word := args[0]
		own = append(own, word)
		args = args[1:]
		if !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, word.Value) {
			continue
		}
		end := slices.IndexFunc(args, ends)
		if end < 0 {
			end = len(args)
		}
		scripts = append(scripts, asWritten(args[:end]))
		args = args[min(end+1, len(args)):]
	}
	return own, scripts
}

// asWritten makes a script of words, with their quoting kept. A substitution has been read
// already, so a variable stands in for it.
func asWritten(words []shell.Word) string {
	sources := make([]string, len(words))
	for i, word := range words {
		sources[i] = word.Source
		if len(word.Subcommands) > 0 {
			sources[i] = "$_"
		}
	}
	return strings.Join(sources, " ")
}
