package cli

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for command, want := range map[string]string{
		"who primary 2025-01-05T08:59":         "nobody",
		"who primary 2025-01-12T09:00":         "ben since Sun 2025-01-12 09:00",
		"who primary 2025-02-04T11pm":          "dev since Tue 2025-02-04 18:00",
		"agenda primary 2025-01-20 2025-01-21": "Sun 2025-01-19 09:00 to Sun 2025-01-26 09:00 cleo",
		"hours primary 2025-02-02 2025-02-08":  "ben 145.0 dev 14.0 ana 9.0",
	} {
		var out strings.Builder
		err := Run(append([]string{"../testdata/ops.rota"}, strings.Fields(command)...), &out)
		if got := strings.Join(strings.Fields(out.String()), " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
}
