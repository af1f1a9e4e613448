package profile

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
)

// group is the entries that have one value.
type group struct {
	first entry
	place int
	// weight counts the items that have it, sampled those of them that differ, and size the entries.
	weight, sampled, size int64
	last                  *sampledItem
}

// groups returns the commonest first.
func (c column) groups() (groups []group) {
	places := map[uint64]int{}
	for _, e := range c {
		place, known := places[e.hash]
		if !known {
			place, groups = len(groups), append(groups, group{first: e, place: len(groups)})
			places[e.hash] = place
		}
		g := &groups[place]
		g.size += e.item.count
		if g.last != e.item {
			g.weight, g.sampled, g.last = g.weight+e.item.count, g.sampled+1, e.item
		}
	}
	slices.SortFunc(groups, func(a, b group) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.place-b.place) })
	return groups
}

func (g group) key() string { return shownAsKey(g.first.text, g.first.hash) }

const (
	fewListed = 3
	// What a sample has met more seldom than this may be far rarer than it seems.
	fewestMet = 5
)

// describeCommon lists many values only of a field that may hold categories.
func describeCommon(f *crawl.FieldProfile, groups []group, weight int64, isEstimate bool) {
	const (
		manyListed = 32
		// A field may hold categories if a value has categoryShare. Under listedShare, one is not worth its room.
		categoryShare, listedShare = 0.03, 0.01
		// A commonest value that is rarer than this needs no example.
		takeoverShare = 0.06
	)
	share := func(g group) float64 { return float64(g.weight) / float64(weight) }
	room := fewListed
	if f.HoldsLabels() && share(groups[0]) >= categoryShare {
		room = manyListed
	}
	listsAll := room == manyListed && len(groups) <= room && int64(len(groups)) <= weight/2
	listsAll = listsAll || weight == 1 // so that runs of one item each can show that they share a value
	most := f.Values
	if f.Entries == 0 && !isEstimate { // an estimate of the distinct values is too rough to bound a count
		most -= f.Distinct - 1
	}
	f.Common = map[string]int64{}
	for i, g := range groups[:min(len(groups), room)] {
		if !listsAll && (g.weight < 2 || i >= fewListed && share(g) < listedShare) {
			break
		}
		if listsAll || !isEstimate || g.sampled >= fewestMet {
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
