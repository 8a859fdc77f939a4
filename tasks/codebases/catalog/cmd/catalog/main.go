// Command catalog browses and searches a product feed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"catalog/feed"
	"catalog/paging"
	"catalog/promo"
	"catalog/shop"
	"catalog/store"
)

var (
	number = flag.Int("page", 1, "page to show")
	size   = flag.Int("size", paging.DefaultSize, "products per page")
	order  = flag.String("order", "name", "name, price or price-desc")
	off    = flag.Int("off", 0, "with show: percent to take off")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "catalog:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 3 {
		return errors.New("usage: catalog [flags] FEED browse CATEGORY | search TEXT | show SKU")
	}
	s, err := load(args[0])
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	req := paging.Request{Number: *number, Size: *size}
	switch args[1] {
	case "browse":
		return printPage(s.Browse(shop.View{Category: args[2], Order: shop.Order(*order)}, req))
	case "search":
		return printPage(s.Search(args[2], req))
	case "show":
		p, err := s.Preview(args[2], promo.Sale{PercentOff: *off})
		for _, v := range p.Variants {
			fmt.Printf("%s, %s: %s (%d in stock)\n", p.Name, v.Name, money(v.Cents), v.Stock)
		}
		return err
	}
	return fmt.Errorf("unknown command %q: use browse, search or show", args[1])
}

func load(path string) (*shop.Shop, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	products, err := feed.Read(file)
	if err != nil {
		return nil, err
	}
	s := shop.New(store.New())
	for _, p := range products {
		if err := s.Save(p); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func printPage(page shop.Page, err error) error {
	if err != nil {
		return err
	}
	for _, p := range page.Items {
		fmt.Printf("%-8s %-24s from %s\n", p.SKU, p.Name, money(p.FromCents()))
	}
	fmt.Printf("page %d of %d, %d products\n", page.Number, page.Pages, page.Total)
	return nil
}

func money(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }
