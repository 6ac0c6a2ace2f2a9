package chat

import (
	"context"
	"sync"

	"github.com/easel/easel/internal/safe"
)

// A queue gives extensions their events and hooks in order, and apart from the reading of the agent's
// output, so that a slow hook does not hold up the page.
type queue struct {
	ready chan struct{}

	mu   sync.Mutex
	jobs []func()
}

// add never waits.
func (q *queue) add(job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job)
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

func (q *queue) run(ctx context.Context) {
	for {
		select {
		case <-q.ready:
		case <-ctx.Done():
			return
		}
		q.mu.Lock()
		jobs := q.jobs
		q.jobs = nil
		q.mu.Unlock()
		for _, job := range jobs {
			safe.Run(job)
		}
	}
}

// flush waits until the jobs so far are done, or ctx ends.
func (q *queue) flush(ctx context.Context) {
	done := make(chan struct{})
	q.add(func() { close(done) })
	select {
	case <-done:
	case <-ctx.Done():
	}
}
