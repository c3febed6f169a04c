package session

// Memory is a Store for one process. It is not safe for concurrent use.
type Memory[T any] struct {
	Max   int
	items map[string]*remembered[T]
	clock int
}

type remembered[T any] struct {
	value T
	used  int
}

// Get returns the value under key. Past Max keys, the one unused for longest is forgotten.
func (m *Memory[T]) Get(key string) *T {
	if m.items == nil {
		m.items = map[string]*remembered[T]{}
	}
	if m.items[key] == nil {
		if len(m.items) >= m.Max {
			m.forgetOldest()
		}
		m.items[key] = &remembered[T]{}
	}
	m.clock++
	m.items[key].used = m.clock
	return &m.items[key].value
}

func (m *Memory[T]) forgetOldest() {
	oldest, used := "", m.clock+1
	for key, item := range m.items {
		if item.used < used {
			oldest, used = key, item.used
		}
	}
	delete(m.items, oldest)
}
