package recur

import (
	"testing"

	"rota/civil"
)

func TestRulesGiveTheirDates(t *testing.T) {
	wednesday := civil.Date{Year: 2025, Month: 1, Day: 1}
	for text, want := range map[string][3]int{
		"every day":                {1, 2, 3},
		"every 3 days":             {1, 4, 7},
		"every week":               {1, 8, 15},
		"every 2 weeks on mon thu": {2, 13, 16},
	} {
		rule, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		first := rule.First(wednesday)
		second := rule.Next(wednesday, first)
		if got := [3]int{first.Day, second.Day, rule.Next(wednesday, second).Day}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestParseRefusesBadRules(t *testing.T) {
	for _, text := range []string{"daily", "every 0 days", "every day on mon", "every week on moon"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) succeeded", text)
		}
	}
}
