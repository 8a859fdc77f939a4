package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"rota/cli"
	"rota/config"
	"rota/schedule"
)

// run executes a command on a rota file and returns the output as one line.
func run(t *testing.T, file, command string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.rota")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := cli.Run(append([]string{path}, strings.Fields(command)...), &out); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func expect(t *testing.T, file, command, want string) {
	t.Helper()
	if got := run(t, file, command); got != want {
		t.Errorf("%s: got %q, want %q", command, got, want)
	}
}

func rotaFile(zone, start, repeat, handover string) string {
	return fmt.Sprintf("rotation r\nzone %s\npeople ana ben cleo\nstart %s\nrepeat %s\nhandover %s\n", zone, start, repeat, handover)
}

func rotationOf(t *testing.T, file string) *schedule.Rotation {
	t.Helper()
	rotations, err := config.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	return rotations["r"]
}

func TestReportedHandoverIsAtNine(t *testing.T) {
	file := rotaFile("Europe/Berlin", "2025-01-05", "every week on sun", "09:00")
	expect(t, file, "who r 2025-03-30T12:00", "ana since Sun 2025-03-30 09:00")
}

func TestHandoverOnTheDayOfAChange(t *testing.T) {
	for _, c := range []struct{ name, zone, handover, want string }{
		{"berlin_autumn", "Europe/Berlin", "18:00", "2024-10-27T18:00:00+01:00"},
		{"berlin_skipped", "Europe/Berlin", "02:30", "2024-03-31T03:30:00+02:00"},
		{"berlin_repeated", "Europe/Berlin", "02:30", "2024-10-27T02:30:00+02:00"},
		{"new_york_before", "America/New_York", "01:00", "2024-03-10T01:00:00-05:00"},
		{"new_york_after", "America/New_York", "03:00", "2024-03-10T03:00:00-04:00"},
		{"new_york_skipped", "America/New_York", "02:15", "2024-03-10T03:15:00-04:00"},
		{"new_york_repeated", "America/New_York", "01:30", "2024-11-03T01:30:00-04:00"},
		{"sydney_spring", "Australia/Sydney", "08:00", "2024-10-06T08:00:00+11:00"},
		{"sydney_skipped", "Australia/Sydney", "02:00", "2024-10-06T03:00:00+11:00"},
		{"sydney_repeated", "Australia/Sydney", "02:45", "2024-04-07T02:45:00+11:00"},
		{"half_hour_jump", "Australia/Lord_Howe", "02:10", "2024-10-06T02:40:00+11:00"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want, err := time.Parse(time.RFC3339, c.want)
			if err != nil {
				t.Fatal(err)
			}
			rotation := rotationOf(t, rotaFile(c.zone, "2024-01-01", "every day", c.handover))
			if shift, ok := rotation.OnCall(want); !ok || !shift.Start.Equal(want) {
				t.Errorf("the shift at %s began at %s", c.want, shift.Start.Format(time.RFC3339))
			}
		})
	}
}

func TestShiftsMeetAllYear(t *testing.T) {
	from, to := time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC), time.Date(2024, 12, 1, 0, 0, 0, 0, time.UTC)
	for _, zone := range []string{"Europe/Berlin", "America/New_York", "Australia/Sydney"} {
		for _, repeat := range []string{"every day", "every 3 days", "every week on sun wed"} {
			for _, handover := range []string{"00:00", "01:30", "02:30", "17:00"} {
				shifts := rotationOf(t, rotaFile(zone, "2024-01-01", repeat, handover)).Shifts(from, to)
				if len(shifts) < 80 {
					t.Fatalf("%s, %s at %s: only %d shifts", zone, repeat, handover, len(shifts))
				}
				for i, shift := range shifts[1:] {
					if !shifts[i].End.Equal(shift.Start) {
						t.Fatalf("%s, %s at %s: %v is followed by %v", zone, repeat, handover, shifts[i], shift)
					}
				}
			}
		}
	}
}

func TestHoursCountRealTime(t *testing.T) {
	expect(t, rotaFile("America/New_York", "2024-03-08", "every day", "09:00"), "hours r 2024-03-08 2024-03-10", "ana 24.0 ben 23.0 cleo 15.0")
	expect(t, rotaFile("Australia/Sydney", "2024-04-05", "every day", "09:00"), "hours r 2024-04-05 2024-04-07", "ben 25.0 ana 24.0 cleo 15.0")
}

func TestCoversFollowTheLocalClock(t *testing.T) {
	file := rotaFile("Europe/Berlin", "2024-10-21", "every week", "09:00") + "cover dev 2024-10-27T01:00 2024-10-27T06:00\n"
	expect(t, file, "hours r 2024-10-27 2024-10-27", "ana 19.0 dev 6.0")
	expect(t, file, "who r 2024-10-27T06:00", "ana since Sun 2024-10-27 06:00")
}
