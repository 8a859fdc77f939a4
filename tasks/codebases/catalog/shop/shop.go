// Package shop is the catalogue's public API: cached reads over a store.
package shop

import (
	"catalog/cache"
	"catalog/paging"
	"catalog/product"
	"catalog/promo"
	"catalog/search"
	"catalog/store"
)

const cacheCapacity = 256

// Page is one page of products.
type Page = paging.Page[product.Product]

// Shop serves one catalogue. It is not safe for concurrent use.
type Shop struct {
	store *store.Store
	cache *cache.Cache[[]product.Product]
}

// New returns a shop. From now on, all writes to db must go through it.
func New(db *store.Store) *Shop {
	return &Shop{store: db, cache: cache.New[[]product.Product](cacheCapacity)}
}

// Product looks up one product.
func (s *Shop) Product(sku string) (product.Product, error) {
	sku = product.NormalizeSKU(sku)
	found, err := s.cache.Fetch(productKey(sku), []string{skuTag(sku)}, func() ([]product.Product, error) {
		p, err := s.store.Get(sku)
		return []product.Product{p}, err
	})
	if err != nil {
		return product.Product{}, err
	}
	return found[0].Clone(), nil
}

// Preview shows a product at its sale prices without changing the catalogue.
func (s *Shop) Preview(sku string, sale promo.Sale) (product.Product, error) {
	p, err := s.Product(sku)
	if err != nil {
		return product.Product{}, err
	}
	return sale.Apply(p)
}

// Browse returns one page of a category listing.
func (s *Shop) Browse(view View, req paging.Request) (Page, error) {
	view.Category = product.NormalizeCategory(view.Category)
	listing, err := s.cache.Fetch(listingKey(view), []string{categoryTag(view.Category)}, func() ([]product.Product, error) {
		return view.arrange(s.store.List(view.Category))
	})
	if err != nil {
		return Page{}, err
	}
	return pageOf(listing, req)
}

// Search returns one page of the products that match text, best first.
func (s *Shop) Search(text string, req paging.Request) (Page, error) {
	query := search.Parse(text)
	matches, err := s.cache.Fetch(searchKey(query), []string{searchTag}, func() ([]product.Product, error) {
		return query.Rank(s.store.List("")), nil
	})
	if err != nil {
		return Page{}, err
	}
	return pageOf(matches, req)
}

func pageOf(products []product.Product, req paging.Request) (Page, error) {
	page, err := paging.Cut(products, req)
	if err != nil {
		return Page{}, err
	}
	items := make([]product.Product, len(page.Items))
	for i, p := range page.Items {
		items[i] = p.Clone()
	}
	page.Items = items
	return page, nil
}
