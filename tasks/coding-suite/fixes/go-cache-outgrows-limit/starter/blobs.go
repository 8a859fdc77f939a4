// Package blobs is a cache that is limited by the size of what it holds.
package blobs

import "container/list"

type entry struct {
	key  string
	data []byte
}

// Cache never holds more than its limit in bytes. To make room it evicts the
// entries that were used least recently. Both Get and Put count as use.
type Cache struct {
	limit, size int
	order       *list.List // most recently used first
	byKey       map[string]*list.Element
}

// New returns an empty cache.
func New(limit int) *Cache {
	return &Cache{limit: limit, order: list.New(), byKey: map[string]*list.Element{}}
}

// Size is the number of bytes of data in the cache.
func (c *Cache) Size() int { return c.size }

// Get returns the data that was last put under key, if it is still there.
func (c *Cache) Get(key string) ([]byte, bool) {
	element, ok := c.byKey[key]
	if !ok {
		return nil, false
	}
	c.order.MoveToFront(element)
	return element.Value.(*entry).data, true
}

// Put stores data under key, in place of what was there. Data that is larger
// than the limit is not stored: the key is then absent, and no other is evicted.
func (c *Cache) Put(key string, data []byte) {
	if element, ok := c.byKey[key]; ok {
		element.Value.(*entry).data = data
		return
	}
	if len(data) > c.limit {
		return
	}
	c.byKey[key] = c.order.PushFront(&entry{key, data})
	c.size += len(data)
	for c.size > c.limit {
		c.remove(c.order.Back())
	}
}

func (c *Cache) remove(element *list.Element) {
	removed := c.order.Remove(element).(*entry)
	delete(c.byKey, removed.key)
	c.size -= len(removed.data)
}
