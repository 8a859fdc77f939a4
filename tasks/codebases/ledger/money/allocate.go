package money

import "sort"

// Allocate splits total in proportion to the sizes of the weights. The shares
// add up to total: odd cents go to the shares that lost most to rounding, and
// to the earlier share in a tie. If every weight is zero, so is every share.
func Allocate(total Amount, weights []Amount) []Amount {
	shares := make([]Amount, len(weights))
	var whole Amount
	for _, weight := range weights {
		whole += weight.Abs()
	}
	if whole == 0 {
		return shares
	}

	lost := make([]Amount, len(weights))
	order := make([]int, len(weights))
	left := total
	for i, weight := range weights {
		scaled := total * weight.Abs()
		shares[i], lost[i] = scaled/whole, (scaled % whole).Abs()
		order[i] = i
		left -= shares[i]
	}
	sort.SliceStable(order, func(a, b int) bool { return lost[order[a]] > lost[order[b]] })

	for _, i := range order[:left.Abs()] {
		shares[i] += left / left.Abs()
	}
	return shares
}
