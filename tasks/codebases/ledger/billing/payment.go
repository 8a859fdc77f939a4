package billing

import (
	"fmt"

	"ledger/date"
	"ledger/journal"
	"ledger/money"
)

// Payment is money received. Ref is the bank's reference for it.
type Payment struct {
	Ref     string       `json:"ref"`
	Date    date.Date    `json:"date"`
	Amount  money.Amount `json:"amount"`
	Invoice string       `json:"invoice"`
}

// Pay books a payment against the invoice that it names.
func (b *Books) Pay(p Payment) error {
	if _, err := b.Invoice(p.Invoice); err != nil {
		return err
	}
	if err := b.receive(p, Receivable); err != nil {
		return err
	}
	b.settled[p.Invoice] += p.Amount
	return nil
}

// Park books a payment that belongs to no known invoice.
func (b *Books) Park(p Payment) error {
	return b.receive(p, Suspense)
}

func (b *Books) receive(p Payment, account string) error {
	if p.Ref == "" || p.Amount <= 0 {
		return fmt.Errorf("payment %q needs a reference and an amount above zero", p.Ref)
	}
	err := b.Journal.Post(journal.Entry{
		Ref:  "bank/" + p.Ref,
		Date: p.Date,
		Postings: []journal.Posting{
			{Account: Bank, Amount: p.Amount},
			{Account: account, Amount: -p.Amount},
		},
	})
	if err != nil {
		return fmt.Errorf("receive %s: %w", p.Amount, err)
	}
	return nil
}
