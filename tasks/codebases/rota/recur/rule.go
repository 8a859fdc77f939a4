// Package recur finds the dates of recurring events.
package recur

import (
	"slices"
	"time"

	"rota/civil"
)

// Rule repeats every Interval days or, if Weekly, every Interval weeks.
// Weeks begin on Monday. A weekly rule without Days keeps the start's weekday.
type Rule struct {
	Interval int
	Weekly   bool
	Days     []time.Weekday
}

// Next returns the first date after the given one in a series that begins at start.
func (r Rule) Next(start, after civil.Date) civil.Date {
	day := after.AddDays(1)
	for !r.includes(start, day) {
		day = day.AddDays(1)
	}
	return day
}

// First returns the earliest date in a series that begins at start.
func (r Rule) First(start civil.Date) civil.Date {
	return r.Next(start, start.AddDays(-1))
}

func (r Rule) includes(start, day civil.Date) bool {
	elapsed := day.DaysSince(start)
	if elapsed < 0 {
		return false
	}
	if !r.Weekly {
		return elapsed%r.Interval == 0
	}
	if weeks := day.Monday().DaysSince(start.Monday()) / 7; weeks%r.Interval != 0 {
		return false
	}
	if len(r.Days) == 0 {
		return day.Weekday() == start.Weekday()
	}
	return slices.Contains(r.Days, day.Weekday())
}
