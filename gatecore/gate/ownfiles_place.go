package gate

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

const (
	// maxPathBytes is more than any system takes as a path.
	maxPathBytes = 4096
	// maxLookups bounds the disk's part in one call; past it, paths are judged as written.
	maxLookups = 2000
)

// place turns what a call calls a file into where that file is.
type place struct {
	protected []string
	cwd       string
	vars      map[string]string
	// real caches each path with its links followed.
	real map[string]string
	// own holds the steps of each protected path, as written and with its links followed.
	own [][2][]string
}

// expand fills in ~ and the variables that are known. What is too long for a path becomes "".
func (p *place) expand(s string) string {
	if len(s) > maxPathBytes {
		return ""
	}
	if s == "~" || strings.HasPrefix(s, "~/") || strings.HasPrefix(s, `~\`) {
		s = "${HOME}" + s[1:]
	}
	room := maxPathBytes
	s = os.Expand(s, func(name string) string {
		value, known := p.vars[name]
		if !known && name == "PWD" {
			value = p.cwd
		} else if !known {
			value = "$" + name
		}
		room -= len(value)
		if room < 0 {
			return ""
		}
		return value
	})
	if room < 0 {
		return ""
	}
	return s
}

// enter changes directory, unless the system would refuse the path for its length.
func (p *place) enter(dir string) {
	dir = p.abs(dir)
	if len(dir) <= maxPathBytes {
		p.cwd = dir
	}
}

func (p *place) abs(s string) string {
	s = p.expand(s)
	if !filepath.IsAbs(s) {
		return filepath.Join(p.cwd, s)
	}
	return filepath.Clean(s)
}

// follow resolves the links in as much of a path as exists.
func (p *place) follow(name string) string {
	if real, ok := p.real[name]; ok {
		return real
	}
	parent := filepath.Dir(name)
	if parent == name || len(p.real) > maxLookups {
		return name
	}
	real := filepath.Join(p.follow(parent), filepath.Base(name))
	if _, err := os.Readlink(real); err == nil {
		if target, err := filepath.EvalSymlinks(real); err == nil {
			real = target
		}
	}
	if p.real == nil {
		p.real = map[string]string{}
	}
	p.real[name] = real
	return real
}

// reaches returns the protected path that name is, lies in or matches as a pattern. A folder above
// one counts when it is a .intutic, or when the whole of it is being removed.
func (p *place) reaches(name string, removed bool) string {
	if name == "" || len(name) > maxPathBytes {
		return ""
	}
	name = p.abs(name)
	if len(name) > maxPathBytes {
		return ""
	}
	written, followed := steps(name), steps(p.follow(name))
	for i, own := range p.protected {
		if i == len(p.own) {
			p.own = append(p.own, [2][]string{steps(own), steps(p.follow(own))})
		}
		if overlaps(written, p.own[i][0], removed) || overlaps(followed, p.own[i][1], removed) {
			return own
		}
	}
	return ""
}

// steps folds case, as the disks of macOS and Windows do.
func steps(name string) []string {
	return strings.FieldsFunc(strings.ToLower(filepath.ToSlash(name)), func(r rune) bool { return r == '/' })
}

func overlaps(named, own []string, removed bool) bool {
	for i, step := range named[:min(len(named), len(own))] {
		if step == own[i] {
			continue
		}
		// As in a shell, a pattern needs a dot of its own to match a hidden name.
		if matched, _ := path.Match(step, own[i]); !matched || own[i][0] == '.' && step[0] != '.' {
			return false
		}
	}
	return len(named) >= len(own) || removed || len(named) > 0 && own[len(named)-1] == ".intutic"
}
