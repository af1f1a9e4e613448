package finding

// A finding's words name no item. Whatever else they have from a scraper stands in double quotes or follows one of
// these, so that it can be told from the rules' own words when a message is to leave the machine.
const (
	EndedWith   = "It ended with: "
	MetError    = "The error: "
	SharedError = "the error "
	InPhase     = "in phase "
)

// manyItems is how many must have a text in common before it is no longer about any one of them.
const manyItems = 10

// IsCommonValue reports whether a value that this many of the items have may be quoted.
func IsCommonValue(count, items float64) bool {
	const leastShare = 0.05 // a count may be scaled up from one or two items of a sample
	return count >= max(manyItems, leastShare*items)
}

// IsCommonField reports whether a field that this many of the items have may be named. A rare one's key may be data.
func IsCommonField(count, items float64) bool { return count >= manyItems || count > items/2 }
