// Package invoice describes invoices and credit notes and works out their totals.
package invoice

import (
	"errors"
	"fmt"

	"ledger/date"
	"ledger/money"
)

// Line is one thing sold. Account is the income account that it is booked to.
type Line struct {
	Account  string       `json:"account"`
	Quantity int          `json:"quantity"`
	Price    money.Amount `json:"price"`
	Tax      money.Rate   `json:"tax"`
}

// Value is the line's worth before discount and tax.
func (l Line) Value() money.Amount {
	return l.Price * money.Amount(l.Quantity)
}

// Invoice is a bill or, with negative quantities, a credit note.
type Invoice struct {
	Number   string       `json:"number"`
	Customer string       `json:"customer"`
	Date     date.Date    `json:"date"`
	Terms    int          `json:"terms"`
	Discount money.Amount `json:"discount"`
	Lines    []Line       `json:"lines"`
}

// DueDate is the last day on which payment is on time.
func (inv Invoice) DueDate() date.Date {
	return inv.Date + date.Date(inv.Terms)
}

// Validate reports the first reason why the invoice cannot be issued.
func (inv Invoice) Validate() error {
	if inv.Number == "" || inv.Customer == "" || len(inv.Lines) == 0 {
		return errors.New("a number, a customer and at least one line are required")
	}
	if inv.Terms < 0 {
		return errors.New("terms cannot be negative")
	}
	var subtotal money.Amount
	for i, line := range inv.Lines {
		if line.Account == "" || line.Quantity == 0 || line.Price < 0 {
			return fmt.Errorf("line %d needs an account, a quantity and a price of zero or more", i+1)
		}
		if (line.Quantity < 0) != (inv.Lines[0].Quantity < 0) {
			return errors.New("charges and credits belong on separate invoices")
		}
		subtotal += line.Value()
	}
	if inv.Discount < min(0, subtotal) || inv.Discount > max(0, subtotal) {
		return fmt.Errorf("discount %s is not between zero and %s", inv.Discount, subtotal)
	}
	return nil
}

// CreditNote returns the document that cancels the invoice in full.
func (inv Invoice) CreditNote(number string, on date.Date) Invoice {
	note := Invoice{Number: number, Customer: inv.Customer, Date: on, Discount: -inv.Discount}
	for _, line := range inv.Lines {
		line.Quantity = -line.Quantity
		note.Lines = append(note.Lines, line)
	}
	return note
}
