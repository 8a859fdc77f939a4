package paging

// Pages is how many pages it takes to show all the items.
func Pages(items, perPage int) int {
	return items / perPage
}
