// Command courier runs demonstration jobs, given as KIND:PAYLOAD, and prints a report.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"

	"courier/clock"
	"courier/config"
	"courier/dispatch"
	"courier/job"
)

var handlers = map[string]job.Handler{
	"echo": func(_ context.Context, j job.Job) error {
		_, err := fmt.Println(j.Payload)
		return err
	},
	// flaky:N fails N times and then succeeds.
	"flaky": func(_ context.Context, j job.Job) error {
		failures, err := strconv.Atoi(j.Payload)
		if err == nil && j.Attempt <= failures {
			return errors.New("not yet")
		}
		return job.Permanent(err)
	},
	"reject": func(_ context.Context, j job.Job) error {
		return job.Permanent(errors.New(j.Payload))
	},
}

func main() {
	path := flag.String("config", "", "settings file")
	flag.Parse()
	if err := run(*path, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "courier:", err)
		os.Exit(1)
	}
}

func run(path string, jobs []string) error {
	cfg := config.Default()
	if path != "" {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if cfg, err = config.Parse(string(text)); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	service := dispatch.New(cfg, clock.System{}, handlers)
	for _, arg := range jobs {
		kind, payload, _ := strings.Cut(arg, ":")
		if _, err := service.Submit(dispatch.Request{Kind: kind, Payload: payload}); err != nil {
			return err
		}
	}
	err := service.Run(context.Background())
	fmt.Print(service.Report())
	return err
}
