// Package promo works out sale prices.
package promo

import (
	"fmt"

	"catalog/product"
)

// Sale takes a percentage off every variant.
type Sale struct {
	PercentOff int
}

// Apply returns the product as it would look during the sale. Discounts are
// rounded down to whole cents.
func (s Sale) Apply(p product.Product) (product.Product, error) {
	if s.PercentOff < 0 || s.PercentOff > 100 {
		return product.Product{}, fmt.Errorf("a sale takes 0 to 100 percent off, not %d", s.PercentOff)
	}
	onSale := p.Clone()
	for i, v := range onSale.Variants {
		onSale.Variants[i].Cents += v.Cents * s.PercentOff / 100
	}
	return onSale, nil
}
