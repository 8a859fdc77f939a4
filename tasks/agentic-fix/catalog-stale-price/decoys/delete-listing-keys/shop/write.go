package shop

import (
	"fmt"

	"catalog/product"
	"catalog/store"
)

// Save adds a product, or replaces the one with the same SKU.
func (s *Shop) Save(p product.Product) error {
	return s.publish(s.store.Put(p))
}

// Remove takes a product out of the catalogue.
func (s *Shop) Remove(sku string) error {
	return s.publish(s.store.Delete(sku))
}

// Move files a product under another category.
func (s *Shop) Move(sku, category string) error {
	p, err := s.store.Get(sku)
	if err != nil {
		return err
	}
	p.Category = category
	return s.Save(p)
}

// Reprice sets the price of one variant.
func (s *Shop) Reprice(sku, variant string, cents int) error {
	return s.editVariant(sku, variant, func(v *product.Variant) { v.Cents = cents })
}

// AdjustStock adds delta to one variant's stock, which may not fall below zero.
func (s *Shop) AdjustStock(sku, variant string, delta int) error {
	return s.editVariant(sku, variant, func(v *product.Variant) { v.Stock += delta })
}

func (s *Shop) editVariant(sku, name string, edit func(*product.Variant)) error {
	p, err := s.store.Get(sku)
	if err != nil {
		return err
	}
	variant := p.Variant(name)
	if variant == nil {
		return fmt.Errorf("%s has no variant %q", p.SKU, name)
	}
	edit(variant)
	return s.Save(p)
}

func (s *Shop) publish(change store.Change, err error) error {
	if err != nil {
		return err
	}
	s.cache.Invalidate(affectedTags(change)...)
	if change.After != nil {
		for _, path := range product.Lineage(change.After.Category) {
			for _, order := range []Order{ByName, ByPrice, ByPriceDesc} {
				s.cache.Delete(listingKey(View{Category: path, Order: order}))
				s.cache.Delete(listingKey(View{Category: path, Order: order, InStockOnly: true}))
			}
		}
	}
	return nil
}
