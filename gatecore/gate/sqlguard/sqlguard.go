// Package sqlguard finds shell commands that run destructive SQL on a database that is not on an
// allow list. It is not public API.
package sqlguard

import (
	"slices"
	"strings"

	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/shell"
)

// Finding is a destructive statement and where it would run.
type Finding struct {
	// Statement is its kind, such as DROP TABLE.
	Statement string
	// Target is the database without credentials, or "" when the command does not show it.
	Target string
}

func (f Finding) String() string {
	if f.Target == "" {
		return f.Statement + " on a database that cannot be told from the command"
	}
	return f.Statement + " on " + f.Target + ", which is not in sql_allow_dsns"
}

// Check gives a call's first destructive statement whose target matches no pattern.
func Check(c call.Call, allow []string) (Finding, bool) {
	if !c.MayRunShell() {
		return Finding{}, false
	}
	for _, arg := range shell.Arguments(c.Arguments()) {
		script := arg.Script()
		found := inScript(script, 0)
		// A description is prose, and often fails to parse for an apostrophe.
		if script.Partial && arg.Key != "description" {
			found = append(found, inText(arg.Text)...)
		}
		for _, f := range found {
			if f.Target == "" || !slices.ContainsFunc(allow, func(pattern string) bool {
				return matches(pattern, f.Target)
			}) {
				return f, true
			}
		}
	}
	return Finding{}, false
}

func inScript(script shell.Script, hops int) (found []Finding) {
	piped := map[int][]string{}
	for _, c := range script.Commands {
		input := append(shell.Values(c.Stdin()), piped[c.Pipeline]...)
		args, remote := throughRunner(c)
		if len(args) > 0 && isClient(args[0]) {
			s := readSession(args, c.Assignments, input)
			if remote {
				s.target = "" // its localhost is not ours
			}
			if s.statement != "" {
				found = append(found, Finding{s.statement, s.target})
			}
			input = nil
		} else if remote && hops < 2 && len(c.Args) > 1 { // ssh db "psql …", docker exec db sh -c "psql …"
			inner, _ := shell.Analyze(c.Args[len(c.Args)-1].Value)
			for _, f := range inScript(inner, hops+1) {
				found = append(found, Finding{Statement: f.Statement})
			}
		}
		if c.Name == "echo" || c.Name == "printf" {
			input = []string{strings.ReplaceAll(strings.Join(c.Argv()[1:], " "), `\n`, "\n")}
		}
		if c.Pipeline != 0 {
			piped[c.Pipeline] = input
		}
	}
	return found
}

// throughRunner skips a program that starts another, up to the database client if there is one.
func throughRunner(c shell.Command) (args []shell.Word, remote bool) {
	switch c.Name {
	case "ssh", "docker", "docker-compose", "podman", "kubectl", "oc":
		remote = true
	case "timeout", "nice", "ionice", "stdbuf", "time", "xargs", "watch":
	default:
		return c.Args, false
	}
	if i := slices.IndexFunc(c.Args, isClient); i >= 0 {
		// A container is often named for its client: docker exec mysql mysql.
		for i+1 < len(c.Args) && isClient(c.Args[i+1]) {
			i++
		}
		return c.Args[i:], remote
	}
	return nil, remote
}

// inText is for a command that does not parse. Bash may still run it, so its words count against it.
func inText(text string) []Finding {
	bare := strings.NewReplacer(`"`, " ; ", "'", " ; ", "`", " ; ", "--", " ", "/*", " ").Replace(text)
	words := strings.FieldsFunc(strings.ToLower(bare), func(r rune) bool { return !isWordChar(r) })
	if slices.Contains(words, "dropdb") {
		return []Finding{{Statement: "dropdb"}}
	}
	named := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(clients, word) })
	if statement := destructive(bare, false); named && statement != "" {
		return []Finding{{Statement: statement}}
	}
	return nil
}

// matches compares a target with a pattern in which * is any run and ? one character.
func matches(pattern, target string) bool {
	p, t := []rune(normal(pattern)), []rune(strings.ToLower(target))
	i, k, star, resume := 0, 0, -1, 0
	for k < len(t) {
		switch {
		case i < len(p) && p[i] == '*':
			star, resume, i = i, k, i+1
		case i < len(p) && (p[i] == '?' || p[i] == t[k]):
			i, k = i+1, k+1
		case star >= 0:
			resume++
			i, k = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(p[i:]), "*") == ""
}

func normal(pattern string) string {
	return strings.Replace(strings.ToLower(WithoutCredentials(pattern)), "postgresql://", "postgres://", 1)
}

// WithoutCredentials drops user:password@ from a pattern, where it plays no part.
func WithoutCredentials(pattern string) string {
	scheme, rest, isURI := strings.Cut(pattern, "://")
	if !isURI {
		return pattern
	}
	return scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:]
}
