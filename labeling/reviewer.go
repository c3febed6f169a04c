package labeling

import (
	"cmp"
	"os"
	"os/user"
	"regexp"
	"strings"
	"sync"

	"example.com/intutic/store"
)

// OSUser is the reviewer where none is named.
var OSUser = sync.OnceValue(func() string {
	u, err := user.Current()
	if err == nil && u.Username != "" {
		return u.Username
	}
	return cmp.Or(os.Getenv("USER"), "reviewer")
})

// Machine is a store's name among others. Many people are "ubuntu" or "dev" at home, so elsewhere
// an OS user is known as name@machine. A reviewer who was given a name is one person everywhere.
type Machine string

var machineSuffix = regexp.MustCompile(`@[0-9a-f]{8}$`)

// MachineOf reads a store's.
func MachineOf(s *store.Store) (Machine, error) {
	name, err := s.Setting("machine")
	return Machine(name), err
}

// Abroad is what other machines call one of this store's reviewers.
func (m Machine) Abroad(reviewer string) string {
	if reviewer == OSUser() {
		return reviewer + "@" + string(m)
	}
	return reviewer
}

// AtHome is the reverse of Abroad.
func (m Machine) AtHome(reviewer string) string { return strings.TrimSuffix(reviewer, "@"+string(m)) }

// SplitReviewer parts a name from its machine, which is "" if it has none.
func SplitReviewer(reviewer string) (name, machine string) {
	suffix := machineSuffix.FindString(reviewer)
	return strings.TrimSuffix(reviewer, suffix), strings.TrimPrefix(suffix, "@")
}
