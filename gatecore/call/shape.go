package call

import (
	"slices"
	"strings"
)

// Shape is what is left of a call without its files, hosts and other values: the group of each
// of its commands, with the names of their options. Neither order nor repeats count.
func (c Call) Shape() string {
	var shapes []string
	for _, part := range c.Parts() {
		if part.Program != Assigns {
			shapes = append(shapes, part.shape())
		}
	}
	slices.Sort(shapes)
	return strings.Join(slices.Compact(shapes), "; ")
}

func (p Part) shape() string {
	// A word with a digit is far more often a name than a subcommand.
	group := strings.Fields(p.group())
	if len(group) > 1 && strings.ContainsAny(group[len(group)-1], "0123456789") {
		group = group[:len(group)-1]
	}
	var options []string
	for _, word := range p.Words {
		name, _, _ := strings.Cut(word, "=")
		switch {
		case strings.HasPrefix(name, "--$"): // a variable that is set for it
		case strings.HasPrefix(name, "--"):
			options = append(options, name)
		case strings.HasPrefix(name, "-"):
			options = append(options, letters(name)...)
		}
	}
	slices.Sort(options)
	return strings.Join(append(group, slices.Compact(options)...), " ")
}

// letters splits short options, so that -rf is -f and -r. It stops at a value, as in -n5.
func letters(word string) (options []string) {
	for _, r := range word[1:] {
		if (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') {
			break
		}
		options = append(options, "-"+string(r))
	}
	return options
}
