// Package report summarises the books for people to read.
package report

import (
	"fmt"
	"io"

	"ledger/billing"
	"ledger/date"
	"ledger/money"
)

// Ageing is the unpaid total, split by how many days late it is.
type Ageing struct {
	Current, UpTo30, UpTo60, Over60 money.Amount
}

// Age works out how late the open items are on a given day.
func Age(books *billing.Books, on date.Date) Ageing {
	var ageing Ageing
	for _, item := range books.OpenItems() {
		switch late := on - item.Due; {
		case late <= 0:
			ageing.Current += item.Amount
		case late <= 30:
			ageing.UpTo30 += item.Amount
		case late <= 60:
			ageing.UpTo60 += item.Amount
		default:
			ageing.Over60 += item.Amount
		}
	}
	return ageing
}

// Print writes one row for each group.
func (a Ageing) Print(w io.Writer) {
	row(w, "current", a.Current)
	row(w, "1-30 days late", a.UpTo30)
	row(w, "31-60 days late", a.UpTo60)
	row(w, "over 60 days late", a.Over60)
}

func row(w io.Writer, label string, amount money.Amount) {
	fmt.Fprintf(w, "%-20s %12s\n", label, amount)
}
