package stats

import (
	"testing"
	"time"
)

func TestPercentilesUseTheNearestRank(t *testing.T) {
	r := NewRecorder()
	for _, seconds := range []time.Duration{9, 1, 4, 2} {
		r.Ran("mail", Succeeded, seconds*time.Second, nil)
	}
	got := r.Snapshot()["mail"]
	if got.Counts[Succeeded] != 4 || got.Median != 2*time.Second || got.P95 != 9*time.Second {
		t.Errorf("got %+v", got)
	}
}
