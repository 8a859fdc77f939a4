package civil

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Clock is a time of day. The zero value is midnight.
type Clock struct {
	Hour, Minute int
}

var clockPattern = regexp.MustCompile(`^(\d{1,2})(?::([0-5]\d))?(am|pm)?$`)

// ParseClock reads a time of day such as "17:30", "5:30pm" or "5PM".
func ParseClock(text string) (Clock, error) {
	invalid := fmt.Errorf("%q is not a time like 17:30 or 5:30pm", text)
	match := clockPattern.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return Clock{}, invalid
	}
	hour, _ := strconv.Atoi(match[1])
	minute, _ := strconv.Atoi("0" + match[2])
	suffix := match[3]

	if suffix == "" {
		if hour > 23 || match[2] == "" {
			return Clock{}, invalid
		}
		return Clock{hour, minute}, nil
	}
	if hour < 1 || hour > 12 {
		return Clock{}, invalid
	}
	hour %= 12
	if suffix == "pm" {
		hour += 12
	}
	return Clock{hour, minute}, nil
}

// String formats the time on the 24-hour clock.
func (c Clock) String() string {
	return fmt.Sprintf("%02d:%02d", c.Hour, c.Minute)
}
