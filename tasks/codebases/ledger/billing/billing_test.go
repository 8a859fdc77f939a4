package billing

import (
	"maps"
	"testing"

	"ledger/date"
	"ledger/invoice"
	"ledger/money"
)

func booksWithOneInvoice(t *testing.T) *Books {
	t.Helper()
	books := New()
	err := books.Issue(invoice.Invoice{
		Number: "A", Customer: "Mill", Date: date.Of(2025, 1, 10), Terms: 14, Discount: 1000,
		Lines: []invoice.Line{
			{Account: "design", Quantity: 3, Price: 2500, Tax: 2000},
			{Account: "print", Quantity: 1, Price: 2500},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return books
}

func TestIssueBooksEveryLine(t *testing.T) {
	want := map[string]money.Amount{Receivable: 10350, TaxOwed: -1350, "design": -6750, "print": -2250}
	if got := booksWithOneInvoice(t).Journal.Balances(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPartPaymentLeavesTheRestOpen(t *testing.T) {
	books := booksWithOneInvoice(t)
	if err := books.Pay(Payment{Ref: "T1", Date: date.Of(2025, 1, 12), Amount: 350, Invoice: "A"}); err != nil {
		t.Fatal(err)
	}
	if items := books.OpenItems(); len(items) != 1 || items[0].Amount != 10000 {
		t.Errorf("open items: %v", items)
	}
}

func TestCancelClearsTheInvoice(t *testing.T) {
	books := booksWithOneInvoice(t)
	if err := books.Cancel("A", date.Of(2025, 1, 11)); err != nil {
		t.Fatal(err)
	}
	if balances, items := books.Journal.Balances(), books.OpenItems(); len(balances)+len(items) != 0 {
		t.Errorf("left over: %v, %v", balances, items)
	}
}
