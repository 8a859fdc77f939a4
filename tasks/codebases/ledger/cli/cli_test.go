package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	data, err := os.ReadFile("../testdata/books.json")
	if err != nil {
		t.Fatal(err)
	}
	books := filepath.Join(t.TempDir(), "books.json")
	if err := os.WriteFile(books, data, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		command, want string
		status        int
	}{
		{"invoice INV-1", "due 2025-05-01 design 300.00 tax 60.00 total 360.00", 0},
		{"import ../testdata/statement.csv", "1 paid, 1 parked, 0 skipped, 0 held", 0},
		{"balances", "bank 185.00 design -300.00 receivable 200.00 suspense -25.00", 0},
		{"ageing 2025-12-01", "over 60 days late 200.00", 0},
		{"invoice INV-9", "unknown invoice", 1},
		{"audit", "usage", 2},
	} {
		var out strings.Builder
		status := Run(append([]string{books}, strings.Fields(step.command)...), &out, &out)
		got := strings.Join(strings.Fields(out.String()), " ")
		if status != step.status || !strings.Contains(got, step.want) {
			t.Errorf("%s: status %d, output %q", step.command, status, got)
		}
	}
}
