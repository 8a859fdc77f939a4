package report

import (
	"fmt"
	"io"
	"sort"

	"ledger/billing"
	"ledger/invoice"
)

// Balances writes the accounts that are not at zero, in alphabetical order.
func Balances(w io.Writer, books *billing.Books) {
	balances := books.Journal.Balances()
	var accounts []string
	for account := range balances {
		accounts = append(accounts, account)
	}
	sort.Strings(accounts)
	for _, account := range accounts {
		row(w, account, balances[account])
	}
}

// Invoice writes an invoice's figures.
func Invoice(w io.Writer, inv invoice.Invoice) {
	fmt.Fprintf(w, "%s for %s, due %s\n", inv.Number, inv.Customer, inv.DueDate())
	totals := inv.Totals()
	for _, line := range totals.Lines {
		row(w, line.Account, line.Net)
	}
	row(w, "tax", totals.Tax)
	row(w, "total", totals.Gross)
}
