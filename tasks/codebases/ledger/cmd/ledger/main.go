// Command ledger reports on a set of books and imports bank statements.
package main

import (
	"os"

	"ledger/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
}
