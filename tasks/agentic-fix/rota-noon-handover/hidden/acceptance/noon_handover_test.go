package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rota/cli"
	"rota/config"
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

const weekly = "rotation r\npeople ana ben\nstart 2025-01-06\nrepeat every week on mon\n"

func TestReportedHandoverIsAtNoon(t *testing.T) {
	expect(t, weekly+"handover 12pm", "who r 2025-01-15T09:00", "ben since Mon 2025-01-13 12:00")
}

func TestHandoverAtEveryHour(t *testing.T) {
	for half, suffix := range []string{"am", "pm"} {
		t.Run(suffix, func(t *testing.T) {
			for i, hour := range []int{12, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11} {
				want := fmt.Sprintf("ana since Mon 2025-01-06 %02d:", 12*half+i)
				expect(t, weekly+fmt.Sprintf("handover %d%s", hour, suffix), "who r 2025-01-09T09:00", want+"00")
				expect(t, weekly+fmt.Sprintf("handover %d:45%s", hour, strings.ToUpper(suffix)), "who r 2025-01-09T09:00", want+"45")
			}
		})
	}
}

func TestCoverFromMidnightToNoon(t *testing.T) {
	expect(t, weekly+"cover dev 2025-01-08T12am 2025-01-08T12:30pm", "hours r 2025-01-08 2025-01-08", "dev 12.5 ana 11.5")
}

func TestTwentyFourHourTimesAreUnchanged(t *testing.T) {
	for _, clock := range []string{"00:15", "12:15", "23:15"} {
		expect(t, weekly+"handover "+clock, "who r 2025-01-09T09:00", "ana since Mon 2025-01-06 "+clock)
	}
}

func TestImpossibleTimesAreStillRefused(t *testing.T) {
	for _, clock := range []string{"0pm", "13am", "24:00"} {
		if _, err := config.Parse(weekly + "handover " + clock); err == nil {
			t.Errorf("handover %s was accepted", clock)
		}
	}
}
