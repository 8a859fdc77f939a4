// Command rota answers questions about an on-call schedule.
package main

import (
	"fmt"
	"os"

	"rota/cli"
)

func main() {
	if err := cli.Run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
