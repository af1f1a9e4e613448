package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// describeForms takes a field's plain entries, and its value in each item.
func (c column) describeForms(f *crawl.FieldProfile, values column, groups []group) {
	const (
		fewBuckets = 12
		// A rarer shape, or a rarer beginning or ending, is not listed.
		shapeShare, affixShare = 0.04, 0.2
	)
	var entries int64
	lists := map[int]int64{}
	for _, e := range values {
		entries += e.item.count * int64(e.entries)
		lists[crawl.StepOf(float64(e.entries))] += e.item.count
	}
	if items := values.size(); entries > items {
		f.Entries = scaled(entries, f.Values, items)
		f.Lists = histogramOf(lists, fewBuckets, func(count int64) int64 { return scaled(count, f.Values, items) })
	}

	var counted forms
	counted.count(groups)
	sampled := c.size()
	inAll := func(count int64) int64 { return scaled(count, f.AllEntries(), sampled) }
	f.Shapes = tallyOf(counted.shapes, shapeShare*float64(sampled), inAll)
	f.Begins = tallyOf(counted.begins, max(affixShare*float64(sampled), 2), inAll)
	f.Ends = tallyOf(counted.ends, max(affixShare*float64(sampled), 2), inAll)
	f.Zeros = inAll(counted.zeros)
	f.Sizes = histogramOf(counted.sizes, fewBuckets, inAll)
	f.Lengths = histogramOf(counted.lengths, fewBuckets, inAll)
	f.AmbiguousDates = inAll(counted.dates[ambiguousDay])
	delete(counted.dates, ambiguousDay)
	f.Dates = histogramOf(counted.dates, crawl.MaxBuckets, inAll)
}

// forms are counted in a sample. A value is a date, an amount or a text.
type forms struct {
	shapes, begins, ends  map[string]int64
	sizes, lengths, dates map[int]int64
	zeros                 int64
}

func (f *forms) count(groups []group) {
	f.shapes, f.begins, f.ends = map[string]int64{}, map[string]int64{}, map[string]int64{}
	f.sizes, f.lengths, f.dates = map[int]int64{}, map[int]int64{}, map[int]int64{}
	for _, g := range groups {
		value := strings.TrimSpace(g.first.text)
		f.shapes[shapeOf(value)] += g.size
		if day, isDay := dayOf(value); isDay {
			f.dates[day] += g.size
		} else if amount, isAmount := amountOf(value); !isAmount {
			f.countText(g.first, value, g.size)
		} else if amount == 0 {
			f.zeros += g.size
		} else {
			f.sizes[crawl.StepOf(max(amount, -amount))] += g.size
		}
	}
}

// countText leaves out a beginning or an ending with a digit, which may be a date or a counter that moves on.
func (f *forms) countText(e entry, value string, count int64) {
	const beginning, ending = 4, 3
	f.lengths[crawl.StepOf(float64(max(e.length(), 1)))] += count
	letters := []rune(value)
	if len(letters) <= beginning {
		return
	}
	add := func(tally map[string]int64, affix []rune) {
		if !slices.ContainsFunc(affix, unicode.IsDigit) {
			tally[text.Line(string(affix))] += count
		}
	}
	add(f.begins, letters[:beginning])
	if e.cutBytes == 0 {
		add(f.ends, letters[len(letters)-ending:])
	}
}

// shapeOf writes 9 for digits and a for words. Of a long one it keeps the beginning, since prose has no pattern beyond that.
func shapeOf(value string) string {
	const longest, beginning = 14, 3
	if number, isNumber := numberOf(value); isNumber {
		return shapeOfNumber(value, number)
	}
	if _, isAmount := amountOf(value); isAmount {
		value = signs.Replace(value)
	}
	shape := make([]rune, 0, longest+1)
	for _, c := range value {
		c, end := classOf(c), len(shape)
		switch {
		case end > 0 && c == shape[end-1]:
		case end > 1 && c == 'a' && shape[end-1] == ' ' && shape[end-2] == 'a':
			shape = shape[:end-1]
		case end == longest:
			return string(shape[:beginning]) + "…"
		default:
			shape = append(shape, c)
		}
	}
	return string(shape)
}

// signs are left out of an amount's shape, as they are of a number's.
var signs = strings.NewReplacer("-", "", "+", "")

func classOf(c rune) rune {
	const firstPictograph = 0x2100
	switch {
	case unicode.IsLetter(c), unicode.IsMark(c):
		return 'a'
	case unicode.IsNumber(c):
		return '9'
	case unicode.IsSpace(c), !unicode.IsGraphic(c):
		return ' '
	case c >= firstPictograph:
		return '*'
	}
	return c
}

// shapeOfNumber knows the lengths of ids and barcodes: a spreadsheet gives up at 12 digits, and 64 bits hold 20.
func shapeOfNumber(written string, number float64) string {
	const shortest, longest = 1e11, 1e20
	if size := max(number, -number); strings.ContainsAny(written, "eE") && size >= shortest && size < longest {
		return crawl.ShapeOfRounded
	}
	return crawl.ShapeOfNumber
}

// tallyOf lists the commonest parts that have a count.
func tallyOf(counts map[string]int64, fewest float64, inAll func(int64) int64) crawl.Tally {
	maps.DeleteFunc(counts, func(_ string, count int64) bool { return float64(count) < fewest })
	if len(counts) == 0 {
		return nil
	}
	parts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
	tally := crawl.Tally{}
	for _, part := range parts[:min(len(parts), crawl.MaxParts)] {
		tally[part] = inAll(counts[part])
	}
	return tally
}

func histogramOf(counts map[int]int64, buckets int, inAll func(int64) int64) *crawl.Histogram {
	h := crawl.NewHistogram(counts, buckets)
	if h != nil {
		for bucket, count := range h.Counts {
			h.Counts[bucket] = inAll(count)
		}
	}
	return h
}
