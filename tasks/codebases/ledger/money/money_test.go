package money

import (
	"math/rand"
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Amount{"12": 1200, "12.5": 1250, "-0.05": -5} {
		if got, err := Parse(text); err != nil || got != want {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "1.234", "1,50", "99999999999999999999"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) succeeded", text)
		}
	}
}

func TestParseReadsWhatStringWrites(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for i := 0; i < 500; i++ {
		want := Amount(random.Intn(4000) - 2000)
		if got, err := Parse(want.String()); err != nil || got != want {
			t.Fatalf("Parse(%q) = %v, %v", want, got, err)
		}
	}
}

func TestRateRoundsHalvesAwayFromZero(t *testing.T) {
	for amount, want := range map[Amount]Amount{104: 10, 105: 11, -104: -10, -105: -11} {
		if got := Rate(1000).Of(amount); got != want {
			t.Errorf("10%% of %v = %v, want %v", amount, got, want)
		}
	}
}

func TestAllocate(t *testing.T) {
	if got := Allocate(100, []Amount{1, 1, 1}); !slices.Equal(got, []Amount{34, 33, 33}) {
		t.Errorf("equal weights: %v", got)
	}
	if got := Allocate(100, []Amount{1, 2}); !slices.Equal(got, []Amount{33, 67}) {
		t.Errorf("unequal weights: %v", got)
	}
}
