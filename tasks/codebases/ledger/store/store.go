// Package store keeps the books on disk as a list of events.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"ledger/billing"
	"ledger/date"
	"ledger/invoice"
)

// Cancellation asks for an invoice to be credited in full.
type Cancellation struct {
	Number string    `json:"number"`
	Date   date.Date `json:"date"`
}

// Event is one change to the books. One of its fields is set.
type Event struct {
	Issue  *invoice.Invoice `json:"issue,omitempty"`
	Cancel *Cancellation    `json:"cancel,omitempty"`
	Pay    *billing.Payment `json:"pay,omitempty"`
	Park   *billing.Payment `json:"park,omitempty"`
	Close  *date.Date       `json:"close,omitempty"`
}

func (e Event) apply(books *billing.Books) error {
	switch {
	case e.Issue != nil:
		return books.Issue(*e.Issue)
	case e.Cancel != nil:
		return books.Cancel(e.Cancel.Number, e.Cancel.Date)
	case e.Pay != nil:
		return books.Pay(*e.Pay)
	case e.Park != nil:
		return books.Park(*e.Park)
	case e.Close != nil:
		books.Journal.Close(*e.Close)
		return nil
	}
	return errors.New("expected issue, cancel, pay, park or close")
}

// Load reads a file of events and replays them.
func Load(path string) (*billing.Books, []Event, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	var events []Event
	if err := json.Unmarshal(data, &events); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	books := billing.New()
	for i, event := range events {
		if err := event.apply(books); err != nil {
			return nil, nil, fmt.Errorf("%s: event %d: %w", path, i+1, err)
		}
	}
	return books, events, nil
}

// Save replaces the file in one step, so that a failed write leaves it whole.
func Save(path string, events []Event) error {
	data, err := json.MarshalIndent(events, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", append(data, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
