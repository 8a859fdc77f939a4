package billing

import (
	"sort"

	"ledger/date"
	"ledger/money"
)

// OpenItem is what remains to be paid of an invoice.
type OpenItem struct {
	Number   string
	Customer string
	Due      date.Date
	Amount   money.Amount
}

// OpenItems lists the invoices that are not fully settled, by number.
func (b *Books) OpenItems() []OpenItem {
	var items []OpenItem
	for number, inv := range b.invoices {
		remaining := inv.Totals().Gross - b.settled[number]
		if remaining == 0 {
			continue
		}
		items = append(items, OpenItem{
			Number:   number,
			Customer: inv.Customer,
			Due:      inv.Date,
			Amount:   remaining,
		})
	}
	sort.Slice(items, func(i, j int) bool { return items[i].Number < items[j].Number })
	return items
}
