package paging

import (
	"errors"
	"slices"
	"testing"
)

func TestCutReturnsTheRequestedPage(t *testing.T) {
	page, err := Cut([]int{1, 2, 3, 4, 5, 6}, Request{Number: 2, Size: 2})
	if err != nil || !slices.Equal(page.Items, []int{3, 4}) || !page.HasNext() {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestCutRejectsPagesOutsideTheList(t *testing.T) {
	for _, number := range []int{-1, 9} {
		if _, err := Cut([]int{1, 2, 3}, Request{Number: number}); !errors.Is(err, ErrNoSuchPage) {
			t.Errorf("page %d: got %v", number, err)
		}
	}
}
