// Package search matches and ranks products by the words in them.
package search

import (
	"slices"
	"strings"
	"unicode"

	"catalog/product"
)

const (
	nameWeight = 3
	tagWeight  = 1
)

// Query is a sorted set of lower-case words, all of which must match.
type Query []string

// Parse reads what a customer typed. Case, order and punctuation are ignored.
func Parse(text string) Query {
	terms := words(text)
	slices.Sort(terms)
	return slices.Compact(terms)
}

// String is the same for all spellings of one query.
func (q Query) String() string { return strings.Join(q, " ") }

// Rank returns the matching products, best first. Ties keep their order.
func (q Query) Rank(products []product.Product) []product.Product {
	scores := map[string]int{}
	var matches []product.Product
	for _, p := range products {
		if score := q.score(p); score > 0 {
			scores[p.SKU] = score
			matches = append(matches, p)
		}
	}
	slices.SortStableFunc(matches, func(a, b product.Product) int { return scores[b.SKU] - scores[a.SKU] })
	return matches
}

func (q Query) score(p product.Product) int {
	name, tags := words(p.Name), words(strings.Join(p.Tags, " "))
	total := 0
	for _, term := range q {
		switch {
		case slices.Contains(name, term):
			total += nameWeight
		case slices.Contains(tags, term):
			total += tagWeight
		default:
			return 0
		}
	}
	return total
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
