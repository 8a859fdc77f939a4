package schedule

import (
	"slices"
	"time"

	"rota/civil"
	"rota/recur"
)

// Rotation passes the duty from one person to the next at each handover.
type Rotation struct {
	Name     string
	Zone     *time.Location
	People   []string
	Start    civil.Date
	Repeat   recur.Rule
	Handover civil.Clock
	Covers   []Shift
}

// Shifts lists, in order and at full length, the shifts that overlap a period.
func (r *Rotation) Shifts(from, to time.Time) []Shift {
	shifts := r.turnsUntil(to)
	for _, cover := range r.Covers {
		shifts = applyCover(shifts, cover)
	}
	return slices.DeleteFunc(shifts, func(s Shift) bool { return !s.Overlaps(from, to) })
}

// OnCall finds the shift in progress at t. There is none before the first handover.
func (r *Rotation) OnCall(t time.Time) (Shift, bool) {
	shifts := r.Shifts(t, t.Add(time.Nanosecond))
	if len(shifts) == 0 {
		return Shift{}, false
	}
	return shifts[0], true
}

// turnsUntil lists the regular shifts that begin before a limit.
func (r *Rotation) turnsUntil(limit time.Time) []Shift {
	var shifts []Shift
	day := r.Repeat.First(r.Start)
	for turn := 0; ; turn++ {
		start := civil.At(day, r.Handover, r.Zone)
		if !start.Before(limit) {
			return shifts
		}
		next := r.Repeat.Next(r.Start, day)
		shifts = append(shifts, Shift{
			Person: r.People[turn%len(r.People)],
			Start:  start,
			End:    civil.At(next, r.Handover, r.Zone),
		})
		day = next
	}
}
