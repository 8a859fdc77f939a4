package queue

import (
	"container/heap"
	"time"
)

// Depth counts the jobs in a queue.
type Depth struct {
	Due     int
	Waiting int
}

// Depth returns the current counts.
func (q *Queue) Depth() Depth {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.promote()
	return Depth{Due: q.due.Len(), Waiting: q.waiting.Len()}
}

// NextDue returns the time until a job can be taken, or false if the queue is
// empty.
func (q *Queue) NextDue() (time.Duration, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.due.Len() > 0:
		return 0, true
	case q.waiting.Len() > 0:
		return max(0, q.waiting.first().job.DueAt.Sub(q.clock.Now())), true
	}
	return 0, false
}

// promote moves the jobs whose time has come. The caller holds q.mu.
func (q *Queue) promote() {
	now := q.clock.Now()
	for q.waiting.Len() > 0 {
		next := q.waiting.first()
		if next.job.DueAt.After(now) {
			return
		}
		heap.Push(q.due, next)
		heap.Pop(q.waiting)
	}
}
