package profile

import (
	"cmp"
	"math"
	"slices"

	"crawlwatch/internal/crawl"
)

// amount is a sampled value that has a size.
type amount struct {
	entry
	value float64
}

func (c column) amounts() (amounts []amount) {
	for _, e := range c {
		value, is := amountOf(e.text)
		if is {
			amounts = append(amounts, amount{entry: e, value: value})
		}
	}
	return amounts
}

func byValue(a, b amount) int { return cmp.Compare(a.value, b.value) }

// areSerial reports whether some amounts are from a run of whole numbers with few gaps.
func areSerial(amounts []amount, values int64) bool {
	const fewest, sparsest = 5, 1.5
	hasFraction := slices.ContainsFunc(amounts, func(a amount) bool { return a.value != math.Trunc(a.value) })
	span := slices.MaxFunc(amounts, byValue).value - slices.MinFunc(amounts, byValue).value
	return values >= fewest && !hasFraction && span < sparsest*float64(values)
}

func describeAmounts(f *crawl.FieldProfile, amounts []amount) {
	const precision, nearFactor = 1e4, 2
	least, greatest := slices.MinFunc(amounts, byValue), slices.MaxFunc(amounts, byValue)
	f.Range = &crawl.Range{Min: least.value, Median: medianOf(amounts), Max: greatest.value}

	// Sizes have no sign and leave out 0, or a field of gains and losses would swing by any factor.
	var sizes []amount
	for _, a := range amounts {
		if a.value != 0 {
			sizes = append(sizes, amount{entry: a.entry, value: math.Abs(a.value)})
		}
	}
	if len(sizes) == 0 {
		return
	}
	median := medianOf(sizes)
	f.Scale = new(math.Round(math.Log10(median)*precision) / precision)
	near := slices.IndexFunc(sizes, func(a amount) bool { return a.value >= median/nearFactor && a.value/nearFactor <= median })
	column{sizes[near].entry}.exemplify(f, crawl.TraitUsualSize)
}

// medianOf is one of the values: the lower of two in the middle.
func medianOf(amounts []amount) float64 {
	type weighed struct {
		value float64
		count int64
	}
	var total int64
	sorted := make([]weighed, len(amounts))
	for i, a := range amounts {
		sorted[i] = weighed{value: a.value, count: a.item.count}
		total += a.item.count
	}
	slices.SortFunc(sorted, func(a, b weighed) int { return cmp.Compare(a.value, b.value) })
	i, below := 0, sorted[0].count
	for 2*below < total {
		i++
		below += sorted[i].count
	}
	return sorted[i].value
}
