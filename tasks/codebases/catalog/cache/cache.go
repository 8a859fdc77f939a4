// Package cache is a read-through LRU cache whose entries are dropped by tag.
package cache

import "container/list"

type entry[V any] struct {
	key   string
	value V
	tags  []string
}

// Cache holds a bounded number of values. It is not safe for concurrent use.
type Cache[V any] struct {
	capacity int
	entries  map[string]*list.Element
	recency  *list.List // most recently used first
	index    tagIndex
}

// New returns a cache with room for capacity entries.
func New[V any](capacity int) *Cache[V] {
	c := &Cache[V]{capacity: capacity}
	c.Clear()
	return c
}

// Len is the number of entries held.
func (c *Cache[V]) Len() int { return len(c.entries) }

// Fetch returns the value for key. On a miss it calls load and files the
// result under tags. Errors are not cached.
func (c *Cache[V]) Fetch(key string, tags []string, load func() (V, error)) (V, error) {
	if element, ok := c.entries[key]; ok {
		c.recency.MoveToFront(element)
		return element.Value.(entry[V]).value, nil
	}
	value, err := load()
	if err != nil {
		return value, err
	}
	c.entries[key] = c.recency.PushFront(entry[V]{key, value, tags})
	c.index.add(key, tags)
	if c.Len() > c.capacity {
		c.Delete(c.recency.Back().Value.(entry[V]).key)
	}
	return value, nil
}

// Delete drops one entry, if it is present.
func (c *Cache[V]) Delete(key string) {
	element, ok := c.entries[key]
	if !ok {
		return
	}
	dropped := c.recency.Remove(element).(entry[V])
	delete(c.entries, key)
	c.index.remove(key, dropped.tags)
}

// Invalidate drops every entry that carries one of the tags.
func (c *Cache[V]) Invalidate(tags ...string) {
	for _, tag := range tags {
		for _, key := range c.index.keys(tag) {
			c.Delete(key)
		}
	}
}

// Clear drops everything.
func (c *Cache[V]) Clear() {
	c.entries = map[string]*list.Element{}
	c.recency = list.New()
	c.index = tagIndex{}
}
