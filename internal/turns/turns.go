// Package turns runs jobs one at a time, in the order in which they were queued.
package turns

import (
	"context"
	"sync"
)

// Queue hands out turns. Its zero value is empty, and it is safe for concurrent use.
type Queue struct {
	// mu guards the fields below.
	mu sync.Mutex
	// last is closed when the newest turn has ended.
	last chan struct{}
}

// Turn is a place in a queue. It must be run, once, or those behind it wait for ever.
type Turn struct{ previous, mine chan struct{} }

// Take returns the next place, without waiting.
func (q *Queue) Take() Turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	turn := Turn{q.last, make(chan struct{})}
	q.last = turn.mine
	return turn
}

// Run runs job once every earlier turn has ended. If ctx ends first, it gives up its place and
// returns false.
func (t Turn) Run(ctx context.Context, job func()) bool {
	if t.previous != nil {
		select {
		case <-t.previous:
		case <-ctx.Done():
			go func() {
				<-t.previous
				close(t.mine)
			}()
			return false
		}
	}
	defer close(t.mine)
	job()
	return true
}
