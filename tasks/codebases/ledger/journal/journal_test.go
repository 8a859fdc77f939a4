package journal

import (
	"strings"
	"testing"

	"ledger/date"
)

func TestPostRefusesBadEntries(t *testing.T) {
	march31 := date.Of(2025, 3, 31)
	sale := []Posting{{"bank", 500}, {"sales", -500}}
	var j Journal
	j.Close(march31)
	if err := j.Post(Entry{"a", march31 + 1, sale}); err != nil {
		t.Fatal(err)
	}
	for want, entry := range map[string]Entry{
		"already booked":            {"a", march31 + 2, sale},
		"period is closed":          {"b", march31, sale},
		"debits and credits differ": {"c", march31 + 2, sale[:1]},
	} {
		if err := j.Post(entry); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got := j.Balances()["bank"]; got != 500 {
		t.Errorf("bank = %v, want 5.00", got)
	}
}
