package dispatch

import (
	"context"
	"fmt"
	"sync"

	"courier/job"
	"courier/stats"
)

// Run works until the queue is empty, sleeping while no job is due.
func (s *Service) Run(ctx context.Context) error {
	for {
		s.Drain(ctx)
		wait, ok := s.queue.NextDue()
		if !ok || ctx.Err() != nil {
			return ctx.Err()
		}
		if err := s.clock.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// Drain runs jobs on all workers until none is due or ctx is done.
func (s *Service) Drain(ctx context.Context) {
	var workers sync.WaitGroup
	for range s.config.Workers {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for ctx.Err() == nil && s.Step(ctx) {
			}
		}()
	}
	workers.Wait()
}

// Step deals with the most urgent due job, and reports whether there was one.
func (s *Service) Step(ctx context.Context) bool {
	j, ok := s.queue.Take()
	if !ok {
		return false
	}
	start := s.clock.Now()
	if limit := s.config.ExpireAfter; limit > 0 && start.Sub(j.DueAt) > limit {
		s.recorder.Dropped(j.Kind, stats.Expired)
		return true
	}
	j.Attempt++
	err := s.call(ctx, j)
	end := s.clock.Now()
	outcome := s.judge(j, err)
	s.reportMu.Lock()
	s.recorder.Ran(j.Kind, outcome, end.Sub(start), err)
	s.reportMu.Unlock()
	if outcome == stats.Retried {
		j.DueAt = end.Add(s.backoff.Delay(j.Attempt))
		s.queue.Add(j)
	}
	return true
}

func (s *Service) judge(j job.Job, err error) stats.Outcome {
	switch {
	case err == nil:
		return stats.Succeeded
	case job.IsPermanent(err), j.Attempt >= s.config.MaxAttempts:
		return stats.Failed
	}
	return stats.Retried
}

// call turns a panic into an error, so that one bad job cannot end the process.
func (s *Service) call(ctx context.Context, j job.Job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return s.handlers[j.Kind](ctx, j)
}
