// Package busy works out when a calendar is taken.
package busy

import "sort"

// Span runs from Start up to End.
type Span struct {
	Start, End int
}

// Merge joins spans that overlap or touch, and returns them in order of time.
// It leaves its argument as it was.
func Merge(spans []Span) []Span {
	sorted := append([]Span(nil), spans...)
	sort.Slice(sorted, func(i, j int) bool { return sorted[i].Start < sorted[j].Start })

	var merged []Span
	for i, span := range sorted {
		last := len(merged) - 1
		if last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(sorted[i-1].End, span.End)
			continue
		}
		merged = append(merged, span)
	}
	return merged
}
