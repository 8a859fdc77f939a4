package money

// Rate is a proportion in basis points: 1900 is 19%.
type Rate int64

const wholeRate = 10000

// Of applies the rate to an amount, rounding halves away from zero.
func (r Rate) Of(a Amount) Amount {
	product := a * Amount(r)
	cents, rest := product/wholeRate, product%wholeRate
	if 2*rest.Abs() < wholeRate {
		return cents
	}
	return cents + rest/rest.Abs()
}
