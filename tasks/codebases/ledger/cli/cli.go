// Package cli implements the ledger command.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"ledger/billing"
	"ledger/date"
	"ledger/journal"
	"ledger/report"
	"ledger/statement"
	"ledger/store"
)

var errUsage = errors.New("usage: ledger BOOKS balances | invoice NUMBER | ageing DATE | import CSV")

// Run executes one command and returns its exit status.
func Run(args []string, stdout, stderr io.Writer) int {
	err := dispatch(args, stdout)
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, err)
	switch {
	case errors.Is(err, errUsage):
		return 2
	case errors.Is(err, journal.ErrDuplicate), errors.Is(err, journal.ErrClosed):
		return 3
	}
	return 1
}

func dispatch(args []string, out io.Writer) error {
	if len(args) < 2 {
		return errUsage
	}
	books, events, err := store.Load(args[0])
	if err != nil {
		return err
	}
	switch command, rest := args[1], args[2:]; {
	case command == "balances" && len(rest) == 0:
		report.Balances(out, books)
	case command == "invoice" && len(rest) == 1:
		inv, err := books.Invoice(rest[0])
		if err != nil {
			return err
		}
		report.Invoice(out, inv)
	case command == "ageing" && len(rest) == 1:
		on, err := date.Parse(rest[0])
		if err != nil {
			return err
		}
		report.Age(books, on).Print(out)
	case command == "import" && len(rest) == 1:
		added, err := importFile(out, books, rest[0])
		if err != nil {
			return fmt.Errorf("import %s: %w", rest[0], err)
		}
		return store.Save(args[0], append(events, added...))
	default:
		return errUsage
	}
	return nil
}

func importFile(out io.Writer, books *billing.Books, path string) ([]store.Event, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	payments, err := statement.Read(file)
	if err != nil {
		return nil, err
	}
	result, err := statement.Import(books, payments)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(out, "%d paid, %d parked, %d skipped, %d held\n",
		len(result.Paid), len(result.Parked), len(result.Skipped), len(result.Held))
	for _, payment := range result.Held {
		fmt.Fprintf(out, "held: %s of %s, %s\n", payment.Ref, payment.Date, payment.Amount)
	}
	var events []store.Event
	for i := range result.Paid {
		events = append(events, store.Event{Pay: &result.Paid[i]})
	}
	for i := range result.Parked {
		events = append(events, store.Event{Park: &result.Parked[i]})
	}
	return events, nil
}
