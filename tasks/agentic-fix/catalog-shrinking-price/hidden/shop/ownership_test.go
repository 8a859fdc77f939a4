package shop_test

import (
	"reflect"
	"testing"

	"catalog/paging"
	"catalog/product"
	"catalog/promo"
	"catalog/shop"
	"catalog/store"
)

func ownershipTent() product.Product {
	return product.Product{
		SKU: "TNT", Name: "Ridge tent", Category: "camping", Tags: []string{"canvas"},
		Variants: []product.Variant{{Name: "solo", Cents: 8000, Stock: 3}, {Name: "duo", Cents: 12000, Stock: 1}},
	}
}

func ownershipShop(t *testing.T, p product.Product) *shop.Shop {
	t.Helper()
	s := shop.New(store.New())
	if err := s.Save(p); err != nil {
		t.Fatal(err)
	}
	return s
}

// ownershipReads fetches the shop's only product in every way there is.
func ownershipReads(t *testing.T, s *shop.Shop) []product.Product {
	t.Helper()
	p, err := s.Product("TNT")
	listing, browseErr := s.Browse(shop.View{Category: "camping"}, paging.Request{})
	matches, searchErr := s.Search("tent", paging.Request{})
	if err != nil || browseErr != nil || searchErr != nil || len(listing.Items) != 1 || len(matches.Items) != 1 {
		t.Fatalf("cannot read the product: %v, %v, %v", err, browseErr, searchErr)
	}
	return []product.Product{p, listing.Items[0], matches.Items[0]}
}

func ownershipExpect(t *testing.T, want product.Product, got ...product.Product) {
	t.Helper()
	for _, p := range got {
		if !reflect.DeepEqual(p, want) {
			t.Fatalf("got %+v, want %+v", p, want)
		}
	}
}

func ownershipScribble(p product.Product) {
	p.Tags[0] = "nylon"
	p.Variants[1].Cents = 1
}

func TestOwnershipPreviewIsRepeatable(t *testing.T) {
	s := ownershipShop(t, ownershipTent())
	want := ownershipTent()
	want.Variants[0].Cents, want.Variants[1].Cents = 6000, 9000
	for range 3 {
		got, err := s.Preview("TNT", promo.Sale{PercentOff: 25})
		if err != nil {
			t.Fatal(err)
		}
		ownershipExpect(t, want, got)
	}
	ownershipExpect(t, ownershipTent(), ownershipReads(t, s)...)
}

func TestOwnershipOfReturnedProducts(t *testing.T) {
	for i, name := range []string{"lookup", "listing", "search"} {
		t.Run(name, func(t *testing.T) {
			s := ownershipShop(t, ownershipTent())
			ownershipScribble(ownershipReads(t, s)[i])
			ownershipExpect(t, ownershipTent(), ownershipReads(t, s)...)
		})
	}
}

func TestOwnershipOfASavedProduct(t *testing.T) {
	mine := ownershipTent()
	s := ownershipShop(t, mine)
	ownershipScribble(mine)
	ownershipExpect(t, ownershipTent(), ownershipReads(t, s)...)
}

func TestOwnershipRejectedWriteChangesNothing(t *testing.T) {
	s := ownershipShop(t, ownershipTent())
	if s.AdjustStock("TNT", "duo", -2) == nil {
		t.Fatal("negative stock was accepted")
	}
	ownershipExpect(t, ownershipTent(), ownershipReads(t, s)...)
}

func TestOwnershipAcceptedWriteLeavesEarlierCopies(t *testing.T) {
	s := ownershipShop(t, ownershipTent())
	earlier := ownershipReads(t, s)
	if err := s.Reprice("TNT", "solo", 7500); err != nil {
		t.Fatal(err)
	}
	want := ownershipTent()
	want.Variants[0].Cents = 7500
	ownershipExpect(t, want, ownershipReads(t, s)...)
	ownershipExpect(t, ownershipTent(), earlier...)
}
