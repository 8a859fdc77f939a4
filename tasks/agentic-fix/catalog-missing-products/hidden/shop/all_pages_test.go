package shop_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"catalog/paging"
	"catalog/product"
	"catalog/shop"
	"catalog/store"
)

func allPagesCheck(t *testing.T, read func(*shop.Shop, paging.Request) (shop.Page, error)) {
	for _, c := range []struct {
		name               string
		total, size, pages int
	}{
		{"empty", 0, 5, 1},
		{"less_than_a_page", 3, 5, 1},
		{"exactly_one_page", 5, 5, 1},
		{"one_left_over", 11, 5, 3},
		{"one_short", 13, 7, 2},
		{"exact_multiple", 12, 4, 3},
		{"one_per_page", 3, 1, 3},
		{"default_size", 25, 0, 3},
		{"size_above_the_limit", 130, 500, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := shop.New(store.New())
			var want, got []string
			for i := range c.total {
				sku := fmt.Sprintf("L-%03d", i)
				want = append(want, sku)
				err := s.Save(product.Product{
					SKU: sku, Name: "Lamp", Category: "lighting",
					Variants: []product.Variant{{Name: "std", Cents: 100, Stock: 1}},
				})
				if err != nil {
					t.Fatal(err)
				}
			}
			for number := 1; number <= c.pages; number++ {
				page, err := read(s, paging.Request{Number: number, Size: c.size})
				if err != nil {
					t.Fatalf("page %d: %v", number, err)
				}
				if page.Pages != c.pages || page.Total != c.total || page.HasNext() != (number < c.pages) {
					t.Fatalf("page %d: %d pages, %d products, next %t", number, page.Pages, page.Total, page.HasNext())
				}
				for _, p := range page.Items {
					got = append(got, p.SKU)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			if _, err := read(s, paging.Request{Number: c.pages + 1, Size: c.size}); !errors.Is(err, paging.ErrNoSuchPage) {
				t.Errorf("past the last page: got %v", err)
			}
		})
	}
}

func TestAllPagesOfAListing(t *testing.T) {
	allPagesCheck(t, func(s *shop.Shop, req paging.Request) (shop.Page, error) {
		return s.Browse(shop.View{Category: "lighting"}, req)
	})
}

func TestAllPagesOfASearch(t *testing.T) {
	allPagesCheck(t, func(s *shop.Shop, req paging.Request) (shop.Page, error) {
		return s.Search("lamp", req)
	})
}
