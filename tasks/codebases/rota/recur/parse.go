package recur

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var rulePattern = regexp.MustCompile(`^every (?:([1-9]\d{0,2}) )?(?:days?|(week)s?(?: on (.+))?)$`)

// Parse reads a rule such as "every 3 days" or "every week on mon thu".
func Parse(text string) (Rule, error) {
	match := rulePattern.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return Rule{}, fmt.Errorf(`%q is not a rule like "every 3 days" or "every week on mon"`, text)
	}
	rule := Rule{Interval: 1, Weekly: match[2] != ""}
	if match[1] != "" {
		rule.Interval, _ = strconv.Atoi(match[1])
	}
	for _, name := range strings.Fields(match[3]) {
		day, err := parseWeekday(name)
		if err != nil {
			return Rule{}, err
		}
		rule.Days = append(rule.Days, day)
	}
	return rule, nil
}

func parseWeekday(name string) (time.Weekday, error) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if full := strings.ToLower(day.String()); name == full || name == full[:3] {
			return day, nil
		}
	}
	return 0, fmt.Errorf("%q is not a weekday like mon or monday", name)
}
