package acceptance

import (
	"fmt"
	"testing"

	"ledger/billing"
	"ledger/date"
	"ledger/invoice"
	"ledger/report"
)

func booksOwed360(t *testing.T, issued date.Date, terms int) *billing.Books {
	t.Helper()
	books := billing.New()
	err := books.Issue(invoice.Invoice{
		Number: "A", Customer: "Mill", Date: issued, Terms: terms,
		Lines: []invoice.Line{{Account: "design", Quantity: 1, Price: 36000}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return books
}

func TestReportedInvoiceIsCurrent(t *testing.T) {
	got := report.Age(booksOwed360(t, date.Of(2025, 4, 1), 30), date.Of(2025, 4, 15))
	if got != (report.Ageing{Current: 36000}) {
		t.Errorf("got %+v", got)
	}
}

func TestLatenessCountsFromTheDueDate(t *testing.T) {
	issued := date.Of(2024, 2, 10)
	for _, terms := range []int{0, 7, 30, 90} {
		t.Run(fmt.Sprintf("terms_%d", terms), func(t *testing.T) {
			books := booksOwed360(t, issued, terms)
			for late, want := range map[int]report.Ageing{
				0:  {Current: 36000},
				1:  {UpTo30: 36000},
				30: {UpTo30: 36000},
				31: {UpTo60: 36000},
				60: {UpTo60: 36000},
				61: {Over60: 36000},
			} {
				if got := report.Age(books, issued+date.Date(terms+late)); got != want {
					t.Errorf("%d days late: got %+v, want %+v", late, got, want)
				}
			}
		})
	}
}

func TestPartPaidInvoiceKeepsItsDueDate(t *testing.T) {
	issued := date.Of(2024, 11, 20)
	books := booksOwed360(t, issued, 45)
	if err := books.Pay(billing.Payment{Ref: "T1", Date: issued + 3, Amount: 6000, Invoice: "A"}); err != nil {
		t.Fatal(err)
	}
	if got := report.Age(books, issued+40); got != (report.Ageing{Current: 30000}) {
		t.Errorf("got %+v", got)
	}
}
