package busy

import (
	"slices"
	"testing"
)

func expect(t *testing.T, spans, want []Span) {
	t.Helper()
	before := slices.Clone(spans)
	if got := Merge(spans); !slices.Equal(got, want) {
		t.Errorf("Merge(%v) = %v, want %v", before, got, want)
	}
	if !slices.Equal(spans, before) {
		t.Errorf("Merge changed its argument from %v to %v", before, spans)
	}
}

func TestSpanInsideAnother(t *testing.T) {
	expect(t, []Span{{9, 17}, {10, 11}}, []Span{{9, 17}})
}

func TestSeveralSpansInsideAnother(t *testing.T) {
	expect(t, []Span{{4, 5}, {1, 20}, {2, 3}, {7, 8}, {22, 23}}, []Span{{1, 20}, {22, 23}})
}

func TestOverlappingAndTouching(t *testing.T) {
	expect(t, []Span{{5, 8}, {1, 3}, {2, 5}, {9, 10}}, []Span{{1, 8}, {9, 10}})
}

func TestNoSpans(t *testing.T) {
	expect(t, nil, nil)
}
