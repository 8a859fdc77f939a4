// Package journal is an append-only record of double-entry transactions.
package journal

import (
	"slices"

	"ledger/date"
	"ledger/money"
)

// Journal holds entries in the order of posting. The zero value is ready to use.
type Journal struct {
	entries  []Entry
	openFrom date.Date
}

// Post records an entry, or refuses it and changes nothing.
func (j *Journal) Post(entry Entry) error {
	if reason := j.check(entry); reason != nil {
		return &EntryError{Ref: entry.Ref, Date: entry.Date, Reason: reason}
	}
	entry.Postings = slices.Clone(entry.Postings)
	j.entries = append(j.entries, entry)
	return nil
}

func (j *Journal) check(entry Entry) error {
	switch {
	case j.Has(entry.Ref):
		return ErrDuplicate
	case entry.Date < j.openFrom:
		return ErrClosed
	case !entry.balanced():
		return ErrUnbalanced
	}
	return nil
}

// Has reports whether an entry with this reference has been posted.
func (j *Journal) Has(ref string) bool {
	return slices.ContainsFunc(j.entries, func(e Entry) bool { return e.Ref == ref })
}

// Close refuses further entries up to and including a day. It never reopens one.
func (j *Journal) Close(through date.Date) {
	j.openFrom = max(j.openFrom, through+1)
}

// Balances returns debits minus credits for each account where they differ.
func (j *Journal) Balances() map[string]money.Amount {
	balances := map[string]money.Amount{}
	for _, entry := range j.entries {
		for _, posting := range entry.Postings {
			balances[posting.Account] += posting.Amount
			if balances[posting.Account] == 0 {
				delete(balances, posting.Account)
			}
		}
	}
	return balances
}
