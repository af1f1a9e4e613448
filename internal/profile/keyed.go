package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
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
		if hash < p.keyed.bound && v.couldBeKey(string(v.text[:min(len(v.text), longestNumber+1)])) {
			p.keyed.offer(p, hash, hashes)
		}
	}
}

// couldBeKey rules out a time, a list, a truth value and a measurement.
func (s shape) couldBeKey(text string) bool {
	if s.isTime || s.several || s.further || !s.kind.hasText() {
		return false
	}
	if !strings.Contains(text, ".") {
		return true
	}
	_, isNumber := numberOf(text)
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
		add := func(field string, hash uint64) {
			if hash != 0 && (hash == own || from == &t.sample) {
				found[field] = append(found[field], keyedItem{hash: hash, count: item.count, item: item})
			}
		}
		add(byLikeness, item.likeness)
		for e := range item.entries() {
			path := item.paths[e.field]
			if e.couldBeKey(e.text) {
				add(path, scramble(e.hash^salts[path]))
			}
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

func mostRepeated(keys []keyedItem, most int) (repeated []keyedItem) {
	for _, k := range keys {
		if k.count > 1 {
			repeated = append(repeated, k)
		}
	}
	slices.SortStableFunc(repeated, func(a, b keyedItem) int { return cmp.Compare(b.count, a.count) })
	return repeated[:min(len(repeated), most)]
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

// describeSamples shares out the room. The likeliest key gets most of it, and the judge finds out which one lasts.
func (t *Totals) describeSamples(p *crawl.Profile, keys map[string][]keyedItem) {
	const (
		// A stored run has room for this many letters, of which a key's hash takes as much as keyLetters.
		room, keyLetters = 4400, 5
		fewestItems      = 24
	)
	width := keyLetters
	for i := range p.Fields {
		width++
		if keepsAmounts(&p.Fields[i]) {
			width += 2
		}
	}
	candidates := t.possibleKeys(p, keys)
	further := max(room/width/6, fewestItems)
	for i, field := range candidates {
		items, shown := min(further, crawl.MaxSampleItems), 1
		if i == 0 {
			items = min(max(room/width-further*(len(candidates)-1), 2*fewestItems), crawl.MaxSampleItems)
			shown = crawl.MaxShownItems
		}
		s := crawl.Sample{Key: []string{field}, Whole: t.sample.holdsAll() && len(keys[field]) <= items}
		if field == byLikeness {
			s.Key = t.options.Key
		}
		fillSample(&s, p, keys[field][:min(len(keys[field]), items)], shown)
		p.Samples = append(p.Samples, s)
	}
}

// possibleKeys goes by nothing that varies from run to run, so that each run has the same ones.
func (t *Totals) possibleKeys(p *crawl.Profile, keys map[string][]keyedItem) (fields []string) {
	const nearlyUnique = 0.9
	if t.options.Key != nil && !slices.ContainsFunc(t.options.Key, t.isPrivate) && keys[byLikeness] != nil {
		return []string{byLikeness}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		f := p.Field(name)
		if f != nil && float64(f.Distinct) >= nearlyUnique*float64(p.Repeats.Distinct) && !f.TellsWhen() && !t.isPrivate(name) {
			fields = append(fields, name)
		}
	}
	slices.SortStableFunc(fields, func(a, b string) int { return rankAsKey(p.Field(a)) - rankAsKey(p.Field(b)) })
	if fields == nil && t.options.Key == nil && keys[byLikeness] != nil {
		return []string{byLikeness}
	}
	return fields[:min(len(fields), crawl.MaxSamples)]
}

// rankAsKey puts first what names an item, then texts, then numbers, and last what a database may have made up.
func rankAsKey(f *crawl.FieldProfile) int {
	named := len(crawl.IdentityKeys)
	rank := slices.Index(crawl.IdentityKeys, strings.ToLower(f.Name))
	switch {
	case f.Stamp != "" && rank >= 0:
		return named + 1
	case f.Stamp != "":
		return named + 3
	case rank >= 0:
		return rank
	case f.Scale == nil:
		return named
	}
	return named + 2
}

func fillSample(s *crawl.Sample, p *crawl.Profile, keys []keyedItem, shown int) {
	const keptBits = 32
	rows := make([]map[string]entry, len(keys))
	for i, k := range keys {
		s.Hashes, rows[i] = append(s.Hashes, uint32(k.hash>>(64-keptBits))), k.item.row()
	}
	if s.Key == nil { // an item that has changed is another
		return
	}
	s.Columns = map[string]crawl.Column{}
	for i := range p.Fields {
		if f := &p.Fields[i]; f.Distinct > 0 {
			s.Columns[f.Name] = columnOf(f, keys, rows, shown)
		}
	}
}

func keepsAmounts(f *crawl.FieldProfile) bool {
	return f.Scale != nil && f.Entries == 0 && f.Stamp == "" && f.IsVaried()
}

func columnOf(f *crawl.FieldProfile, keys []keyedItem, rows []map[string]entry, shownItems int) (c crawl.Column) {
	var cells, amounts []byte
	for i, row := range rows {
		e, has := row[f.Name]
		cells = append(cells, crawl.NoCell)
		if has {
			cells[i] = crawl.CellOf(scramble(e.hash ^ keys[i].hash))
		}
		if keepsAmounts(f) {
			amount, _ := amountOf(e.text)
			amounts = crawl.AppendAmount(amounts, amount)
		}
		if i < shownItems {
			c.Values = append(c.Values, e.shown())
		}
	}
	c.Cells, c.Amounts = string(cells), string(amounts)
	return c
}

// shown is empty for no value. Of a list it gives the first entry, and counts the others.
func (e entry) shown() string {
	if e.cell == nil {
		return ""
	}
	more := ""
	if e.several {
		more = " and " + text.Number(int(e.entries)-1) + " more"
	}
	return shown(e.text, crawl.MaxValueBytes-len(more)) + more
}
