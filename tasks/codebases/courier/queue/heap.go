package queue

import "courier/job"

type entry struct {
	job   job.Job
	lane  *lane
	index int
}

// lane is a binary heap of entries, for use with container/heap.
type lane struct {
	entries []*entry
	before  func(a, b job.Job) bool
}

func byDueTime(a, b job.Job) bool {
	if !a.DueAt.Equal(b.DueAt) {
		return a.DueAt.Before(b.DueAt)
	}
	return a.ID < b.ID
}

func byPriority(a, b job.Job) bool {
	if a.Priority != b.Priority {
		return a.Priority > b.Priority
	}
	return a.ID < b.ID
}

func (l *lane) first() *entry { return l.entries[0] }

func (l *lane) Len() int { return len(l.entries) }

func (l *lane) Less(i, j int) bool { return l.before(l.entries[i].job, l.entries[j].job) }

func (l *lane) Swap(i, j int) {
	l.entries[i], l.entries[j] = l.entries[j], l.entries[i]
	l.entries[i].index = i
	l.entries[j].index = j
}

func (l *lane) Push(x any) {
	e := x.(*entry)
	e.lane, e.index = l, len(l.entries)
	l.entries = append(l.entries, e)
}

func (l *lane) Pop() any {
	last := len(l.entries) - 1
	e := l.entries[last]
	l.entries[last] = nil
	l.entries = l.entries[:last]
	return e
}
