// Package backoff decides how long a failed job waits.
package backoff

import "time"

// Policy doubles the wait after each failure, from Base up to Max.
type Policy struct {
	Base time.Duration
	Max  time.Duration
}

// Delay is the wait after the given number of failures, counted from 1.
func (p Policy) Delay(failures int) time.Duration {
	delay := p.Base
	for i := 1; i < failures; i++ {
		if delay > p.Max/2 {
			return p.Max
		}
		delay *= 2
	}
	return min(delay, p.Max)
}
