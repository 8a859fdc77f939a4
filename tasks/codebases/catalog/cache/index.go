package cache

import "slices"

// tagIndex maps each tag to the keys that carry it.
type tagIndex map[string][]string

func (ix tagIndex) add(key string, tags []string) {
	for _, tag := range tags {
		if !slices.Contains(ix[tag], key) {
			ix[tag] = append(ix[tag], key)
		}
	}
}

func (ix tagIndex) remove(key string, tags []string) {
	for _, tag := range tags {
		if at := slices.Index(ix[tag], key); at >= 0 {
			ix[tag] = slices.Delete(ix[tag], at, at+1)
		}
		if len(ix[tag]) == 0 {
			delete(ix, tag)
		}
	}
}

// keys lists the keys that carry tag, oldest first.
func (ix tagIndex) keys(tag string) []string {
	return slices.Clone(ix[tag])
}
