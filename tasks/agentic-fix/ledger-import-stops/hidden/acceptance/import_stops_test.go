package acceptance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ledger/cli"
)

const issued = `{"issue": {"number": "INV-1", "customer": "Mill", "date": "2025-04-01", "terms": 30,
	"lines": [{"account": "design", "quantity": 1, "price": "360.00"}]}}`

func tempFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func booksOf(t *testing.T, events ...string) string {
	return tempFile(t, "["+strings.Join(events, ",")+"]")
}

func statementOf(t *testing.T, rows ...string) string {
	return tempFile(t, "ref,date,amount,invoice\n"+strings.Join(rows, "\n"))
}

func expect(t *testing.T, wantStatus int, wantText string, args ...string) {
	t.Helper()
	var out strings.Builder
	status := cli.Run(args, &out, &out)
	got := strings.Join(strings.Fields(out.String()), " ")
	if status != wantStatus || !strings.Contains(got, wantText) {
		t.Fatalf("%s: status %d, output %q; want %d, %q", args[1], status, got, wantStatus, wantText)
	}
}

func TestReportedStatementImportsTwice(t *testing.T) {
	books, rows := booksOf(t, issued), statementOf(t, "TX-100,2025-04-10,160.00,INV-1", "TX-101,2025-04-11,25.00,")
	expect(t, 0, "1 paid, 1 parked, 0 skipped, 0 held", books, "import", rows)
	expect(t, 0, "0 paid, 0 parked, 2 skipped, 0 held", books, "import", rows)
}

func TestOverlappingStatementBooksOnlyNewRows(t *testing.T) {
	books := booksOf(t, issued)
	first, second := "B1,2025-04-02,10.00,INV-1", "B2,2025-04-03,20.00,INV-1"
	expect(t, 0, "1 paid", books, "import", statementOf(t, first))
	expect(t, 0, "1 paid, 0 parked, 2 skipped, 0 held", books, "import", statementOf(t, first, second, second))
	expect(t, 0, "bank 30.00 design -360.00 receivable 330.00", books, "balances")
}

func TestRowsInAClosedPeriodAreHeld(t *testing.T) {
	books := booksOf(t, issued, `{"park": {"ref": "B0", "date": "2025-04-02", "amount": "1.00"}}`, `{"close": "2025-04-30"}`)
	rows := statementOf(t, "B0,2025-04-02,1.00,", "B1,2025-04-29,5.00,INV-1", "B2,2025-04-30,6.00,", "B3,2025-05-01,7.00,INV-1")
	expect(t, 0, "1 paid, 0 parked, 1 skipped, 2 held", books, "import", rows)
	expect(t, 0, "bank 8.00", books, "balances")
}

func TestOtherProblemsStillStopTheImport(t *testing.T) {
	expect(t, 1, "", booksOf(t, issued), "import", statementOf(t, "B1,2025-04-02,0.00,INV-1"))
}

func TestRefusedEntriesExitWithStatus3(t *testing.T) {
	expect(t, 3, "INV-1", booksOf(t, issued, issued), "balances")
	expect(t, 3, "INV-1", booksOf(t, `{"close": "2025-04-30"}`, issued), "balances")
}
