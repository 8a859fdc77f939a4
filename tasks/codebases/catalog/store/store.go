// Package store is the system of record for products.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"catalog/product"
)

// ErrNotFound is wrapped by errors about an unknown SKU.
var ErrNotFound = errors.New("no such product")

// Change describes one write. Before is nil for a new product, and After is
// nil for a deleted one.
type Change struct {
	Before, After *product.Product
}

// Store holds products by SKU. It is not safe for concurrent use.
type Store struct {
	rows  map[string]product.Product
	reads int
}

// New returns an empty store.
func New() *Store {
	return &Store{rows: map[string]product.Product{}}
}

// Reads counts the calls to Get and List so far.
func (s *Store) Reads() int { return s.reads }

// Get returns one product.
func (s *Store) Get(sku string) (product.Product, error) {
	s.reads++
	p, ok := s.rows[product.NormalizeSKU(sku)]
	if !ok {
		return product.Product{}, fmt.Errorf("%w: %s", ErrNotFound, sku)
	}
	return p.Clone(), nil
}

// List returns the products in or below a category, ordered by SKU.
func (s *Store) List(category string) []product.Product {
	s.reads++
	var found []product.Product
	for _, p := range s.rows {
		if product.Within(p.Category, category) {
			found = append(found, p.Clone())
		}
	}
	slices.SortFunc(found, func(a, b product.Product) int { return cmp.Compare(a.SKU, b.SKU) })
	return found
}

// Put adds or replaces a product, provided that it is valid.
func (s *Store) Put(p product.Product) (Change, error) {
	p.SKU = product.NormalizeSKU(p.SKU)
	p.Category = product.NormalizeCategory(p.Category)
	if err := p.Validate(); err != nil {
		return Change{}, err
	}
	change := Change{After: &p}
	if old, ok := s.rows[p.SKU]; ok {
		change.Before = &old
	}
	s.rows[p.SKU] = p.Clone()
	return change, nil
}

// Delete removes a product.
func (s *Store) Delete(sku string) (Change, error) {
	old, ok := s.rows[product.NormalizeSKU(sku)]
	if !ok {
		return Change{}, fmt.Errorf("%w: %s", ErrNotFound, sku)
	}
	delete(s.rows, old.SKU)
	return Change{Before: &old}, nil
}
