package dispatch

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"courier/clock"
	"courier/config"
	"courier/job"
)

// fixture is a service with one worker, whose handler notes each payload.
type fixture struct {
	*Service
	time *clock.Fake
	ran  []string
}

func newFixture(result error) *fixture {
	f := &fixture{time: clock.NewFake()}
	cfg := config.Default()
	cfg.Workers = 1
	f.Service = New(cfg, f.time, map[string]job.Handler{"mail": func(_ context.Context, j job.Job) error {
		f.ran = append(f.ran, j.Payload)
		return result
	}})
	return f
}

func (f *fixture) expectRun(t *testing.T, want string) {
	t.Helper()
	err := f.Run(context.Background())
	if got := strings.Join(f.ran, " "); err != nil || got != want {
		t.Errorf("ran %q (%v), want %q", got, err, want)
	}
}

func TestDueJobsRunByPriorityThenSubmission(t *testing.T) {
	f := newFixture(nil)
	f.Submit(Request{Kind: "mail", Payload: "later", Priority: 9, Delay: time.Hour})
	f.Submit(Request{Kind: "mail", Payload: "a"})
	f.Submit(Request{Kind: "mail", Payload: "b"})
	f.Submit(Request{Kind: "mail", Payload: "urgent", Priority: 1})
	f.expectRun(t, "urgent a b later")
}

func TestQueuedJobsCanBeCancelledAndRaised(t *testing.T) {
	f := newFixture(nil)
	a, _ := f.Submit(Request{Kind: "mail", Payload: "a"})
	f.Submit(Request{Kind: "mail", Payload: "b"})
	c, _ := f.Submit(Request{Kind: "mail", Payload: "c"})
	if !f.Cancel(a) || f.Cancel(a) || !f.SetPriority(c, 5) {
		t.Error("want true exactly for the jobs that are queued")
	}
	f.expectRun(t, "c b")
}

func TestFailuresAreRetriedWithBackoff(t *testing.T) {
	f := newFixture(errors.New("busy"))
	start := f.time.Now()
	f.Submit(Request{Kind: "mail", Payload: "a"})
	f.expectRun(t, "a a a a a")
	if got := f.time.Now().Sub(start); got != 15*time.Second {
		t.Errorf("took %v, want 15s", got)
	}
}

func TestPermanentFailureIsReportedWithoutRetry(t *testing.T) {
	f := newFixture(job.Permanent(errors.New("no such user")))
	f.Submit(Request{Kind: "mail", Payload: "a"})
	f.expectRun(t, "a")
	want := "queue: 0 due, 0 waiting\n" +
		"mail: 0 succeeded, 0 retried, 1 failed, 0 cancelled, 0 expired; median 0s, p95 0s\n" +
		"  1 x \"no such user\"\n"
	if got := f.Report(); got != want {
		t.Errorf("got:\n%s", got)
	}
}
