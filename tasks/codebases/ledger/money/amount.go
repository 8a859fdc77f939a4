// Package money does exact arithmetic on amounts in a single currency.
package money

import (
	"fmt"
	"regexp"
	"strconv"
)

// Amount is a number of cents.
type Amount int64

var amountPattern = regexp.MustCompile(`^(-?\d+)(?:\.(\d{1,2}))?$`)

// Parse reads an amount such as "12", "12.5" or "-0.05".
func Parse(text string) (Amount, error) {
	match := amountPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("%q is not an amount like 12.50", text)
	}
	cents, err := strconv.ParseInt(match[1]+(match[2] + "00")[:2], 10, 64)
	if err != nil {
		return 0, fmt.Errorf("amount %q is too large", text)
	}
	return Amount(cents), nil
}

// Abs returns the amount without its sign.
func (a Amount) Abs() Amount {
	return max(a, -a)
}

// String formats the amount with two decimals.
func (a Amount) String() string {
	sign := ""
	if a < 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%d.%02d", sign, a.Abs()/100, a.Abs()%100)
}

// MarshalText keeps amounts out of floating point in JSON.
func (a Amount) MarshalText() ([]byte, error) {
	return []byte(a.String()), nil
}

// UnmarshalText is the inverse of MarshalText.
func (a *Amount) UnmarshalText(text []byte) (err error) {
	*a, err = Parse(string(text))
	return err
}
