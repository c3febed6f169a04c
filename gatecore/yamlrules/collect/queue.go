package collect

import (
	"context"
	"sync"
	"time"

	"example.com/intutic/gatecore/yamlrules/assess"
)

// The bounds on work that waits for a model, or is being asked.
const (
	maxJobs  = 64
	maxBytes = 8 << 20
	maxWait  = 5 * time.Second
)

const shutdown = assess.Interruption("collector_shutdown")

// queue keeps model work away from the exporter, which is answered at once.
type queue struct {
	rules *assess.Passive
	jobs  chan queued
	// patience is maxWait, but for tests.
	patience time.Duration

	mu           sync.Mutex
	count, bytes int
	closed       bool
}

type queued struct {
	job   *assess.Job
	bytes int
	since time.Time
}

// offer takes a job, or ends it with the reason that it does not fit.
func (q *queue) offer(job *assess.Job) {
	if !job.Waits() {
		job.Skip("")
		return
	}
	bytes := job.Size()
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed:
		job.Skip(string(shutdown))
	case q.count == maxJobs:
		job.Skip("queue_full")
	case q.bytes+bytes > maxBytes:
		job.Skip("queue_bytes_limit")
	default:
		q.count, q.bytes = q.count+1, q.bytes+bytes
		q.jobs <- queued{job, bytes, time.Now()}
	}
}

// work asks one job at a time until the queue is closed and empty. Once ctx ends it only skips.
func (q *queue) work(ctx context.Context, done func()) {
	for next := range q.jobs {
		if time.Since(next.since) > q.patience && ctx.Err() == nil {
			next.job.Skip("queue_expired")
		} else {
			q.rules.Run(ctx, next.job)
		}
		q.mu.Lock()
		q.count, q.bytes = q.count-1, q.bytes-next.bytes
		q.mu.Unlock()
		done()
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	close(q.jobs)
}
