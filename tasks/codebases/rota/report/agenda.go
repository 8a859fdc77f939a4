// Package report presents schedules to people.
package report

import (
	"fmt"
	"io"
	"time"

	"rota/schedule"
)

const layout = "Mon 2006-01-02 15:04"

// Who writes who is on call at t, and since when.
func Who(w io.Writer, rotation *schedule.Rotation, t time.Time) {
	shift, ok := rotation.OnCall(t)
	if !ok {
		fmt.Fprintln(w, "nobody")
		return
	}
	fmt.Fprintf(w, "%s since %s\n", shift.Person, shift.Start.In(rotation.Zone).Format(layout))
}

// Agenda writes one row for each shift that overlaps a period.
func Agenda(w io.Writer, rotation *schedule.Rotation, from, to time.Time) {
	for _, shift := range rotation.Shifts(from, to) {
		start, end := shift.Start.In(rotation.Zone), shift.End.In(rotation.Zone)
		fmt.Fprintf(w, "%s to %s  %s\n", start.Format(layout), end.Format(layout), shift.Person)
	}
}
