// Package cli implements the rota command.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"rota/civil"
	"rota/config"
	"rota/report"
	"rota/schedule"
)

var errUsage = errors.New("usage: rota FILE who ROTATION TIME | agenda ROTATION FROM TO | hours ROTATION FROM TO")

// Run executes one command.
func Run(args []string, out io.Writer) error {
	if len(args) < 4 {
		return errUsage
	}
	rotation, err := load(args[0], args[2])
	if err != nil {
		return err
	}
	switch command, rest := args[1], args[3:]; {
	case command == "who" && len(rest) == 1:
		t, err := civil.ParseInstant(rest[0], rotation.Zone)
		if err != nil {
			return err
		}
		report.Who(out, rotation, t)
	case (command == "agenda" || command == "hours") && len(rest) == 2:
		from, to, err := period(rest[0], rest[1], rotation.Zone)
		if err != nil {
			return err
		}
		if command == "agenda" {
			report.Agenda(out, rotation, from, to)
		} else {
			report.Hours(out, rotation, from, to)
		}
	default:
		return errUsage
	}
	return nil
}

func load(path, name string) (*schedule.Rotation, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rotations, err := config.Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if rotations[name] == nil {
		return nil, fmt.Errorf("%s has no rotation %q", path, name)
	}
	return rotations[name], nil
}

// period runs from the start of the first day to the end of the last.
func period(firstText, lastText string, zone *time.Location) (from, to time.Time, err error) {
	first, firstErr := civil.ParseDate(firstText)
	last, lastErr := civil.ParseDate(lastText)
	if err := errors.Join(firstErr, lastErr); err != nil {
		return from, to, err
	}
	if last.DaysSince(first) < 0 {
		return from, to, fmt.Errorf("%s is before %s", last, first)
	}
	return civil.At(first, civil.Clock{}, zone), civil.At(last.AddDays(1), civil.Clock{}, zone), nil
}
