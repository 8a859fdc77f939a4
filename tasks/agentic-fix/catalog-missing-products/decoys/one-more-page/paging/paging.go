// Package paging cuts lists into numbered pages.
package paging

import (
	"errors"
	"fmt"
)

// Page sizes.
const (
	DefaultSize = 10
	MaxSize     = 100
)

// ErrNoSuchPage is wrapped by errors about a page outside the list.
var ErrNoSuchPage = errors.New("no such page")

// Request selects a page. The zero value is the first page at DefaultSize.
type Request struct {
	Number int
	Size   int
}

// Page is one part of a list.
type Page[T any] struct {
	Items  []T
	Number int // counted from 1
	Pages  int // at least 1
	Total  int // items on all pages together
}

// HasNext reports whether another page follows.
func (p Page[T]) HasNext() bool { return p.Number < p.Pages }

// Cut returns the requested page. Its Items are a subslice of items.
func Cut[T any](items []T, req Request) (Page[T], error) {
	number, size := req.Number, min(req.Size, MaxSize)
	if number == 0 {
		number = 1
	}
	if size <= 0 {
		size = DefaultSize
	}
	pages := len(items)/size + 1
	if number < 1 || number > pages {
		return Page[T]{}, fmt.Errorf("%w: %d of %d", ErrNoSuchPage, number, pages)
	}
	start := (number - 1) * size
	end := min(start+size, len(items))
	return Page[T]{Items: items[start:end], Number: number, Pages: pages, Total: len(items)}, nil
}
