package profile

import (
	"bytes"
	"cmp"
	"slices"
)

// Which field is the key shows only at the end. So the keyed sample takes an item by each value that could be its key,
// under one bound for all fields. A field with few distinct values then takes next to no room or time.

// offerKeys takes the present item.
func (p *Profiler) offerKeys(hashes itemHashes) {
	if hashes.likeness != 0 && hashes.likeness < p.keyed.bound {
		p.keyed.offer(p, hashes.likeness, hashes)
	}
	for i := range p.values {
		v := &p.values[i]
		hash := scramble(v.hash ^ v.field.salt)
		if hash < p.keyed.bound && v.couldBeKey(v.text) {
			p.keyed.offer(p, hash, hashes)
		}
	}
}

// couldBeKey rules out a time, a list, a truth value and a measurement.
func (s shape) couldBeKey(text []byte) bool {
	if s.isTime || s.several || s.further || !s.kind.hasText() {
		return false
	}
	if len(text) > longestNumber || bytes.IndexByte(text, '.') < 0 {
		return true
	}
	_, isNumber := numberOf(string(text))
	return !isNumber
}

// keyedItem stands for all the items with one key.
type keyedItem struct {
	hash  uint64
	count int64
	item  *sampledItem
}

// byLikeness is the name of the key that repeats go by: the set one, or else all of an item but its times.
const byLikeness = ""

// keys lists the sampled keys of each field, lowest first.
func (t *Totals) keys() map[string][]keyedItem {
	from := &t.keyed
	if t.sample.holdsAll() {
		from = &t.sample
	}
	found, salts := map[string][]keyedItem{}, map[string]uint64{}
	for path := range t.fields {
		salts[path] = saltOf(path)
	}
	for own, item := range from.items {
		isWanted := func(hash uint64) bool { return hash != 0 && (hash == own || from == &t.sample) }
		if isWanted(item.likeness) {
			found[byLikeness] = append(found[byLikeness], keyedItem{hash: item.likeness, count: item.count, item: item})
		}
		texts := item.texts
		for _, c := range item.cells {
			path := item.paths[c.field]
			if hash := scramble(c.hash ^ salts[path]); isWanted(hash) && c.couldBeKey(texts[:c.kept]) {
				found[path] = append(found[path], keyedItem{hash: hash, count: item.count, item: item})
			}
			texts = texts[c.kept:]
		}
	}
	for field, keys := range found {
		found[field] = oneForEachKey(keys)
	}
	return found
}

// oneForEachKey chooses as sample.insert does.
func oneForEachKey(keys []keyedItem) (distinct []keyedItem) {
	slices.SortFunc(keys, func(a, b keyedItem) int {
		return cmp.Or(cmp.Compare(a.hash, b.hash), b.item.bytes()-a.item.bytes(), cmp.Compare(a.item.whole, b.item.whole))
	})
	for _, k := range keys {
		if last := len(distinct) - 1; last >= 0 && distinct[last].hash == k.hash {
			distinct[last].count += k.count
		} else {
			distinct = append(distinct, k)
		}
	}
	return distinct
}

// row has the item's value of each field.
func (i *sampledItem) row() map[string]entry {
	row := make(map[string]entry, len(i.cells))
	for e := range i.entries() {
		if !e.further {
			row[i.paths[e.field]] = e
		}
	}
	return row
}
