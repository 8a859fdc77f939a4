package title

import "testing"

func expect(t *testing.T, s string, limit int, want string) {
	t.Helper()
	if got := Shorten(s, limit); got != want {
		t.Errorf("Shorten(%q, %d) = %q, want %q", s, limit, got, want)
	}
}

func TestCutsBetweenCharacters(t *testing.T) {
	expect(t, "Überraschung für Jürgen", 2, "Ü…")
	expect(t, "日本語のタイトル", 4, "日本語…")
	expect(t, "plain title", 8, "plain t…")
}

func TestKeepsWhatFits(t *testing.T) {
	expect(t, "Grüße", 5, "Grüße")
	expect(t, "日本語", 6, "日本語")
	expect(t, "", 3, "")
}

func TestDropsSpacesAtTheCut(t *testing.T) {
	expect(t, "café  crème", 7, "café…")
}

func TestTinyLimits(t *testing.T) {
	expect(t, "éa", 1, "…")
	expect(t, "abc", 0, "")
}
