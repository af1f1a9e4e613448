package profile

import (
	"iter"
	"slices"
	"unicode/utf8"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/textfile"
)

// entry is a sampled value, with the item that it is from.
type entry struct {
	*cell
	text string
	item *sampledItem
}

// column is one field's sampled values, in the order of the sample.
type column []entry

// columnsOf gives each field's value in each item, and its entries: those of a list, or else the value.
func columnsOf(items []*sampledItem) (values, entries map[string]column) {
	const fewEntries = 32
	values, entries = map[string]column{}, map[string]column{}
	for _, item := range items {
		for e := range item.entries() {
			path := item.paths[e.field]
			c := entries[path]
			if len(c) == cap(c) && len(c) >= fewEntries { // it is no rare field
				c = slices.Grow(c, max(len(items)-len(c), len(c)))
			}
			entries[path] = append(c, e)
		}
	}
	for path, c := range entries {
		values[path] = c.where(func(e entry) bool { return !e.further })
		entries[path] = c.where(func(e entry) bool { return !e.several })
	}
	return values, entries
}

// entries gives one for each cell.
func (i *sampledItem) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		texts := string(i.texts)
		for j := range i.cells {
			c := &i.cells[j]
			e := entry{cell: c, text: texts[:c.kept], item: i}
			texts = texts[c.kept:]
			if !c.kind.isPlain() {
				e.text = string(objectText)
			} else if !utf8.ValidString(e.text) {
				e.text = textfile.ToUTF8(withoutCutRune(e))
			}
			if !yield(e) {
				return
			}
		}
	}
}

// withoutCutRune keeps a cut from making UTF-8 look garbled.
func withoutCutRune(c entry) []byte {
	end := len(c.text)
	for c.cutBytes > 0 && end > len(c.text)-utf8.UTFMax {
		end--
		if utf8.RuneStart(c.text[end]) {
			break
		}
	}
	return []byte(c.text[:end])
}

// where copies nothing if all or none hold, as is usual.
func (c column) where(holds func(entry) bool) column {
	first := slices.IndexFunc(c, func(e entry) bool { return !holds(e) })
	if first < 0 {
		return c
	}
	part := c[:first:first]
	for _, e := range c[first+1:] {
		if holds(e) {
			part = append(part, e)
		}
	}
	return part
}

func (c column) whereText(holds func(string) bool) column {
	return c.where(func(e entry) bool { return holds(e.text) })
}

// weight counts the items that the values are from.
func (c column) weight() (sum int64) {
	for i, e := range c {
		if i == 0 || e.item != c[i-1].item {
			sum += e.item.count
		}
	}
	return sum
}

// size counts the values in all the copies of their items.
func (c column) size() (sum int64) {
	for _, e := range c {
		sum += e.item.count
	}
	return sum
}

func (e entry) length() int64 { return int64(utf8.RuneCountInString(e.text)) + int64(e.cutBytes) }

func (e entry) isPlain() bool { return e.kind.isPlain() }

// exemplify makes the first value the example of a trait.
func (c column) exemplify(f *crawl.FieldProfile, trait crawl.Trait) {
	if len(c) > 0 {
		f.Examples[trait] = crawl.Example{Item: string(c[0].item.name), Value: c[0].text}
	}
}

// describe fills in what the sample tells of a field, from its entries.
func (c column) describe(f *crawl.FieldProfile, values column, isEstimate bool) {
	if len(c) == 0 {
		return
	}
	count := func(part column, trait crawl.Trait) int64 {
		part.exemplify(f, trait)
		return scaled(part.weight(), f.Values, c.weight())
	}
	others := c.whereText(func(value string) bool {
		_, isNumber := numberOf(value)
		return !isNumber
	})
	f.Numbers = f.Values - count(others, crawl.TraitNoNumber)
	others.describeFormatted(f)
	f.Markup = count(others.whereText(hasMarkup), crawl.TraitMarkup)
	f.Garbled = count(others.whereText(isGarbled), crawl.TraitGarbled)

	plain := c.where(entry.isPlain)
	if len(plain) == 0 {
		f.Distinct = 0
		return
	}
	f.Length = others.meanLength()
	amounts := plain.amounts()
	groups := plain.groups()
	distinct := len(groups)
	if len(values) < len(c) { // of whole lists
		distinct = len(values.where(entry.isPlain).groups())
	}
	f.Distinct = min(max(f.Distinct, int64(distinct)), f.Values)
	f.Stamp = plain.stamp(f, amounts)
	// A few amounts among texts, such as a title "1984", say nothing of the field's scale.
	if f.Stamp != crawl.StampTime && 2*len(amounts) >= len(plain) {
		describeAmounts(f, amounts)
	}
	plain.describeForms(f, values, groups)
	describeCommon(f, groups, c.weight(), isEstimate)
}

// describeFormatted takes the values that are no numbers. Where many are no amounts either, their example is one of those.
func (c column) describeFormatted(f *crawl.FieldProfile) {
	const manyShare = 0.2
	texts := c.whereText(func(value string) bool {
		_, isAmount := amountOf(value)
		return !isAmount
	})
	f.Formatted = scaled(c.weight()-texts.weight(), f.Values-f.Numbers, c.weight())
	if float64(texts.weight()) >= manyShare*float64(c.weight()) {
		texts.exemplify(f, crawl.TraitNoNumber)
	}
}

func (c column) meanLength() int64 {
	var sum int64
	for _, e := range c {
		sum += e.item.count * e.length()
	}
	return scaled(sum, 1, c.size())
}

// stamp is empty for a field that has content of its own.
func (c column) stamp(f *crawl.FieldProfile, amounts []amount) crawl.Stamp {
	const nearlyAll = 0.9
	mostly := func(part column) bool { return float64(len(part)) >= nearlyAll*float64(len(c)) }
	unique := float64(f.Distinct) >= nearlyAll*float64(f.Values)
	switch {
	case mostly(c.where(func(e entry) bool { return e.isTime })):
		return crawl.StampTime
	case mostly(c.whereText(isDate)):
		return crawl.StampDate
	case unique && mostly(c.whereText(isRandomID)):
		return crawl.StampID
	case unique && len(amounts) == len(c) && areSerial(amounts, f.Values):
		return crawl.StampSerial
	}
	return ""
}
