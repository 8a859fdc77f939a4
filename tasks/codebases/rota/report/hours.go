package report

import (
	"fmt"
	"io"
	"sort"
	"time"

	"rota/schedule"
)

// Load is how long one person is on call.
type Load struct {
	Person string
	Time   time.Duration
}

// Loads adds up time on call within a period: the busiest first, then by name.
func Loads(rotation *schedule.Rotation, from, to time.Time) []Load {
	totals := map[string]time.Duration{}
	for _, shift := range rotation.Shifts(from, to) {
		totals[shift.Person] += shift.Clip(from, to).Length()
	}
	var loads []Load
	for person, total := range totals {
		loads = append(loads, Load{person, total})
	}
	sort.Slice(loads, func(i, j int) bool {
		if loads[i].Time != loads[j].Time {
			return loads[i].Time > loads[j].Time
		}
		return loads[i].Person < loads[j].Person
	})
	return loads
}

// Hours writes one row for each of Loads.
func Hours(w io.Writer, rotation *schedule.Rotation, from, to time.Time) {
	for _, load := range Loads(rotation, from, to) {
		fmt.Fprintf(w, "%-12s %7.1f\n", load.Person, load.Time.Hours())
	}
}
