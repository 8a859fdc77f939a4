package dispatch_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"courier/clock"
	"courier/config"
	"courier/dispatch"
	"courier/job"
)

// settingsFileService returns a service with one job queued.
func settingsFileService(t *testing.T, text string, c clock.Clock, handler job.Handler) *dispatch.Service {
	t.Helper()
	cfg, err := config.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	s := dispatch.New(cfg, c, map[string]job.Handler{"sync": handler})
	if _, err := s.Submit(dispatch.Request{Kind: "sync"}); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSettingsFileRetryWaits(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"defaults", "", "[0s 1s 2s 4s 8s]"},
		{"retry_delay", "retry_delay_ms = 350", "[0s 350ms 700ms 1.4s 2.8s]"},
		{"max_delay", "max_delay_ms = 2500", "[0s 1s 2s 2.5s 2.5s]"},
		{"both", "retry_delay_ms = 1\nmax_delay_ms = 5", "[0s 1ms 2ms 4ms 5ms]"},
		{"hours", "retry_delay_ms = 3600000\nmax_delay_ms = 7200000\nmax_attempts = 4", "[0s 1h0m0s 2h0m0s 2h0m0s]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			fake := clock.NewFake()
			last := fake.Now()
			var waits []time.Duration
			s := settingsFileService(t, c.text, fake, func(context.Context, job.Job) error {
				waits = append(waits, fake.Now().Sub(last))
				last = fake.Now()
				return errors.New("busy")
			})
			if err := s.Run(context.Background()); err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(waits); got != c.want {
				t.Errorf("waited %s, want %s", got, c.want)
			}
		})
	}
}

func TestSettingsFileExpiry(t *testing.T) {
	for _, c := range []struct {
		name, text string
		overdue    time.Duration
		runs       bool
	}{
		{"within_the_limit", "expire_after_ms = 4000", 3999 * time.Millisecond, true},
		{"past_the_limit", "expire_after_ms = 4000", 4001 * time.Millisecond, false},
		{"never", "expire_after_ms = 0", 24 * time.Hour, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			fake := clock.NewFake()
			ran := false
			s := settingsFileService(t, c.text, fake, func(context.Context, job.Job) error {
				ran = true
				return nil
			})
			fake.Advance(c.overdue)
			s.Drain(context.Background())
			if ran != c.runs {
				t.Errorf("ran: %t, want %t", ran, c.runs)
			}
		})
	}
}
