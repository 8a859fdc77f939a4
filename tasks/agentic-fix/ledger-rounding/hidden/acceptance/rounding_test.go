package acceptance

import (
	"fmt"
	"math/rand"
	"testing"

	"ledger/billing"
	"ledger/date"
	"ledger/invoice"
	"ledger/money"
)

// bill has one line for each price. A sign of -1 makes it a credit note.
func bill(sign int, discount money.Amount, tax money.Rate, prices ...money.Amount) invoice.Invoice {
	inv := invoice.Invoice{Number: "A", Customer: "Mill", Date: date.Of(2025, 3, 3), Discount: discount * money.Amount(sign)}
	for i, price := range prices {
		inv.Lines = append(inv.Lines, invoice.Line{Account: fmt.Sprint("sales", i), Quantity: sign, Price: price, Tax: tax})
	}
	return inv
}

func eachRandomBill(check func(inv, note invoice.Invoice)) {
	random := rand.New(rand.NewSource(7))
	for i := 0; i < 300; i++ {
		prices := make([]money.Amount, 1+random.Intn(6))
		for j := range prices {
			prices[j] = money.Amount(1000 + 125*random.Intn(12))
		}
		discount, tax := money.Amount(random.Intn(1000)), money.Rate(500*random.Intn(5))
		check(bill(1, discount, tax, prices...), bill(-1, discount, tax, prices...))
	}
}

func assertCancelsCleanly(t *testing.T, inv invoice.Invoice) {
	t.Helper()
	books := billing.New()
	if err := books.Issue(inv); err != nil {
		t.Fatal(err)
	}
	if err := books.Cancel(inv.Number, inv.Date+1); err != nil {
		t.Fatal(err)
	}
	if balances, items := books.Journal.Balances(), books.OpenItems(); len(balances)+len(items) != 0 {
		t.Fatalf("cancelling %v left %v and %v", inv, balances, items)
	}
}

func TestReportedInvoiceCancelsCleanly(t *testing.T) {
	assertCancelsCleanly(t, bill(1, 1000, 0, 4000, 4000, 4000))
}

func TestAnyInvoiceCancelsCleanly(t *testing.T) {
	eachRandomBill(func(inv, _ invoice.Invoice) { assertCancelsCleanly(t, inv) })
}

func TestCreditNoteMirrorsItsInvoice(t *testing.T) {
	eachRandomBill(func(inv, note invoice.Invoice) {
		charged, credited := inv.Totals(), note.Totals()
		mirrored := credited.Net == -charged.Net && credited.Tax == -charged.Tax && credited.Gross == -charged.Gross
		for i, line := range charged.Lines {
			mirrored = mirrored && credited.Lines[i].Net == -line.Net && credited.Lines[i].Tax == -line.Tax
		}
		if !mirrored {
			t.Fatalf("charged %v, credited %v", charged, credited)
		}
	})
}

func TestInvoiceFiguresAreUnchanged(t *testing.T) {
	for _, c := range []struct {
		inv  invoice.Invoice
		want string
	}{
		{bill(1, 200, 0, 500, 500, 500), "[{sales0 4.33 0.00} {sales1 4.33 0.00} {sales2 4.34 0.00}]"},
		{bill(1, 100, 1000, 1000, 2000, 4000), "[{sales0 9.86 0.99} {sales1 19.71 1.97} {sales2 39.43 3.94}]"},
		{bill(1, 0, 1000, 105, 125), "[{sales0 1.05 0.11} {sales1 1.25 0.13}]"},
	} {
		var got []string
		for _, line := range c.inv.Totals().Lines {
			got = append(got, fmt.Sprintf("{%s %s %s}", line.Account, line.Net, line.Tax))
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("got %v, want %s", got, c.want)
		}
	}
}
