// Package job defines a unit of background work.
package job

import (
	"context"
	"errors"
	"time"
)

// ID identifies a job. IDs rise in the order of submission.
type ID int

// Job is one piece of work.
type Job struct {
	ID       ID
	Kind     string
	Payload  string
	Priority int       // higher runs first
	DueAt    time.Time // earliest start of the next attempt
	Attempt  int       // attempts started so far
}

// Handler does the work for one kind of job.
type Handler func(ctx context.Context, j Job) error

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent marks an error as one that a retry cannot cure.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanentError{err}
}

// IsPermanent reports whether err, or an error that it wraps, is permanent.
func IsPermanent(err error) bool {
	return errors.As(err, new(permanentError))
}
