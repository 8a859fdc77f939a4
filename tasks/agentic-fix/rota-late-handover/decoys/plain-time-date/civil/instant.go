package civil

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Zones must load on hosts without a zone database.
)

// Zone loads an IANA time zone.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("%q is not a time zone like Europe/Berlin", name)
	}
	return zone, nil
}

// At returns the instant when clocks in the zone show c on day d. A skipped time
// moves forward by the size of the jump, and a repeated time means the first.
func At(d Date, c Clock, zone *time.Location) time.Time {
	return time.Date(d.Year, d.Month, d.Day, c.Hour, c.Minute, 0, 0, zone)
}

// ParseInstant reads a local date and time such as "2025-01-31T17:30".
func ParseInstant(text string, zone *time.Location) (time.Time, error) {
	dateText, clockText, ok := strings.Cut(text, "T")
	if !ok {
		return time.Time{}, fmt.Errorf("%q is not a date and time like 2025-01-31T17:30", text)
	}
	date, err := ParseDate(dateText)
	if err != nil {
		return time.Time{}, err
	}
	clock, err := ParseClock(clockText)
	if err != nil {
		return time.Time{}, err
	}
	return At(date, clock, zone), nil
}
