package paging

import "testing"

func TestFullPages(t *testing.T) {
	if got := Pages(20, 10); got != 2 {
		t.Errorf("Pages(20, 10) = %d, want 2", got)
	}
}
