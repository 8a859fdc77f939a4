// Package feed reads products from CSV.
package feed

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"catalog/product"
)

// Read parses a header and then one row per variant, with the columns sku,
// name, category, tags, variant, cents and stock.
func Read(r io.Reader) ([]product.Product, error) {
	reader := csv.NewReader(r)
	reader.FieldsPerRecord = 7
	rows, err := reader.ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	var products []product.Product
	position := map[string]int{}
	for i, row := range rows[1:] {
		cents, centsErr := strconv.Atoi(row[5])
		stock, stockErr := strconv.Atoi(row[6])
		if centsErr != nil || stockErr != nil {
			return nil, fmt.Errorf("row %d: cents and stock must be whole numbers", i+2)
		}
		sku := product.NormalizeSKU(row[0])
		if _, seen := position[sku]; !seen {
			position[sku] = len(products)
			products = append(products, product.Product{SKU: sku, Name: row[1], Category: row[2], Tags: strings.Fields(row[3])})
		}
		p := &products[position[sku]]
		p.Variants = append(p.Variants, product.Variant{Name: row[4], Cents: cents, Stock: stock})
	}
	return products, nil
}
