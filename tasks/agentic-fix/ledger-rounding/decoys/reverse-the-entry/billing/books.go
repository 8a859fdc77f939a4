// Package billing turns invoices and payments into journal entries.
package billing

import (
	"errors"
	"fmt"

	"ledger/date"
	"ledger/invoice"
	"ledger/journal"
	"ledger/money"
)

// The accounts that billing books to, besides those named on invoice lines.
const (
	Bank       = "bank"
	Receivable = "receivable"
	Suspense   = "suspense"
	TaxOwed    = "tax"
)

// ErrUnknownInvoice means that no invoice has the given number.
var ErrUnknownInvoice = errors.New("unknown invoice")

// Books is a journal together with the invoices behind it.
type Books struct {
	Journal  journal.Journal
	invoices map[string]invoice.Invoice
	// settled is how much of each invoice has been paid or credited.
	settled map[string]money.Amount
}

// New returns empty books.
func New() *Books {
	return &Books{invoices: map[string]invoice.Invoice{}, settled: map[string]money.Amount{}}
}

// Invoice finds an issued invoice or credit note.
func (b *Books) Invoice(number string) (invoice.Invoice, error) {
	inv, ok := b.invoices[number]
	if !ok {
		return inv, fmt.Errorf("%w %q", ErrUnknownInvoice, number)
	}
	return inv, nil
}

// Issue books an invoice or a credit note.
func (b *Books) Issue(inv invoice.Invoice) error {
	if err := inv.Validate(); err != nil {
		return fmt.Errorf("issue %s: %w", inv.Number, err)
	}
	return b.book(inv, inv.Totals())
}

func (b *Books) book(inv invoice.Invoice, totals invoice.Totals) error {
	postings := []journal.Posting{
		{Account: Receivable, Amount: totals.Gross},
		{Account: TaxOwed, Amount: -totals.Tax},
	}
	for _, line := range totals.Lines {
		postings = append(postings, journal.Posting{Account: line.Account, Amount: -line.Net})
	}
	entry := journal.Entry{Ref: "invoice/" + inv.Number, Date: inv.Date, Postings: postings}
	if err := b.Journal.Post(entry); err != nil {
		return fmt.Errorf("issue %s: %w", inv.Number, err)
	}
	b.invoices[inv.Number] = inv
	return nil
}

// Cancel issues a credit note, numbered "<number>-C", and sets it off against the invoice.
func (b *Books) Cancel(number string, on date.Date) error {
	inv, err := b.Invoice(number)
	if err != nil {
		return err
	}
	note := inv.CreditNote(number+"-C", on)
	totals := inv.Totals()
	totals.Net, totals.Tax, totals.Gross = -totals.Net, -totals.Tax, -totals.Gross
	for i := range totals.Lines {
		totals.Lines[i].Net = -totals.Lines[i].Net
	}
	if err := b.book(note, totals); err != nil {
		return fmt.Errorf("cancel %s: %w", number, err)
	}
	gross := note.Totals().Gross
	b.settled[note.Number] += gross
	b.settled[number] -= totals.Gross
	return nil
}
