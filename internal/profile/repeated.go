package profile

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
)

func mostRepeated(keys []keyedItem, most int) (repeated []keyedItem) {
	for _, k := range keys {
		if k.count > 1 {
			repeated = append(repeated, k)
		}
	}
	slices.SortStableFunc(repeated, func(a, b keyedItem) int { return cmp.Compare(b.count, a.count) })
	return repeated[:min(len(repeated), most)]
}

// listRepeated names the items that repeat most. The keyed sample has met every copy of its items, so its counts are exact.
func (t *Totals) listRepeated(p *crawl.Profile, keys []keyedItem, items []*sampledItem, weight int64) {
	if !t.sample.holdsAll() {
		keys = append(slices.Clone(keys), t.oftenMet(keys, items, weight)...)
	}
	for i, k := range mostRepeated(keys, crawl.MaxRepeatedItems) {
		r := crawl.Repeated{Item: t.nameOf(p, k.item), Times: k.count, Estimated: k.hash == 0}
		if i == 0 {
			p.Repeats.Item, p.Repeats.Most, p.Repeats.MostEstimated = r.Item, r.Times, r.Estimated
		} else {
			p.Repeats.Further = append(p.Repeats.Further, r)
		}
	}
}

// oftenMet estimates the copies of the other items, where those differ in something and so the sample has met many. They get no hash.
func (t *Totals) oftenMet(counted []keyedItem, items []*sampledItem, all int64) (estimated []keyedItem) {
	met, weights := map[uint64]int{}, map[uint64]int64{}
	for _, item := range items {
		met[item.likeness]++
		weights[item.likeness] += item.count
	}
	for _, k := range counted {
		delete(met, k.hash)
	}
	for _, item := range items {
		if item.likeness != 0 && met[item.likeness] >= fewestMet {
			times := min(scaled(weights[item.likeness], t.items, all), t.repeats.added)
			estimated = append(estimated, keyedItem{count: times, item: item})
			delete(met, item.likeness)
		}
	}
	return estimated
}

// nameOf falls back on the item's value in the field that has the most distinct ones.
func (t *Totals) nameOf(p *crawl.Profile, item *sampledItem) string {
	name, most, row := string(item.name), int64(0), item.row()
	for i := range p.Fields {
		f := &p.Fields[i]
		e, has := row[f.Name]
		if len(item.name) == 0 && has && f.Distinct > most && f.Stamp == "" && !t.isPrivate(f.Name) {
			name, most = f.Name+" "+e.text, f.Distinct
		}
	}
	return shown(name, crawl.MaxItemNameBytes)
}
