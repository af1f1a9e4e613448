package crawl

import "strings"

// Tally counts the values that have each of the commonest shapes, beginnings or endings.
// Where those may not be kept, it is keyed by their PartID.
type Tally map[string]int64

// MaxParts is the most that a tally lists.
const MaxParts = 6

// The shapes of numbers. Whether one has a sign or a fraction is a matter of its value.
const (
	ShapeOfNumber = "9"
	// ShapeOfRounded is that of a long whole number that has been through a float, as in 4.877982793936174e+18.
	ShapeOfRounded = "9.9e+9"
)

// partPrefix is in no part, since a shape has no digit but 9, and a beginning or an ending has none.
const partPrefix = "0"

// PartID stands for a part of a tally. It is so short that it tells next to nothing of it.
func PartID(part string) string {
	const digits = 3
	if IsPartID(part) {
		return part
	}
	return partPrefix + ValueID(part)[:digits]
}

// IsPartID reports whether a key of a tally is no text of the scraper's.
func IsPartID(part string) bool {
	return len(part) == 4 && strings.HasPrefix(part, partPrefix) && strings.Trim(part, "0123456789abcdef") == ""
}

// ByID returns a copy that is keyed by PartID.
func (t Tally) ByID() Tally {
	if len(t) == 0 {
		return nil
	}
	byID := make(Tally, len(t))
	for part, count := range t {
		byID[PartID(part)] += count
	}
	return byID
}
