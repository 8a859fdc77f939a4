package shop

import (
	"errors"
	"strings"
	"testing"

	"catalog/paging"
	"catalog/product"
	"catalog/promo"
	"catalog/store"
)

func sample(t *testing.T) (*Shop, *store.Store) {
	t.Helper()
	db := store.New()
	s := New(db)
	one := func(cents int) []product.Variant { return []product.Variant{{Name: "std", Cents: cents, Stock: 2}} }
	for _, p := range []product.Product{
		{SKU: "MUG", Name: "Enamel mug", Category: "kitchen/cups", Tags: []string{"steel"}, Variants: one(900)},
		{SKU: "PAN", Name: "Steel pan", Category: "Kitchen", Variants: one(4900)},
		{SKU: "HOE", Name: "Draw hoe", Category: "garden", Variants: one(2800)},
	} {
		if err := s.Save(p); err != nil {
			t.Fatal(err)
		}
	}
	return s, db
}

func skus(page Page, err error) string {
	if err != nil {
		return err.Error()
	}
	var found []string
	for _, p := range page.Items {
		found = append(found, p.SKU)
	}
	return strings.Join(found, " ")
}

func TestBrowseIncludesSubcategories(t *testing.T) {
	s, _ := sample(t)
	if got := skus(s.Browse(View{Category: "KITCHEN", Order: ByPriceDesc}, paging.Request{})); got != "PAN MUG" {
		t.Errorf("got %q", got)
	}
}

func TestSearchRanksNamesAboveTags(t *testing.T) {
	s, _ := sample(t)
	if got := skus(s.Search("Steel!", paging.Request{})); got != "PAN MUG" {
		t.Errorf("got %q", got)
	}
}

func TestRepeatedLookupIsCached(t *testing.T) {
	s, db := sample(t)
	s.Product("MUG")
	s.Product(" mug")
	if db.Reads() != 1 {
		t.Errorf("got %d store reads, want 1", db.Reads())
	}
}

func TestMoveUpdatesBothListings(t *testing.T) {
	s, _ := sample(t)
	both := func() string {
		return skus(s.Browse(View{Category: "kitchen"}, paging.Request{})) + " / " +
			skus(s.Browse(View{Category: "garden"}, paging.Request{}))
	}
	both()
	if err := s.Move("MUG", "garden/picnic"); err != nil {
		t.Fatal(err)
	}
	if got := both(); got != "PAN / HOE MUG" {
		t.Errorf("got %q", got)
	}
}

func TestPreviewShowsTheSalePrice(t *testing.T) {
	s, _ := sample(t)
	if p, err := s.Preview("HOE", promo.Sale{PercentOff: 25}); err != nil || p.FromCents() != 2100 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestOversellingIsRejected(t *testing.T) {
	s, _ := sample(t)
	if err := s.AdjustStock("PAN", "std", -3); !errors.Is(err, product.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
