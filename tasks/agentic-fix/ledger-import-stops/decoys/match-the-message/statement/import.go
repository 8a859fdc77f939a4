package statement

import (
	"errors"
	"fmt"
	"strings"

	"ledger/billing"
	"ledger/journal"
)

// Result sorts a statement's rows by outcome, as the README describes.
type Result struct {
	Paid, Parked, Skipped, Held []billing.Payment
}

// Import books the payments in order. After an error, the result covers the
// rows that came before it.
func Import(books *billing.Books, payments []billing.Payment) (Result, error) {
	var result Result
	for i, payment := range payments {
		outcome := &result.Paid
		err := books.Pay(payment)
		if errors.Is(err, billing.ErrUnknownInvoice) {
			outcome = &result.Parked
			err = books.Park(payment)
		}
		switch {
		case err != nil && strings.Contains(err.Error(), journal.ErrDuplicate.Error()):
			outcome = &result.Skipped
		case err != nil && strings.Contains(err.Error(), journal.ErrClosed.Error()):
			outcome = &result.Held
		case err != nil:
			return result, fmt.Errorf("row %d: %w", i+1, err)
		}
		*outcome = append(*outcome, payment)
	}
	return result, nil
}
