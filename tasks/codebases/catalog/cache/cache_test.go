package cache

import "testing"

// missed fetches key and reports whether it had to be loaded.
func missed(c *Cache[int], key string, tags ...string) (loaded bool) {
	c.Fetch(key, tags, func() (int, error) {
		loaded = true
		return 1, nil
	})
	return loaded
}

func TestLeastRecentlyUsedIsEvicted(t *testing.T) {
	c := New[int](2)
	for _, key := range []string{"a", "b", "a", "c"} {
		missed(c, key)
	}
	if missed(c, "a") || !missed(c, "b") {
		t.Error("want a kept and b evicted")
	}
}

func TestInvalidateDropsTaggedEntries(t *testing.T) {
	c := New[int](8)
	missed(c, "a", "red")
	missed(c, "b", "green", "blue")
	missed(c, "c", "grey")
	c.Invalidate("red", "blue")
	if !missed(c, "a") || !missed(c, "b") || missed(c, "c") {
		t.Error("want a and b dropped and c kept")
	}
}
