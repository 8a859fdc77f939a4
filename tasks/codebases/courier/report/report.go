// Package report prints statistics for people.
package report

import (
	"fmt"
	"slices"
	"strings"

	"courier/queue"
	"courier/stats"
)

// Render returns the queue's depth, then each kind's figures and errors in
// alphabetical order.
func Render(depth queue.Depth, snapshot stats.Snapshot) string {
	var out strings.Builder
	fmt.Fprintf(&out, "queue: %d due, %d waiting\n", depth.Due, depth.Waiting)
	for _, name := range sortedKeys(snapshot) {
		kind := snapshot[name]
		fmt.Fprintf(&out, "%s: %d succeeded, %d retried, %d failed, %d cancelled, %d expired; median %v, p95 %v\n",
			name, kind.Counts[stats.Succeeded], kind.Counts[stats.Retried], kind.Counts[stats.Failed],
			kind.Counts[stats.Cancelled], kind.Counts[stats.Expired], kind.Median, kind.P95)
		for _, message := range sortedKeys(kind.Errors) {
			fmt.Fprintf(&out, "  %d x %q\n", kind.Errors[message], message)
		}
	}
	return out.String()
}

func sortedKeys[V any](m map[string]V) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
