// Package statement imports bank statements.
package statement

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"ledger/billing"
	"ledger/date"
	"ledger/money"
)

const header = "ref,date,amount,invoice"

// Read parses a statement in CSV form.
func Read(r io.Reader) ([]billing.Payment, error) {
	rows, err := csv.NewReader(r).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 || len(rows[0]) != 4 || !strings.EqualFold(strings.Join(rows[0], ","), header) {
		return nil, fmt.Errorf("the first row must be %s", header)
	}
	var payments []billing.Payment
	for i, row := range rows[1:] {
		day, dateErr := date.Parse(row[1])
		amount, amountErr := money.Parse(row[2])
		if err := errors.Join(dateErr, amountErr); err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
		payments = append(payments, billing.Payment{Ref: row[0], Date: day, Amount: amount, Invoice: row[3]})
	}
	return payments, nil
}
