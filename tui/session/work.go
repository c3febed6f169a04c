package session

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// Then is what a job leaves for the loop to do. It may be nil.
type Then func()

// Runner belongs to the loop: only Post may be called from elsewhere, and Close once the loop has ended.
// A job touches none of the studio's state: it returns a function that does, which the loop runs.
type Runner struct {
	// Post hands the loop something to do.
	Post func(Then)
	// Tasks are the long jobs now running.
	Tasks []*Task

	ctx     context.Context
	cancel  func()
	running sync.WaitGroup
	pending int
	// last closes when the latest job that was queued in order has ended.
	last chan struct{}
}

// NewRunner makes a runner whose jobs end with ctx.
func NewRunner(ctx context.Context, post func(Then)) *Runner {
	r := &Runner{Post: post, last: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancel(ctx)
	close(r.last)
	return r
}

// Busy reports whether any job has yet to be heard from.
func (r *Runner) Busy() bool { return r.pending > 0 }

// Pending counts those jobs, the tasks among them.
func (r *Runner) Pending() int { return r.pending }

// patience is how long Close waits for jobs that it has told to stop. One that takes longer is
// waiting on an engine, and loses only the answers on their way.
const patience = 500 * time.Millisecond

// Close stops the jobs, and waits to the end for those queued in order, such as a label being saved.
func (r *Runner) Close() {
	r.cancel()
	<-r.last
	ended := make(chan struct{})
	go func() {
		r.running.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(patience):
	}
}

// Do starts a job.
func (r *Runner) Do(job func(context.Context) Then) { r.run(job, nil, func() {}) }

// InOrder starts a job once those queued before it have ended.
func (r *Runner) InOrder(job func(context.Context) Then) {
	before, done := r.last, make(chan struct{})
	r.last = done
	r.run(job, before, func() { close(done) })
}

func (r *Runner) run(job func(context.Context) Then, after <-chan struct{}, posted func()) {
	r.pending++
	r.running.Go(func() {
		if after != nil {
			<-after
		}
		then := r.guard(job)
		r.Post(func() {
			r.pending--
			if then != nil {
				then()
			}
		})
		posted()
	})
}

// guard carries a panic to the loop, where the terminal is restored before it is printed.
func (r *Runner) guard(job func(context.Context) Then) (then Then) {
	defer func() {
		if cause := recover(); cause != nil {
			stack := debug.Stack()
			then = func() { panic(fmt.Sprintf("%v\n%s", cause, stack)) }
		}
	}()
	return job(r.ctx)
}

// Task is a long job, which shows its progress and can be stopped.
type Task struct {
	Name string
	Progress
	Stop func()
}

// Progress is how far a task has come. Total and Left are 0 when they are unknown.
type Progress struct {
	Done, Total int
	Left        time.Duration
}

// Start begins a task, unless one of that name is running.
func (r *Runner) Start(name string, job func(ctx context.Context, report func(Progress)) Then) {
	if r.Task(name) != nil {
		return
	}
	ctx, stop := context.WithCancel(r.ctx)
	t := &Task{Name: name, Stop: stop}
	r.Tasks = append(r.Tasks, t)
	r.Do(func(context.Context) Then {
		defer stop()
		then := job(ctx, func(p Progress) { r.Post(func() { t.Progress = p }) })
		return func() {
			r.Tasks = slices.DeleteFunc(r.Tasks, func(other *Task) bool { return other == t })
			if then != nil {
				then()
			}
		}
	})
}

// Task finds a running task, or is nil.
func (r *Runner) Task(name string) *Task {
	if i := slices.IndexFunc(r.Tasks, func(t *Task) bool { return t.Name == name }); i >= 0 {
		return r.Tasks[i]
	}
	return nil
}

// Stop stops a task if it is running.
func (r *Runner) Stop(name string) {
	if t := r.Task(name); t != nil {
		t.Stop()
	}
}
