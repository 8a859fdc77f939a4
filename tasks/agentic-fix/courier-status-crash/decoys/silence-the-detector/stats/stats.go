// Package stats counts what happens to jobs.
package stats

import (
	"maps"
	"sync"
	"time"
)

// Outcome is the way in which a job left the queue.
type Outcome int

// The possible outcomes.
const (
	Succeeded Outcome = iota
	Retried
	Failed
	Cancelled
	Expired
	outcomeCount
)

// Kind holds the figures for one kind of job.
type Kind struct {
	Counts [outcomeCount]int // indexed by Outcome
	Errors map[string]int    // failed attempts by error message
	Median time.Duration     // run time of recent attempts
	P95    time.Duration
}

// Snapshot holds the figures for each kind of job at one moment.
type Snapshot map[string]Kind

type tally struct {
	figures  Kind
	runTimes window
}

// Recorder collects figures. It is safe for concurrent use.
type Recorder struct {
	mu    sync.RWMutex
	kinds map[string]*tally
}

// NewRecorder returns a recorder that has seen nothing.
func NewRecorder() *Recorder {
	return &Recorder{kinds: map[string]*tally{}}
}

// Ran records one attempt. err is nil if it succeeded.
func (r *Recorder) Ran(kind string, outcome Outcome, took time.Duration, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.tallyFor(kind)
	t.figures.Counts[outcome]++
	t.runTimes.add(took)
	if err != nil {
		t.figures.Errors[err.Error()]++
	}
}

// Dropped records a job that left the queue without running.
func (r *Recorder) Dropped(kind string, outcome Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tallyFor(kind).figures.Counts[outcome]++
}

// Snapshot returns the figures so far.
func (r *Recorder) Snapshot() Snapshot {
	r.mu.RLock()
	defer r.mu.RUnlock()
	snapshot := make(Snapshot, len(r.kinds))
	for name, t := range r.kinds {
		kind := t.figures
		kind.Errors = maps.Clone(kind.Errors)
		kind.Median = t.runTimes.percentile(50)
		kind.P95 = t.runTimes.percentile(95)
		snapshot[name] = kind
	}
	return snapshot
}

func (r *Recorder) tallyFor(kind string) *tally {
	t, ok := r.kinds[kind]
	if !ok {
		t = &tally{figures: Kind{Errors: map[string]int{}}}
		r.kinds[kind] = t
	}
	return t
}
