package routes

import (
	"strings"
	"testing"
)

// expect takes links as pairs of letters, and routes as words.
func expect(t *testing.T, pairs, from, to, want string) {
	t.Helper()
	links := map[string][]string{}
	for _, pair := range strings.Fields(pairs) {
		links[pair[:1]] = append(links[pair[:1]], pair[1:])
	}
	var words []string
	for _, route := range All(links, from, to) {
		words = append(words, strings.Join(route, ""))
	}
	if got := strings.Join(words, " "); got != want {
		t.Errorf("routes from %s to %s over %s are %q, want %q", from, to, pairs, got, want)
	}
}

func TestRoutesThatShareAStop(t *testing.T) {
	expect(t, "AB AC BD CD DE", "A", "E", "ABDE ACDE")
}

func TestLongRoutesStayDistinct(t *testing.T) {
	expect(t, "AB BC CD DE EF EG EZ FZ GZ", "A", "Z", "ABCDEFZ ABCDEGZ ABCDEZ")
	expect(t, "AB BC CZ CD", "A", "Z", "ABCZ")
}

func TestCycles(t *testing.T) {
	expect(t, "AB AC BA BC BZ CB CZ", "A", "Z", "ABCZ ABZ ACBZ ACZ")
}

func TestNoRouteAndNoDistance(t *testing.T) {
	expect(t, "AB BA", "A", "Z", "")
	expect(t, "AB BA", "A", "A", "A")
}
