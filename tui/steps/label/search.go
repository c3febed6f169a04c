package label

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/intutic/labeling/queue"
	"example.com/intutic/tui/widget/dialog"
	"example.com/intutic/tui/widget/keys"
)

// startSearch widens a pool's default queue to all its calls, as what is sought may be labelled already.
func (m *Screen) startSearch() {
	m.search = dialog.NewInput(m.Place.Search, "")
	if m.Place.Queue == "" {
		m.Place.Queue = "all"
		m.widened = true
	}
}

func (m *Screen) clearSearch() {
	m.search, m.Place.Search = nil, ""
	if m.widened {
		m.Place.Queue, m.Place.Call, m.widened = "", 0, false
	}
}

func (m *Screen) searchKeys() keys.Set {
	return keys.Set{
		keys.New("enter", "done", "", func() {
			m.search = nil
			if m.Place.Search == "" {
				m.clearSearch()
			}
		}),
		keys.New("esc", "clear", "", m.clearSearch),
		keys.New("down", "", "", func() { m.list.Move(1) }), keys.New("up", "", "", func() { m.list.Move(-1) }),
	}
}

// Typing implements session.Typist.
func (m *Screen) Typing() bool { return m.search != nil }

// Type implements session.Typist.
func (m *Screen) Type(key tea.KeyMsg) {
	m.search.Type(key)
	m.Place.Search, m.Place.Call = m.search.Value(), 0
}

// searchHelp is as much of the filter's help as fits.
func searchHelp(width int) string {
	const more = " …"
	help := queue.FilterHelp
	if len(help) <= width {
		return help
	}
	return help[:strings.LastIndex(help[:width-len(more)], " ")] + more
}
