package profile

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
)

// describeEqual counts the items in which two fields have one value. Fields with few values often do by chance.
func describeEqual(p *crawl.Profile, items []*sampledItem) {
	const lookedAt, listedShare = 256, 0.3
	varied := map[string]bool{}
	for i := range p.Fields {
		varied[p.Fields[i].Name] = p.Fields[i].IsVaried()
	}
	var weight int64
	counts, holders := map[[2]string]int64{}, map[uint64][]string{}
	for _, item := range items[:min(len(items), lookedAt)] {
		clear(holders)
		for i := range item.cells {
			c := &item.cells[i]
			name := item.paths[c.field]
			if c.further || !c.kind.isPlain() || !varied[name] {
				continue
			}
			for _, other := range holders[c.hash] {
				counts[[2]string{min(name, other), max(name, other)}] += item.count
			}
			holders[c.hash] = append(holders[c.hash], name)
		}
		weight += item.count
	}
	for pair, count := range counts {
		f, other := p.Field(pair[0]), p.Field(pair[1])
		inAll, both := scaled(count, p.Items, weight), min(f.Values, other.Values)
		if f == other || float64(inAll) < listedShare*float64(both) {
			continue
		}
		if f.Equal == nil {
			f.Equal = map[string]int64{}
		}
		f.Equal[other.Name] = min(inAll, both)
	}
}

// category is the sampled items that have one value in a field.
type category struct {
	by, value string
	items     []*sampledItem
	weight    int64
}

// categoriesOf lists those that are large enough to show a fault, and leave other items to compare with.
func (t *Totals) categoriesOf(p *crawl.Profile, entries map[string]column, weight int64) (categories []category) {
	const fewestItems, most = 5, 200
	for i := range p.Fields {
		f := &p.Fields[i]
		isSet := slices.Contains(t.options.SegmentBy, f.Name)
		if f.Top() < fewestItems || !isSet && (t.options.SegmentBy != nil || !f.HoldsLabels()) {
			continue
		}
		places := map[uint64]int{}
		for _, g := range entries[f.Name].groups() {
			if g.sampled >= fewestItems && g.weight < weight && f.Common[g.key()] > 0 && len(categories) < most {
				places[g.first.hash] = len(categories)
				categories = append(categories, category{by: f.Name, value: g.key(), weight: g.weight})
			}
		}
		for _, e := range entries[f.Name] {
			place, listed := places[e.hash]
			if listed && !slices.Contains(lastOf(categories[place].items), e.item) {
				categories[place].items = append(categories[place].items, e.item)
			}
		}
	}
	return categories
}

func lastOf[T any](values []T) []T { return values[max(0, len(values)-1):] }

// faultyItems gives the items that have each trait. A shape is odd if most of the field's values have another.
func faultyItems(f *crawl.FieldProfile, entries column, items []*sampledItem, weight int64) map[crawl.Trait]map[*sampledItem]bool {
	const usualShare = 0.7
	faulty := map[crawl.Trait]map[*sampledItem]bool{}
	mark := func(trait crawl.Trait, holds func(string) bool) {
		faulty[trait] = map[*sampledItem]bool{}
		for _, e := range entries.whereText(holds) {
			faulty[trait][e.item] = true
		}
	}
	if f.Markup > 0 {
		mark(crawl.TraitMarkup, hasMarkup)
	}
	if f.Garbled > 0 {
		mark(crawl.TraitGarbled, isGarbled)
	}
	for usual, count := range f.Shapes {
		// Words make shapes of their own, but a number, an amount or a date has one.
		if float64(count) >= usualShare*float64(f.AllEntries()) && count < f.AllEntries() && strings.Contains(usual, "9") {
			mark(crawl.TraitOddShape, func(value string) bool { return shapeOf(strings.TrimSpace(value)) != usual })
		}
	}
	if entries.weight() < weight {
		missing := make(map[*sampledItem]bool, len(items))
		for _, item := range items {
			missing[item] = true
		}
		for _, e := range entries {
			delete(missing, e.item)
		}
		faulty[crawl.TraitMissing] = missing
	}
	return faulty
}

// faultsOf lists the traits that a field has in most of a category, and in under half as many of the other items.
func faultsOf(f *crawl.FieldProfile, entries column, items []*sampledItem, categories []category, weight, all int64) (faults []crawl.Fault) {
	if len(categories) == 0 {
		return nil
	}
	for trait, faulty := range faultyItems(f, entries, items, weight) {
		var total int64
		for item := range faulty {
			total += item.count
		}
		for _, c := range categories {
			var count int64
			for _, item := range c.items {
				if faulty[item] {
					count += item.count
				}
			}
			if c.by != f.Name && crawl.IsConfined(count, c.weight, total-count, weight-c.weight) {
				faults = append(faults, crawl.Fault{
					Trait: trait, By: c.by, ID: crawl.ValueID(c.value), Category: c.value,
					Items: scaled(count, all, weight), Of: scaled(c.weight, all, weight),
				})
			}
		}
	}
	slices.SortFunc(faults, func(a, b crawl.Fault) int {
		return cmp.Or(cmp.Compare(b.Items, a.Items), cmp.Compare(a.Of, b.Of),
			cmp.Compare(a.Trait, b.Trait), strings.Compare(a.By, b.By), strings.Compare(a.ID, b.ID))
	})
	return faults[:min(len(faults), crawl.MaxFaults)]
}
