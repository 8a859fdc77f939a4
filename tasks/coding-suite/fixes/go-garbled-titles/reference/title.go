// Package title prepares titles for narrow columns.
package title

import "strings"

const ellipsis = "…"

// Shorten returns s with at most limit characters (Unicode code points).
// A title that fits is returned as it is. One that does not is cut, loses any
// spaces at the cut, and ends in an ellipsis, which counts as one character.
// A limit below 1 gives "".
func Shorten(s string, limit int) string {
	if limit < 1 {
		return ""
	}
	characters := []rune(s)
	if len(characters) <= limit {
		return s
	}
	kept := string(characters[:limit-1])
	return strings.TrimRight(kept, " ") + ellipsis
}
