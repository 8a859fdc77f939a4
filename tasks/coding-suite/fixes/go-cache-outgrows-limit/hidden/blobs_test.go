package blobs

import "testing"

// filled puts blobs of these sizes, in order, under the letters of keys.
func filled(keys string, sizes ...int) *Cache {
	cache := New(10)
	for i, size := range sizes {
		cache.Put(keys[i:i+1], make([]byte, size))
	}
	return cache
}

func expect(t *testing.T, cache *Cache, wantKeys string, wantSize int) {
	t.Helper()
	keys, held := "", 0
	for _, key := range []string{"a", "b", "c", "d"} {
		if data, ok := cache.Get(key); ok {
			keys += key
			held += len(data)
		}
	}
	if keys != wantKeys || held != wantSize || cache.Size() != wantSize {
		t.Errorf("holds %q in %d bytes with Size %d, want %q in %d", keys, held, cache.Size(), wantKeys, wantSize)
	}
}

func TestSizeFollowsReplacement(t *testing.T) {
	expect(t, filled("aa", 2, 8), "a", 8)
	expect(t, filled("aab", 9, 1, 9), "ab", 10)
}

func TestGrowingEvictsOthers(t *testing.T) {
	expect(t, filled("abcda", 2, 2, 2, 2, 7), "ad", 9)
}

func TestReplacementCountsAsUse(t *testing.T) {
	expect(t, filled("abac", 4, 4, 4, 4), "ac", 8)
}

func TestGetCountsAsUse(t *testing.T) {
	cache := filled("ab", 4, 4)
	cache.Get("a")
	cache.Put("c", make([]byte, 4))
	expect(t, cache, "ac", 8)
}

func TestOversizedDataEvictsNoOther(t *testing.T) {
	expect(t, filled("abc", 3, 3, 11), "ab", 6)
	expect(t, filled("aba", 3, 3, 11), "b", 3)
}
