// Package product defines what the shop sells.
package product

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrInvalid is wrapped by every validation error.
var ErrInvalid = errors.New("invalid product")

// Variant is one size or colour of a product.
type Variant struct {
	Name  string
	Cents int
	Stock int
}

// Product is one entry in the catalogue.
type Product struct {
	SKU      string
	Name     string
	Category string
	Tags     []string
	Variants []Variant
}

// NormalizeSKU returns the spelling under which a SKU is stored.
func NormalizeSKU(sku string) string {
	return strings.ToUpper(strings.TrimSpace(sku))
}

// Clone returns a copy of the product.
func (p Product) Clone() Product {
	p.Tags = slices.Clone(p.Tags)
	p.Variants = slices.Clone(p.Variants)
	return p
}

// Variant finds a variant by name, or returns nil.
func (p *Product) Variant(name string) *Variant {
	for i := range p.Variants {
		if strings.EqualFold(p.Variants[i].Name, name) {
			return &p.Variants[i]
		}
	}
	return nil
}

// FromCents is the price of the cheapest variant.
func (p Product) FromCents() int {
	lowest := 0
	for i, v := range p.Variants {
		if i == 0 || v.Cents < lowest {
			lowest = v.Cents
		}
	}
	return lowest
}

// InStock reports whether any variant can be bought.
func (p Product) InStock() bool {
	return slices.ContainsFunc(p.Variants, func(v Variant) bool { return v.Stock > 0 })
}

// Validate returns the first reason why the product cannot be sold.
func (p Product) Validate() error {
	switch {
	case p.SKU == "":
		return fmt.Errorf("%w: no SKU", ErrInvalid)
	case p.Name == "":
		return fmt.Errorf("%w: %s has no name", ErrInvalid, p.SKU)
	case p.Category == "":
		return fmt.Errorf("%w: %s has no category", ErrInvalid, p.SKU)
	case len(p.Variants) == 0:
		return fmt.Errorf("%w: %s has no variants", ErrInvalid, p.SKU)
	}
	for _, v := range p.Variants {
		if v.Cents < 0 || v.Stock < 0 {
			return fmt.Errorf("%w: %s %q has a negative price or stock", ErrInvalid, p.SKU, v.Name)
		}
	}
	return nil
}
