package config

import "testing"

func TestUnsetKeysKeepTheirDefaults(t *testing.T) {
	want := Default()
	want.Workers = 2
	if got, err := Parse("# small host\r\n\r\nWorkers = 2\r\n"); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadSettingsAreRejected(t *testing.T) {
	for _, text := range []string{"workers = 0", "workers = many", "threads = 2", "max_delay_ms = -1"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
