package profile

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
)

// group is the entries that have one value.
type group struct {
	first entry
	// weight counts the items that have it, and sampled those of them that differ.
	weight, sampled int64
	last            *sampledItem
}

// groups returns the commonest first.
func (c column) groups() (groups []group) {
	places := map[uint64]int{}
	for _, e := range c {
		place, known := places[e.hash]
		if !known {
			place, groups = len(groups), append(groups, group{first: e})
			places[e.hash] = place
		}
		if g := &groups[place]; g.last != e.item {
			g.weight, g.sampled, g.last = g.weight+e.item.count, g.sampled+1, e.item
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.weight, a.weight) })
	return groups
}

func (g group) key() string { return shownAsKey(g.first.text, g.first.hash) }

const fewListed = 3

// describeCommon lists many values only of a field that may hold categories.
func (c column) describeCommon(f *crawl.FieldProfile, isEstimate bool) {
	const (
		manyListed = 32
		// A field may hold categories if a value has categoryShare. Under listedShare, one is not worth its room.
		categoryShare, listedShare = 0.03, 0.01
		// A commonest value that is rarer than this needs no example.
		takeoverShare = 0.06
		// A value that a sample has met more seldom may be far rarer than it seems.
		fewestSampled = 5
	)
	groups, weight := c.where(entry.isPlain).groups(), c.weight()
	if len(groups) == 0 {
		return
	}
	share := func(g group) float64 { return float64(g.weight) / float64(weight) }
	room := fewListed
	if f.HoldsLabels() && share(groups[0]) >= categoryShare {
		room = manyListed
	}
	listsAll := room == manyListed && len(groups) <= room && int64(len(groups)) <= weight/2
	most := f.Values
	if f.Entries == 0 {
		most -= f.Distinct - 1
	}
	f.Common = map[string]int64{}
	for i, g := range groups[:min(len(groups), room)] {
		if !listsAll && (g.weight < 2 || i > 0 && share(g) < listedShare) {
			break
		}
		if listsAll || !isEstimate || g.sampled >= fewestSampled {
			f.Common[g.key()] = min(scaled(g.weight, f.Values, weight), most)
		}
	}
	if groups[0].weight > 1 && share(groups[0]) >= takeoverShare {
		column{groups[0].first}.exemplify(f, crawl.TraitCommonest)
	}
}

// listRepeatedValues is for a large feed in which no value is common. It takes exact counts of some that repeat.
func listRepeatedValues(f *crawl.FieldProfile, keys []keyedItem) {
	for _, k := range mostRepeated(keys, fewListed) {
		e := k.item.row()[f.Name]
		f.Common[shownAsKey(e.text, e.hash)] = k.count
	}
}
