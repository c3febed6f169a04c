package call

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/intutic/gatecore/call/shell"
)

// Grouped is a part with the narrowest group that holds it, such as ls or git stash list. Each
// run of a name's first words is a wider group.
type Grouped struct {
	Part
	Group string
}

// Groups sorts all that the call does into groups. A tool that is no shell is a group by its name.
// It is nil for a call that may do more than its words show.
func (c Call) Groups() (all []Grouped) {
	script, isShell := c.Shell()
	if !isShell {
		if !isName(c.Tool) {
			return nil
		}
		return []Grouped{{Part{Program: c.Tool}, c.Tool}}
	}
	tool, _ := FindShell(c.Tool)
	if tool.PowerShell && strings.Contains(script, "{") {
		return nil // Bash reads the commands of a script block as plain words
	}
	var r partReader
	r.readScript(script, 0)
	for _, part := range r.parts {
		if part.Hidden != "" || !isName(part.Program) {
			return nil
		}
		all = append(all, Grouped{part, part.group()})
	}
	return all
}

// Wider is the group that holds a subcommand's, or "" for a program's.
func Wider(group string) string { return group[:max(0, strings.LastIndexByte(group, ' '))] }

// Within reports whether a group is the other, or one of its subcommands.
func Within(group, other string) bool {
	rest, starts := strings.CutPrefix(group, other)
	return starts && (rest == "" || rest[0] == ' ')
}

const maxNameBytes = 200

func isName(text string) bool {
	odd := func(r rune) bool { return r == ' ' || r == unicode.ReplacementChar || !unicode.IsPrint(r) }
	return text != "" && len(text) <= maxNameBytes && !strings.ContainsFunc(text, odd)
}

func (p Part) group() string {
	switch {
	case len(p.Words) == 0 || takesData[p.Program]:
		return p.Program
	case p.Program == Writes:
		if strings.HasPrefix(path.Clean(p.Words[0]), "/tmp/") && !strings.Contains(p.Words[0], "$") {
			return Writes + " /tmp"
		}
		return Writes
	case shell.Command{Name: p.Program}.IsShell():
		if p.Words[0] == "-c" || p.Words[0] == "-lc" {
			return p.Program + " -c" // whose commands are parts of their own, unlike a file's
		}
		return p.Program
	}
	group := p.Program
	for _, word := range afterGlobalOptions(p.Program, p.Words) {
		if !isSubcommand(word) {
			break
		}
		group += " " + word
		if !nests(p.Program, group) {
			break
		}
	}
	return group
}

// afterGlobalOptions passes only the options that it knows. After any other, the next word may be
// that option's value, and a command must not get into the group of a subcommand that it does not run.
func afterGlobalOptions(program string, words []string) []string {
	known := globalOptions[program]
	for len(words) > 0 {
		option, _, attached := strings.Cut(words[0], "=")
		switch {
		case slices.Contains(known, option+"=") && !attached:
			words = words[min(2, len(words)):]
		case slices.Contains(known, option+"=") || slices.Contains(known, words[0]):
			words = words[1:]
		default:
			return words
		}
	}
	return nil
}

func isSubcommand(word string) bool {
	odd := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != ':' }
	return word != "" && len(word) <= 40 && word[0] >= 'a' && word[0] <= 'z' && !strings.ContainsFunc(word, odd)
}

// nests reports whether a subcommand has subcommands of its own.
func nests(program, group string) bool {
	depth := strings.Count(group, " ")
	switch program {
	case "gh", "glab", "aws":
		return depth < 2
	case "az", "gcloud":
		return depth < 3
	}
	return nested[group]
}

// The tables below hold grammar, and nothing of what is harmful. A program that they do not know
// is grouped by its first word, which errs towards narrow groups.

// globalOptions come before a subcommand. Those that take a value end in =. git's -c is left out,
// since it can make any subcommand run a program.
var globalOptions = map[string][]string{
	"git":       {"-C=", "--git-dir=", "--work-tree=", "--no-pager", "-P", "--no-optional-locks"},
	"kubectl":   {"-n=", "--namespace=", "--context=", "--kubeconfig="},
	"helm":      {"-n=", "--namespace=", "--kube-context="},
	"docker":    {"--context=", "-H=", "--host="},
	"aws":       {"--profile=", "--region=", "--output=", "--no-cli-pager"},
	"terraform": {"-chdir="},
	"make":      {"-C=", "-s"},
	"go":        {"-C="},
	"npm":       {"--prefix=", "-w=", "--workspace=", "--silent"},
	"pnpm":      {"-C=", "--dir=", "-F=", "--filter=", "-r"},
	"systemctl": {"--user", "--no-pager"},
}

var nested = setOf(",", "git stash,git remote,git worktree,git submodule,git reflog,git lfs,go mod,go tool,"+
	"docker compose,docker container,docker image,docker volume,docker network,docker system,kubectl config,"+
	"kubectl rollout,terraform state,terraform workspace,npm run,pnpm run,yarn run,bun run,uv run,uv pip,"+
	"poetry run,bundle exec,mise run")

// takesData has the everyday programs whose first word is a file, a pattern or a message.
var takesData = setOf(" ", Assigns+" [ awk basename cat cd chgrp chmod chown chroot cmp comm command cp curl cut "+
	"date df diff dig dirname du echo egrep env eval export fd fgrep file find flock grep head hexdump jq kill "+
	"killall less ln local ls man mkdir mv nl od pg_dump pgrep ping pkill popd printenv printf ps psql pushd read "+
	"readlink "+
	"realpath rg rm rmdir rsync scp sed seq set sleep sort source ssh stat strings sudo tail tar tee test timeout "+
	"touch tr tree type uniq unset unzip wc wget whereis which xargs xxd yq zip")

func setOf(separator, names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.SplitSeq(names, separator) {
		set[name] = true
	}
	return set
}
