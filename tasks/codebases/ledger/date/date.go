// Package date represents calendar days, without a time or a zone.
package date

import (
	"fmt"
	"time"
)

// Date counts days since 1970-01-01, so dates compare and subtract as numbers.
type Date int

const secondsPerDay = 24 * 60 * 60

// Of returns the given calendar day.
func Of(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Parse reads a date such as "2025-03-31".
func Parse(text string) (Date, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a date like 2025-03-31", text)
	}
	return Of(t.Date()), nil
}

// String formats the date as Parse reads it.
func (d Date) String() string {
	return time.Unix(int64(d)*secondsPerDay, 0).UTC().Format(time.DateOnly)
}

// MarshalText writes the date as Parse reads it.
func (d Date) MarshalText() ([]byte, error) {
	return []byte(d.String()), nil
}

// UnmarshalText is the inverse of MarshalText.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}
