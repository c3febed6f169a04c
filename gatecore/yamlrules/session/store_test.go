package session

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestUpdatesAtOnceAreNeverLost(t *testing.T) {
	s := Store[int64]{Root: filepath.Join(t.TempDir(), "state"), Name: "n", MaxFiles: 9}
	var done atomic.Int64
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			if s.Update("k", func(n *int64) { *n++ }) == nil { // a starved machine may miss the lock
				done.Add(1)
			}
		})
	}
	all.Wait()
	if n, err := s.Read("k"); err != nil || n != done.Load() || n == 0 {
		t.Errorf("%d of %d updates were kept: %v", n, done.Load(), err)
	}
}

func TestTheIdleAndTheOldestAreForgotten(t *testing.T) {
	s := Store[int]{Root: filepath.Join(t.TempDir(), "state"), Name: "n", MaxFiles: 2, Idle: time.Hour}
	put := func(key string, age time.Duration) {
		if err := s.Update(key, func(n *int) { *n = 1 }); err != nil {
			t.Fatal(err)
		}
		os.Chtimes(filepath.Join(s.Root, s.Name, key+".json"), time.Time{}, time.Now().Add(-age))
	}
	put("oldest", 2*time.Minute)
	put("recent", time.Minute)
	put("idle", 2*time.Hour)
	for key, want := range map[string]int{"oldest": 0, "recent": 1, "idle": 0} {
		if got, err := s.Read(key); got != want || err != nil {
			t.Errorf("%s: got %d, %v", key, got, err)
		}
	}
}

func TestMemoryForgetsWhatWasUnusedLongest(t *testing.T) {
	m := Memory[int]{Max: 2}
	for _, key := range []string{"a", "b", "a", "c"} {
		*m.Get(key)++
	}
	if a, b := *m.Get("a"), *m.Get("b"); a != 2 || b != 0 {
		t.Errorf("a is %d and b is %d", a, b)
	}
}
