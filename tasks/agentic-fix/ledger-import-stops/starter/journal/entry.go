package journal

import (
	"errors"
	"fmt"

	"ledger/date"
	"ledger/money"
)

// The reasons for which the journal refuses an entry.
var (
	ErrUnbalanced = errors.New("debits and credits differ")
	ErrDuplicate  = errors.New("already booked")
	ErrClosed     = errors.New("period is closed")
)

// Posting debits an account, or credits it if the amount is negative.
type Posting struct {
	Account string
	Amount  money.Amount
}

// Entry is one transaction. Its Ref is unique within a journal.
type Entry struct {
	Ref      string
	Date     date.Date
	Postings []Posting
}

func (e Entry) balanced() bool {
	var sum money.Amount
	for _, posting := range e.Postings {
		sum += posting.Amount
	}
	return sum == 0
}

// EntryError says which entry was refused, and why.
type EntryError struct {
	Ref    string
	Date   date.Date
	Reason error
}

func (e *EntryError) Error() string {
	return fmt.Sprintf("entry %s of %s: %v", e.Ref, e.Date, e.Reason)
}
