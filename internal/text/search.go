package text

import (
	"slices"
	"strings"
)

// ContainsFold reports whether any of the texts holds what a user searches for, whatever its case.
func ContainsFold(query string, texts ...string) bool {
	query = strings.ToLower(strings.TrimSpace(query))
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), query) })
}
