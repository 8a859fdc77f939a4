// Package schedule works out who is on call, and when.
package schedule

import "time"

// Shift is one person's time on call, from Start up to but not including End.
type Shift struct {
	Person     string
	Start, End time.Time
}

// Length is the time that really passes during the shift.
func (s Shift) Length() time.Duration {
	return s.End.Sub(s.Start)
}

// Overlaps reports whether any of the shift lies between from and to.
func (s Shift) Overlaps(from, to time.Time) bool {
	return s.Start.Before(to) && s.End.After(from)
}

// Clip cuts an overlapping shift down to the part between from and to.
func (s Shift) Clip(from, to time.Time) Shift {
	if s.Start.Before(from) {
		s.Start = from
	}
	if s.End.After(to) {
		s.End = to
	}
	return s
}
