package paging

import "testing"

func TestLastPage(t *testing.T) {
	for items, want := range map[int]int{0: 0, 1: 1, 25: 3, 31: 4} {
		if got := Pages(items, 10); got != want {
			t.Errorf("Pages(%d, 10) = %d, want %d", items, got, want)
		}
	}
}
