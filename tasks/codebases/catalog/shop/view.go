package shop

import (
	"cmp"
	"fmt"
	"slices"

	"catalog/product"
)

// Order is a way to sort a listing. Ties are ordered by SKU.
type Order string

// The orders that a customer can choose from.
const (
	ByName      Order = "name"
	ByPrice     Order = "price"
	ByPriceDesc Order = "price-desc"
)

// View selects a listing. The zero value is the whole catalogue by name.
type View struct {
	Category    string
	Order       Order
	InStockOnly bool
}

func (v View) arrange(products []product.Product) ([]product.Product, error) {
	var compare func(a, b product.Product) int
	switch v.Order {
	case ByName, "":
		compare = func(a, b product.Product) int { return cmp.Compare(a.Name, b.Name) }
	case ByPrice:
		compare = func(a, b product.Product) int { return cmp.Compare(a.FromCents(), b.FromCents()) }
	case ByPriceDesc:
		compare = func(a, b product.Product) int { return cmp.Compare(b.FromCents(), a.FromCents()) }
	default:
		return nil, fmt.Errorf("unknown order %q: use name, price or price-desc", v.Order)
	}
	if v.InStockOnly {
		products = slices.DeleteFunc(products, func(p product.Product) bool { return !p.InStock() })
	}
	slices.SortStableFunc(products, compare)
	return products, nil
}
