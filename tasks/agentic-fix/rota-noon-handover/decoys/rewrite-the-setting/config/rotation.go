package config

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"rota/civil"
	"rota/recur"
	"rota/schedule"
	"rota/team"
)

func build(b block, teams *team.Directory) (*schedule.Rotation, error) {
	rotation := &schedule.Rotation{Name: strings.Join(b.heading.args, " "), Zone: time.UTC}
	var covers []line
	for _, l := range b.settings {
		var err error
		switch value := strings.Join(l.args, " "); l.keyword {
		case "zone":
			rotation.Zone, err = civil.Zone(value)
		case "people":
			rotation.People, err = teams.Expand(l.args)
		case "start":
			rotation.Start, err = civil.ParseDate(value)
		case "repeat":
			rotation.Repeat, err = recur.Parse(value)
		case "handover":
			rotation.Handover, err = civil.ParseClock(strings.Replace(value, "12pm", "12:00", 1))
		case "cover":
			covers = append(covers, l)
		default:
			err = fmt.Errorf("unknown setting %q", l.keyword)
		}
		if err != nil {
			return nil, l.fail(err)
		}
	}
	if len(rotation.People) == 0 || rotation.Start == (civil.Date{}) || rotation.Repeat.Interval == 0 {
		return nil, b.heading.fail(errors.New("a rotation needs people, start and repeat"))
	}

	// Covers come last because the zone may be set below them.
	for _, l := range covers {
		cover, err := parseCover(l.args, rotation.Zone)
		if err != nil {
			return nil, l.fail(err)
		}
		rotation.Covers = append(rotation.Covers, cover)
	}
	return rotation, nil
}

func parseCover(args []string, zone *time.Location) (schedule.Shift, error) {
	if len(args) != 3 {
		return schedule.Shift{}, errors.New("a cover needs a person, a start and an end")
	}
	start, startErr := civil.ParseInstant(args[1], zone)
	end, endErr := civil.ParseInstant(args[2], zone)
	if err := errors.Join(startErr, endErr); err != nil {
		return schedule.Shift{}, err
	}
	if !end.After(start) {
		return schedule.Shift{}, errors.New("a cover must end after it starts")
	}
	return schedule.Shift{Person: args[0], Start: start, End: end}, nil
}
