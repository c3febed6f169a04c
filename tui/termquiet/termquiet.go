// Package termquiet stops Bubble Tea from querying the terminal while the program starts, which
// would stall every headless command for five seconds on a terminal that does not answer.
// Import it for its effect. It is not public API.
//
// Go initialises ready packages in the order of their import paths, and this module's sorts
// before github.com/charmbracelet/bubbletea. So this package must import nothing but Lip Gloss.
package termquiet

import "github.com/charmbracelet/lipgloss"

func init() { lipgloss.SetHasDarkBackground(true) }
