// Package config reads the service's settings.
package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Config holds the settings that the README describes.
type Config struct {
	Workers     int
	MaxAttempts int
	RetryDelay  time.Duration
	MaxDelay    time.Duration
	ExpireAfter time.Duration
}

// Default returns the settings that apply when the file is silent.
func Default() Config {
	return Config{Workers: 4, MaxAttempts: 5, RetryDelay: time.Second, MaxDelay: time.Minute}
}

// Parse reads the text of a settings file on top of the defaults.
func Parse(text string) (Config, error) {
	cfg := Default()
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) == "" {
			continue
		}
		key, value, _ := strings.Cut(strings.ToLower(line), "=")
		if err := cfg.set(strings.TrimSpace(key), strings.TrimSpace(value)); err != nil {
			return Config{}, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if cfg.Workers == 0 || cfg.MaxAttempts == 0 {
		return Config{}, errors.New("workers and max_attempts must be at least 1")
	}
	return cfg, nil
}

func (c *Config) set(key, value string) error {
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 {
		return fmt.Errorf("%s needs a whole number of 0 or more, not %q", key, value)
	}
	switch key {
	case "workers":
		c.Workers = n
	case "max_attempts":
		c.MaxAttempts = n
	case "retry_delay_ms":
		c.RetryDelay = time.Duration(n)
	case "max_delay_ms":
		c.MaxDelay = time.Duration(n)
	case "expire_after_ms":
		c.ExpireAfter = time.Duration(n)
	default:
		return fmt.Errorf("unknown setting %q", key)
	}
	return nil
}
