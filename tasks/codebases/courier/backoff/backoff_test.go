package backoff

import (
	"testing"
	"time"
)

func TestDelayDoublesUpToTheMaximum(t *testing.T) {
	policy := Policy{Base: time.Second, Max: 5 * time.Second}
	for i, seconds := range []time.Duration{1, 2, 4, 5, 5} {
		if got := policy.Delay(i + 1); got != seconds*time.Second {
			t.Errorf("after %d failures: got %v", i+1, got)
		}
	}
}
