// Package dispatch accepts jobs and runs them on workers.
package dispatch

import (
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"courier/backoff"
	"courier/clock"
	"courier/config"
	"courier/job"
	"courier/queue"
	"courier/report"
	"courier/stats"
)

// Request describes a job to submit.
type Request struct {
	Kind     string
	Payload  string
	Priority int
	Delay    time.Duration
}

// Service is a job queue with its workers. It is safe for concurrent use.
type Service struct {
	config   config.Config
	clock    clock.Clock
	handlers map[string]job.Handler
	backoff  backoff.Policy
	queue    *queue.Queue
	recorder *stats.Recorder
	lastID   atomic.Int64
	reportMu sync.Mutex // keeps workers from recording during a report
}

// New returns a service with one handler for each kind of job.
func New(cfg config.Config, c clock.Clock, handlers map[string]job.Handler) *Service {
	return &Service{
		config:   cfg,
		clock:    c,
		handlers: maps.Clone(handlers),
		backoff:  backoff.Policy{Base: cfg.RetryDelay, Max: cfg.MaxDelay},
		queue:    queue.New(c),
		recorder: stats.NewRecorder(),
	}
}

// Submit queues a job.
func (s *Service) Submit(req Request) (job.ID, error) {
	if s.handlers[req.Kind] == nil {
		return 0, fmt.Errorf("no handler for jobs of kind %q", req.Kind)
	}
	id := job.ID(s.lastID.Add(1))
	s.queue.Add(job.Job{
		ID:       id,
		Kind:     req.Kind,
		Payload:  req.Payload,
		Priority: req.Priority,
		DueAt:    s.clock.Now().Add(req.Delay),
	})
	return id, nil
}

// Cancel withdraws a job. It returns false if the job is not queued.
func (s *Service) Cancel(id job.ID) bool {
	j, ok := s.queue.Remove(id)
	if ok {
		s.recorder.Dropped(j.Kind, stats.Cancelled)
	}
	return ok
}

// SetPriority changes a job's priority. It returns false if the job is not queued.
func (s *Service) SetPriority(id job.ID, priority int) bool {
	return s.queue.SetPriority(id, priority)
}

// Depth counts the queued jobs.
func (s *Service) Depth() queue.Depth { return s.queue.Depth() }

// Stats returns the figures as they stand. Later jobs do not change the result.
func (s *Service) Stats() stats.Snapshot { return s.recorder.Snapshot() }

// Report returns the state of the service as text.
func (s *Service) Report() string {
	s.reportMu.Lock()
	defer s.reportMu.Unlock()
	return report.Render(s.Depth(), s.Stats())
}
