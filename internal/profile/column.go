package profile

import (
	"cmp"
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

func columnsOf(items []*sampledItem) map[string]column {
	columns := map[string]column{}
	for _, item := range items {
		texts := string(item.texts)
		for i := range item.cells {
			c := &item.cells[i]
			e := entry{cell: c, text: texts[:c.kept], item: item}
			texts = texts[c.kept:]
			if !c.kind.isPlain() {
				e.text = string(objectText)
			} else if !utf8.ValidString(e.text) {
				e.text = textfile.ToUTF8(withoutCutRune(e))
			}
			path := item.paths[c.field]
			columns[path] = append(columns[path], e)
		}
	}
	return columns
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

// weight counts the items that the values stand for.
func (c column) weight() (sum int64) {
	for _, e := range c {
		sum += e.item.count
	}
	return sum
}

// exemplify makes the first value the example of a trait.
func (c column) exemplify(f *crawl.FieldProfile, trait crawl.Trait) {
	if len(c) > 0 {
		f.Examples[trait] = crawl.Example{Item: string(c[0].item.name), Value: c[0].text}
	}
}

// describe fills in what the sample tells of a field.
func (c column) describe(f *crawl.FieldProfile) {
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

	plain := c.where(func(e entry) bool { return e.kind.isPlain() })
	if len(plain) == 0 {
		f.Distinct = 0
		return
	}
	f.Length = others.meanLength()
	amounts := plain.amounts()
	groups := plain.groups()
	f.Distinct = min(max(f.Distinct, int64(len(groups))), f.Values)
	f.Stamp = plain.stamp(f, amounts)
	// A few amounts among texts, such as a title "1984", say nothing of the field's scale.
	if f.Stamp != crawl.StampTime && 2*len(amounts) >= len(plain) {
		describeAmounts(f, amounts)
	}
	describeCommon(f, groups, c.weight())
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
		sum += e.item.count * (int64(utf8.RuneCountInString(e.text)) + int64(e.cutBytes))
	}
	return scaled(sum, 1, c.weight())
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

// group is the entries that have one value.
type group struct {
	first  entry
	weight int64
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
		groups[place].weight += e.item.count
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.weight, a.weight) })
	return groups
}

// describeCommon lists many values only of a field that may hold categories.
func describeCommon(f *crawl.FieldProfile, groups []group, weight int64) {
	const (
		fewListed, manyListed = 3, 32
		// A field may hold categories if a value has categoryShare. Under listedShare, one is not worth its room.
		categoryShare, listedShare = 0.03, 0.01
		// A commonest value that is rarer than this needs no example.
		takeoverShare = 0.2
	)
	share := func(g group) float64 { return float64(g.weight) / float64(weight) }
	room := fewListed
	if f.HoldsLabels() && share(groups[0]) >= categoryShare {
		room = manyListed
	}
	listsAll := room == manyListed && len(groups) <= room && int64(len(groups)) <= weight/2
	f.Common = map[string]int64{}
	for i, g := range groups[:min(len(groups), room)] {
		if !listsAll && (g.weight < 2 || i > 0 && share(g) < listedShare) {
			break
		}
		text := g.first.text
		if g.first.several {
			text += ", …" + tagOf(g.first.hash)
		}
		f.Common[shownAsKey(text, g.first.hash)] = min(scaled(g.weight, f.Values, weight), f.Values-f.Distinct+1)
	}
	if groups[0].weight > 1 && share(groups[0]) >= takeoverShare {
		column{groups[0].first}.exemplify(f, crawl.TraitCommonest)
	}
}
