package shop

import (
	"cmp"
	"fmt"

	"catalog/product"
	"catalog/search"
	"catalog/store"
)

// Any write can change any search result, so all searches share one tag.
const searchTag = "search"

func skuTag(sku string) string { return "sku:" + sku }

func categoryTag(path string) string { return "category:" + path }

func productKey(sku string) string { return "product|" + sku }

func searchKey(query search.Query) string { return "search|" + query.String() }

func listingKey(v View) string {
	return fmt.Sprintf("listing|%q|%s|%t", v.Category, cmp.Or(v.Order, ByName), v.InStockOnly)
}

// affectedTags lists the tags of everything that a write makes out of date.
func affectedTags(change store.Change) []string {
	tags := []string{searchTag}
	p := cmp.Or(change.After, change.Before)
	tags = append(tags, skuTag(p.SKU))
	for _, path := range product.Lineage(p.Category) {
		tags = append(tags, categoryTag(path))
	}
	if old := change.Before; old != nil && old.Category != p.Category {
		for _, path := range product.Lineage(old.Category) {
			tags = append(tags, categoryTag(path))
		}
	}
	return tags
}
