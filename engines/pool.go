package engines

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// pool is this process's connections to one server, and its questions in flight there.
type pool struct {
	http *http.Client
	load *semaphore.Weighted
}

const (
	maxParallel = 64
	// fullLoad is shared out by weight, so that engines which differ in parallel still obey one limit.
	fullLoad = 1 << 20
)

var pools sync.Map // by host and port

func poolFor(host string) *pool {
	p, _ := pools.LoadOrStore(host, &pool{
		// No proxy and no redirect: either would take a state past the host guard.
		http: &http.Client{
			Transport:     &http.Transport{MaxIdleConnsPerHost: 2 * maxParallel, IdleConnTimeout: time.Minute},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		load: semaphore.NewWeighted(fullLoad),
	})
	return p.(*pool)
}

// enter waits its turn to be one of parallel questions in flight.
func (p *pool) enter(ctx context.Context, parallel int) (leave func(), err error) {
	weight := int64(fullLoad / parallel)
	return func() { p.load.Release(weight) }, p.load.Acquire(ctx, weight)
}
