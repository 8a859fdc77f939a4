// Package queue holds jobs until it is their turn.
package queue

import (
	"container/heap"
	"slices"
	"sync"

	"courier/clock"
	"courier/job"
)

// Queue keeps jobs that are due apart from those that still wait for their
// time. It is safe for concurrent use.
type Queue struct {
	clock clock.Clock

	mu      sync.Mutex
	due     *lane
	waiting *lane
	byID    map[job.ID]*entry
}

// New returns an empty queue.
func New(c clock.Clock) *Queue {
	return &Queue{
		clock:   c,
		due:     &lane{before: byPriority},
		waiting: &lane{before: byDueTime},
		byID:    map[job.ID]*entry{},
	}
}

// Add queues a job whose ID is not in the queue.
func (q *Queue) Add(j job.Job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e := &entry{job: j}
	q.byID[j.ID] = e
	if j.DueAt.After(q.clock.Now()) {
		heap.Push(q.waiting, e)
	} else {
		heap.Push(q.due, e)
	}
}

// Take removes and returns the most urgent job that is due.
func (q *Queue) Take() (job.Job, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.promote()
	if q.due.Len() == 0 {
		return job.Job{}, false
	}
	e := heap.Pop(q.due).(*entry)
	delete(q.byID, e.job.ID)
	return e.job, true
}

// Remove takes a job out of the queue, if it is there.
func (q *Queue) Remove(id job.ID) (job.Job, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e, ok := q.byID[id]
	if !ok {
		return job.Job{}, false
	}
	heap.Remove(e.lane, slices.Index(e.lane.entries, e))
	delete(q.byID, id)
	return e.job, true
}

// SetPriority changes a job's priority, and reports whether the job is queued.
func (q *Queue) SetPriority(id job.ID, priority int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	e, ok := q.byID[id]
	if ok {
		e.job.Priority = priority
		heap.Fix(e.lane, e.index)
	}
	return ok
}
