package dispatch_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"courier/clock"
	"courier/config"
	"courier/dispatch"
	"courier/job"
	"courier/queue"
	"courier/stats"
)

// backlog is a service with one worker and jobs that became due while queued.
type backlog struct {
	*dispatch.Service
	due     []job.ID // in the order of submission
	waiting []job.ID
	ran     []job.ID
}

func newBacklog(t *testing.T, origin string, size int) *backlog {
	t.Helper()
	b := &backlog{}
	fake := clock.NewFake()
	cfg := config.Default()
	cfg.Workers = 1
	b.Service = dispatch.New(cfg, fake, map[string]job.Handler{"sms": func(_ context.Context, j job.Job) error {
		if j.Payload == "retried" && j.Attempt == 1 {
			return errors.New("busy")
		}
		b.ran = append(b.ran, j.ID)
		return nil
	}})
	submit := func(payload string, delay time.Duration) job.ID {
		id, err := b.Submit(dispatch.Request{Kind: "sms", Payload: payload, Delay: delay})
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	for i := range size {
		delay := time.Duration(i+1) * time.Second
		if origin == "retried" {
			delay = 0
		}
		b.due = append(b.due, submit(origin, delay))
	}
	b.Drain(context.Background())
	if origin == "partly_due" {
		b.waiting = []job.ID{submit(origin, time.Hour), submit(origin, 2*time.Hour)}
	}
	fake.Advance(time.Minute)
	b.expectDepth(t, size)
	return b
}

func (b *backlog) expectDepth(t *testing.T, due int) {
	t.Helper()
	if got, want := b.Depth(), (queue.Depth{Due: due, Waiting: len(b.waiting)}); got != want {
		t.Fatalf("depth %+v, want %+v", got, want)
	}
}

func (b *backlog) expectOrder(t *testing.T, due ...[]job.ID) {
	t.Helper()
	want := append(slices.Concat(due...), b.waiting...)
	if err := b.Run(context.Background()); err != nil || !slices.Equal(b.ran, want) {
		t.Fatalf("ran %v (%v), want %v", b.ran, err, want)
	}
}

// backlogEach calls check for every position in backlogs of several sizes.
func backlogEach(t *testing.T, check func(t *testing.T, b *backlog, at int)) {
	for _, origin := range []string{"delayed", "retried", "partly_due"} {
		t.Run(origin, func(t *testing.T) {
			// A panic would keep the remaining tests from being reported.
			defer func() {
				if cause := recover(); cause != nil {
					t.Errorf("panic: %v", cause)
				}
			}()
			for size := 1; size <= 9; size++ {
				for at := range size {
					check(t, newBacklog(t, origin, size), at)
				}
			}
		})
	}
}

func TestBacklogCancelRemovesOnlyThatJob(t *testing.T) {
	backlogEach(t, func(t *testing.T, b *backlog, at int) {
		if !b.Cancel(b.due[at]) || b.Cancel(b.due[at]) || b.SetPriority(b.due[at], 1) {
			t.Fatal("want true for the first cancellation only")
		}
		b.expectDepth(t, len(b.due)-1)
		b.expectOrder(t, b.due[:at], b.due[at+1:])
		if got := b.Stats()["sms"].Counts[stats.Cancelled]; got != 1 {
			t.Fatalf("%d jobs count as cancelled, want 1", got)
		}
	})
}

func TestBacklogRaisedJobRunsFirst(t *testing.T) {
	backlogEach(t, func(t *testing.T, b *backlog, at int) {
		if !b.SetPriority(b.due[at], 7) {
			t.Fatal("the job is not queued")
		}
		b.expectOrder(t, b.due[at:at+1], b.due[:at], b.due[at+1:])
	})
}

func TestBacklogLoweredJobRunsLast(t *testing.T) {
	backlogEach(t, func(t *testing.T, b *backlog, at int) {
		if !b.SetPriority(b.due[at], -7) {
			t.Fatal("the job is not queued")
		}
		b.expectOrder(t, b.due[:at], b.due[at+1:], b.due[at:at+1])
	})
}

func TestBacklogLeftAloneRunsInOrder(t *testing.T) {
	backlogEach(t, func(t *testing.T, b *backlog, _ int) {
		b.expectOrder(t, b.due)
	})
}
