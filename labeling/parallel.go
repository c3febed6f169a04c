package labeling

import (
	"runtime"
	"sync"
)

// InParallel calls do for each index below n, on every core. Reading a call's commands is most of
// the work wherever many calls are handled.
func InParallel(n int, do func(i int)) {
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for part := range count {
		workers.Go(func() {
			for i := n * part / count; i < n*(part+1)/count; i++ {
				do(i)
			}
		})
	}
	workers.Wait()
}
