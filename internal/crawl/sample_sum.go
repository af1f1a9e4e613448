package crawl

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// SampleBy is nil unless one of the samples is by the key.
func SampleBy(key []string, samples []Sample) *Sample {
	for i := range samples {
		if slices.Equal(samples[i].Key, key) {
			return &samples[i]
		}
	}
	return nil
}

// Reach is the hash up to which the sample has every key of its feed.
func (s *Sample) Reach() int64 {
	if s.Whole {
		return math.MaxUint32
	}
	return int64(s.Hashes[len(s.Hashes)-1])
}

// sampled is one item of a sample.
type sampled struct {
	*Sample
	place int
}

func (i sampled) hash() uint32 { return i.Hashes[i.place] }

// plus is the lowest of both, as far as both reach. It shows no values.
func (s *Sample) plus(other *Sample) Sample {
	reach := min(s.Reach(), other.Reach())
	var items []sampled
	for _, from := range []*Sample{s, other} {
		for place, hash := range from.Hashes {
			if int64(hash) <= reach {
				items = append(items, sampled{Sample: from, place: place})
			}
		}
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.Columns)), maps.Keys(other.Columns))
	slices.Sort(names)
	names = slices.Compact(names)
	// Of two items with one key, the same one must stay whichever part comes first.
	slices.SortFunc(items, func(a, b sampled) int {
		if a.hash() != b.hash() {
			return cmp.Compare(a.hash(), b.hash())
		}
		return strings.Compare(a.row(names), b.row(names))
	})
	items = slices.CompactFunc(items, func(a, b sampled) bool { return a.hash() == b.hash() })

	sum := Sample{Key: s.Key, Whole: s.Whole && other.Whole && len(items) <= MaxSampleItems, Columns: map[string]Column{}}
	items = items[:min(len(items), MaxSampleItems)]
	for _, item := range items {
		sum.Hashes = append(sum.Hashes, item.hash())
	}
	for _, name := range names {
		sum.Columns[name] = columnOf(items, name, s.Columns[name], other.Columns[name])
	}
	return sum
}

func (i sampled) row(names []string) string {
	var row strings.Builder
	for _, name := range names {
		row.WriteString(lettersAt(i.Columns[name].Cells, i.place, 1))
	}
	return row.String()
}

func lettersAt(column string, place, width int) string {
	if column == "" {
		return strings.Repeat(string(NoCell), width)
	}
	return column[place*width : (place+1)*width]
}

func columnOf(items []sampled, name string, a, b Column) (c Column) {
	var cells, amounts strings.Builder
	for _, item := range items {
		cells.WriteString(lettersAt(item.Columns[name].Cells, item.place, 1))
		amounts.WriteString(lettersAt(item.Columns[name].Amounts, item.place, 2))
	}
	if a.Cells != "" || b.Cells != "" {
		c.Cells = cells.String()
	}
	if a.Private || b.Private {
		return c.private()
	}
	if a.Amounts != "" || b.Amounts != "" {
		c.Amounts = amounts.String()
	}
	return c
}
