package product

import "strings"

// NormalizeCategory turns " Kitchen / Knives/" into "kitchen/knives".
func NormalizeCategory(path string) string {
	var parts []string
	for _, part := range strings.Split(strings.ToLower(path), "/") {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "/")
}

// Lineage lists a category and those above it, ending with the root, "".
func Lineage(path string) []string {
	var lineage []string
	for path != "" {
		lineage = append(lineage, path)
		path = path[:max(0, strings.LastIndex(path, "/"))]
	}
	return append(lineage, "")
}

// Within reports whether path is the given category or lies below it.
func Within(path, category string) bool {
	return category == "" || path == category || strings.HasPrefix(path, category+"/")
}
