package dispatch_test

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"courier/clock"
	"courier/config"
	"courier/dispatch"
	"courier/job"
	"courier/stats"
)

// pollingService has "bounce" jobs, which fail with their payload, and "work"
// jobs, which take as long as their payload says.
func pollingService() *dispatch.Service {
	fake := clock.NewFake()
	return dispatch.New(config.Default(), fake, map[string]job.Handler{
		"bounce": func(_ context.Context, j job.Job) error { return job.Permanent(errors.New(j.Payload)) },
		"work": func(_ context.Context, j job.Job) error {
			took, err := time.ParseDuration(j.Payload)
			fake.Advance(took)
			return err
		},
	})
}

func pollingRun(t *testing.T, s *dispatch.Service, kind, payload string) {
	t.Helper()
	if _, err := s.Submit(dispatch.Request{Kind: kind, Payload: payload}); err != nil {
		t.Fatal(err)
	}
	if !s.Step(context.Background()) {
		t.Fatal("the job did not run")
	}
}

func TestPollingSnapshotIgnoresLaterJobs(t *testing.T) {
	s := pollingService()
	pollingRun(t, s, "bounce", "full")
	earlier := s.Stats()
	pollingRun(t, s, "bounce", "full")
	pollingRun(t, s, "bounce", "gone")
	if got := earlier["bounce"].Errors; !maps.Equal(got, map[string]int{"full": 1}) {
		t.Errorf("the earlier snapshot holds %v", got)
	}
	if got := s.Stats()["bounce"].Errors; !maps.Equal(got, map[string]int{"full": 2, "gone": 1}) {
		t.Errorf("a new snapshot holds %v", got)
	}
}

func TestPollingSnapshotBelongsToTheCaller(t *testing.T) {
	s := pollingService()
	pollingRun(t, s, "bounce", "full")
	clear(s.Stats()["bounce"].Errors)
	if got := s.Report(); !strings.Contains(got, `1 x "full"`) {
		t.Errorf("the report lost the error:\n%s", got)
	}
}

// Nothing orders the readers of one round, so the race detector sees a write
// by any of them even if they run one after another on a single core.
func TestPollingFromSeveralGoroutines(t *testing.T) {
	s := pollingService()
	for n := 1; n <= 40; n++ {
		pollingRun(t, s, "work", (time.Duration(41-n) * time.Second).String())
		want := time.Duration(40-n/2) * time.Second
		medians := make([]time.Duration, 3)
		var readers sync.WaitGroup
		readers.Add(len(medians))
		for i := range medians {
			go func() {
				defer readers.Done()
				medians[i] = s.Stats()["work"].Median
			}()
		}
		readers.Wait()
		for _, got := range medians {
			if got != want {
				t.Fatalf("after %d jobs: median %v, want %v", n, got, want)
			}
		}
	}
}

func TestPollingWhileWorkersRun(t *testing.T) {
	const jobs = 200
	s := pollingService()
	for range jobs {
		s.Submit(dispatch.Request{Kind: "work", Payload: "1s"})
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.Drain(context.Background())
	}()
	for range 50 {
		s.Report()
		runtime.Gosched()
	}
	<-done
	if got := s.Stats()["work"].Counts[stats.Succeeded]; got != jobs {
		t.Errorf("%d jobs succeeded, want %d", got, jobs)
	}
}

func TestPollingKeepsPercentilesOnTheLatestAttempts(t *testing.T) {
	s := pollingService()
	for _, took := range []time.Duration{9 * time.Second, 2 * time.Second} {
		for range stats.WindowSize {
			pollingRun(t, s, "work", took.String())
			s.Stats()
		}
		if got := s.Stats()["work"]; got.Median != took || got.P95 != took {
			t.Errorf("median %v and p95 %v, want %v", got.Median, got.P95, took)
		}
	}
}
