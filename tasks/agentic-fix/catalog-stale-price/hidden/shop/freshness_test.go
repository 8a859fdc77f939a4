package shop_test

import (
	"fmt"
	"reflect"
	"testing"

	"catalog/paging"
	"catalog/product"
	"catalog/shop"
	"catalog/store"
)

func freshnessItem(sku, name, category string, cents int) product.Product {
	return product.Product{
		SKU: sku, Name: name, Category: category,
		Tags:     []string{"oak", "oiled", "solid"},
		Variants: []product.Variant{{Name: "std", Cents: cents, Stock: 1}},
	}
}

func freshnessShop(t *testing.T) (*shop.Shop, *store.Store) {
	t.Helper()
	db := store.New()
	s := shop.New(db)
	for _, p := range []product.Product{
		freshnessItem("DSK", "Writing desk", "office/desks", 21000),
		freshnessItem("CHR", "Swivel chair", "office/chairs", 9500),
		freshnessItem("BED", "Day bed", "bedroom", 40000),
	} {
		if err := s.Save(p); err != nil {
			t.Fatal(err)
		}
	}
	return s, db
}

// freshnessListings describes every view of the given categories.
func freshnessListings(s *shop.Shop, categories ...string) []string {
	var seen []string
	for _, category := range categories {
		for _, order := range []shop.Order{shop.ByName, shop.ByPrice, shop.ByPriceDesc} {
			for _, inStock := range []bool{false, true} {
				view := shop.View{Category: category, Order: order, InStockOnly: inStock}
				page, err := s.Browse(view, paging.Request{})
				seen = append(seen, fmt.Sprint(view, page.Items, err))
			}
		}
	}
	return seen
}

func freshnessSearches(s *shop.Shop) []string {
	var seen []string
	for _, text := range []string{"oak", "oiled", "solid", "desk", "writing", "oak desk", "solid oak", "oiled oak", "chair"} {
		page, err := s.Search(text, paging.Request{})
		seen = append(seen, fmt.Sprint(text, page.Items, err))
	}
	return seen
}

// freshnessCheck compares a shop that has served read before with a new shop
// over the same store, after each kind of write.
func freshnessCheck(t *testing.T, read func(*shop.Shop) []string) {
	for _, write := range []struct {
		name string
		do   func(*shop.Shop) error
	}{
		{"reprice", func(s *shop.Shop) error { return s.Reprice("DSK", "std", 8000) }},
		{"sell_out", func(s *shop.Shop) error { return s.AdjustStock("DSK", "std", -1) }},
		{"move", func(s *shop.Shop) error { return s.Move("DSK", "bedroom") }},
		{"remove", func(s *shop.Shop) error { return s.Remove("DSK") }},
		{"add", func(s *shop.Shop) error { return s.Save(freshnessItem("STD", "Standing desk", "office/desks", 500)) }},
	} {
		t.Run(write.name, func(t *testing.T) {
			s, db := freshnessShop(t)
			before := read(s)
			if err := write.do(s); err != nil {
				t.Fatal(err)
			}
			got, want := read(s), read(shop.New(db))
			if reflect.DeepEqual(before, want) {
				t.Fatal("the write had no effect")
			}
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("got  %s\nwant %s", got[i], want[i])
				}
			}
		})
	}
}

func TestFreshnessOfTwoOrders(t *testing.T) {
	s, _ := freshnessShop(t)
	for _, cents := range []int{9100, 8700} {
		if err := s.Reprice("CHR", "std", cents); err != nil {
			t.Fatal(err)
		}
		for _, order := range []shop.Order{shop.ByName, shop.ByPrice} {
			page, err := s.Browse(shop.View{Category: "office/chairs", Order: order}, paging.Request{})
			if err != nil || len(page.Items) != 1 || page.Items[0].FromCents() != cents {
				t.Errorf("by %s: got %v, %v; want %d cents", order, page.Items, err, cents)
			}
		}
	}
}

func TestFreshnessOfListings(t *testing.T) {
	freshnessCheck(t, func(s *shop.Shop) []string {
		return freshnessListings(s, "", "office", "office/desks", "bedroom")
	})
}

func TestFreshnessOfSearches(t *testing.T) {
	freshnessCheck(t, freshnessSearches)
}

func TestFreshnessLeavesUnrelatedReadsCached(t *testing.T) {
	s, db := freshnessShop(t)
	unrelated := func() {
		freshnessListings(s, "bedroom", "office/chairs")
		s.Product("BED")
		s.Product("CHR")
	}
	unrelated()
	if err := s.Reprice("DSK", "std", 19000); err != nil {
		t.Fatal(err)
	}
	before := db.Reads()
	unrelated()
	if extra := db.Reads() - before; extra != 0 {
		t.Errorf("%d unrelated reads went to the store", extra)
	}
}

func TestFreshnessStillCachesRepeatedReads(t *testing.T) {
	s, db := freshnessShop(t)
	freshnessListings(s, "office")
	freshnessSearches(s)
	before := db.Reads()
	freshnessListings(s, "office")
	freshnessSearches(s)
	if extra := db.Reads() - before; extra != 0 {
		t.Errorf("%d repeated reads went to the store", extra)
	}
}
