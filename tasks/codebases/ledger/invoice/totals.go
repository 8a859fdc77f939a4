package invoice

import "ledger/money"

// LineTotal is a line after its share of the discount.
type LineTotal struct {
	Account  string
	Net, Tax money.Amount
}

// Totals holds the figures printed on an invoice.
type Totals struct {
	Lines           []LineTotal
	Net, Tax, Gross money.Amount
}

// Totals spreads the discount over the lines and taxes what remains of each.
func (inv Invoice) Totals() Totals {
	values := make([]money.Amount, len(inv.Lines))
	for i, line := range inv.Lines {
		values[i] = line.Value()
	}
	discounts := money.Allocate(inv.Discount, values)

	var totals Totals
	for i, line := range inv.Lines {
		net := values[i] - discounts[i]
		tax := line.Tax.Of(net)
		totals.Lines = append(totals.Lines, LineTotal{Account: line.Account, Net: net, Tax: tax})
		totals.Net += net
		totals.Tax += tax
	}
	totals.Gross = totals.Net + totals.Tax
	return totals
}
