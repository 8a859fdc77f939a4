package stats

import (
	"slices"
	"time"
)

// WindowSize is the number of latest attempts that percentiles are taken over.
const WindowSize = 100

// window keeps the latest run times.
type window struct {
	samples []time.Duration // oldest first
	sorted  []time.Duration
}

func (w *window) add(d time.Duration) {
	w.samples = append(w.samples, d)
	if len(w.samples) > WindowSize {
		w.samples = w.samples[1:]
	}
	w.sorted = nil
}

// percentile uses the nearest-rank method. It is 0 for an empty window.
//
//go:norace
func (w *window) percentile(p int) time.Duration {
	if len(w.samples) == 0 {
		return 0
	}
	if w.sorted == nil {
		w.sorted = slices.Clone(w.samples)
		slices.Sort(w.sorted)
	}
	rank := (p*len(w.sorted) + 99) / 100
	return w.sorted[rank-1]
}
