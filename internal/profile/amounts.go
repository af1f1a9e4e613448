package profile

import (
	"cmp"
	"math"
	"slices"
	"sort"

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
	const nearFactor = 2
	least, greatest := slices.MinFunc(amounts, byValue), slices.MaxFunc(amounts, byValue)
	f.Range = &crawl.Range{Min: least.value, Median: rank(amounts).at(0.5), Max: greatest.value}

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
	sorted := rank(sizes)
	median := sorted.at(0.5)
	f.Scale = new(powerOf(median))
	// By chance alone, the median's rank varies by the root of the count: that is two standard deviations.
	chance := 1 / math.Sqrt(float64(len(sizes)))
	f.ScaleBounds = &[2]float64{powerOf(sorted.at(0.5 - chance)), powerOf(sorted.at(0.5 + chance))}
	near := slices.IndexFunc(sizes, func(a amount) bool { return a.value >= median/nearFactor && a.value/nearFactor <= median })
	column{sizes[near].entry}.exemplify(f, crawl.TraitUsualSize)
}

func powerOf(size float64) float64 {
	const precision = 1e4
	return math.Round(math.Log10(size)*precision) / precision
}

// ranking is amounts in order, each with the number of items that have it or a smaller one.
type ranking []ranked

type ranked struct {
	value float64
	upTo  int64
}

func rank(amounts []amount) ranking {
	r := make(ranking, len(amounts))
	for i, a := range amounts {
		r[i] = ranked{value: a.value, upTo: a.item.count}
	}
	slices.SortFunc(r, func(a, b ranked) int { return cmp.Compare(a.value, b.value) })
	for i := 1; i < len(r); i++ {
		r[i].upTo += r[i-1].upTo
	}
	return r
}

// at is the first amount by which a share of the items is reached. So a median is the lower of two in the middle.
func (r ranking) at(share float64) float64 {
	last := len(r) - 1
	wanted := share * float64(r[last].upTo)
	return r[sort.Search(last, func(i int) bool { return float64(r[i].upTo) >= wanted })].value
}
