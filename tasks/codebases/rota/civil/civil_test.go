package civil

import (
	"math/rand"
	"testing"
	"time"
)

func TestParseClock(t *testing.T) {
	for text, want := range map[string]Clock{"17:30": {17, 30}, "9am": {9, 0}, "5:30PM": {17, 30}} {
		if got, err := ParseClock(text); err != nil || got != want {
			t.Errorf("ParseClock(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "9", "24:00", "9:60", "13pm", "0am"} {
		if _, err := ParseClock(text); err == nil {
			t.Errorf("ParseClock(%q) succeeded", text)
		}
	}
}

func TestParseReadsWhatStringWrites(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for i := 0; i < 500; i++ {
		date := Date{2020, 1, 1}.AddDays(random.Intn(4000))
		clock := Clock{random.Intn(24), random.Intn(60)}
		text := date.String() + "T" + clock.String()
		if got, err := ParseInstant(text, time.UTC); err != nil || got.Format("2006-01-02T15:04") != text {
			t.Fatalf("ParseInstant(%q) = %v, %v", text, got, err)
		}
	}
}

func TestAtFollowsSummerAndWinterTime(t *testing.T) {
	berlin, err := Zone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for date, want := range map[Date]int{{2025, 1, 15}: 8, {2025, 7, 15}: 7} {
		if got := At(date, Clock{9, 0}, berlin).UTC().Hour(); got != want {
			t.Errorf("%v: hour in UTC is %d, want %d", date, got, want)
		}
	}
}
