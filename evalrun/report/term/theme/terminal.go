package theme

import (
	"os"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Dumb reports whether the terminal takes no escape codes at all.
func Dumb() bool { return os.Getenv("TERM") == "dumb" }

// Use chooses the colours for a background, which is light or dark. With anything else it takes
// the terminal's own palette, which its owner chose to suit theirs.
func Use(background string) {
	profile := termenv.NewOutput(os.Stdout).EnvColorProfile()
	switch {
	case Dumb():
		profile = termenv.Ascii
	case background != "light" && background != "dark" && profile != termenv.Ascii:
		profile = termenv.ANSI
	}
	lipgloss.SetColorProfile(profile)
	lipgloss.SetHasDarkBackground(background != "light")
}
