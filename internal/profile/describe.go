package profile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

func (t *Totals) profile() *crawl.Profile {
	items, weight := t.sample.weigh()
	var keys map[string][]keyedItem
	var keying sync.WaitGroup
	keying.Go(func() { keys = t.keys() })
	p := &crawl.Profile{
		Version: crawl.ProfileVersion, Items: t.items, Digest: digestOf(t.digest), Private: t.options.Private,
		Repeats: crawl.Repeats{Key: t.options.Key, Of: t.repeats.added, Distinct: t.repeats.distinct(), Estimated: t.repeats.full},
	}
	if !t.sample.holdsAll() {
		p.Sampled = weight
	}
	if len(items) > 0 {
		p.Item = shown(string(items[0].name), crawl.MaxItemNameBytes)
	}
	var paths []string
	paths, p.Unprofiled = t.chosenPaths()
	values, entries := columnsOf(items)
	keying.Wait()
	p.Fields = make([]crawl.FieldProfile, len(paths))
	sideBySide(len(paths), func(i int) {
		f := t.describeField(paths[i], values[paths[i]], entries[paths[i]], keys[paths[i]])
		for trait, example := range f.Examples {
			f.Examples[trait] = shownExample(example, p.Item)
		}
		p.Fields[i] = f
	})
	categories := t.categoriesOf(p, entries, weight)
	sideBySide(len(paths), func(i int) {
		p.Fields[i].Faults = faultsOf(&p.Fields[i], entries[paths[i]], items, categories, weight, t.items)
	})
	t.listRepeated(p, keys[byLikeness], items, weight)
	describeEqual(p, items)
	t.describeSamples(p, keys)
	p.Withhold(t.isPrivate)
	return p
}

func (t *Totals) isPrivate(field string) bool {
	return t.options.Private.Match(field) || secret.IsLabel(field)
}

func sideBySide(count int, work func(i int)) {
	var working sync.WaitGroup
	for i := range count {
		working.Go(func() { work(i) })
	}
	working.Wait()
}

// chosenPaths lists the fields that the settings name, and as many others as there is room for:
// the least nested first, and then the best filled.
func (t *Totals) chosenPaths() (paths []string, leftOut int) {
	const manyValues = 10
	paths = slices.SortedFunc(maps.Keys(t.fields), func(a, b string) int {
		nesting := strings.Count(a, ".") - strings.Count(b, ".")
		return cmp.Or(nesting, cmp.Compare(t.fields[b].filled, t.fields[a].filled), strings.Compare(a, b))
	})
	room, named := min(len(paths), crawl.MaxProfiledFields), t.options.Named()
	for _, path := range paths[room:] {
		if t.fields[path].filled >= manyValues && !slices.Contains(named, path) {
			leftOut++
		}
	}
	paths = append(paths[:room], named...)
	slices.Sort(paths)
	return slices.Compact(paths), leftOut
}

func (t *Totals) describeField(path string, values, entries column, keys []keyedItem) crawl.FieldProfile {
	total := cmp.Or(t.fields[path], &fieldTotal{})
	f := crawl.FieldProfile{Name: path, Kinds: total.kinds.names(), Values: total.filled, Examples: map[crawl.Trait]crawl.Example{}}
	if total.filled > 0 {
		f.Digest = digestOf(total.digest)
		if !t.sample.holdsAll() {
			f.Distinct = estimate(total.sketch, fieldSketchBits, total.filled)
		}
		entries.describe(&f, values, !t.sample.holdsAll())
	}
	if f.Common != nil && len(f.Common) == 0 {
		listRepeatedValues(&f, keys)
	}
	expectation, expected := t.options.Expect[path]
	if expected {
		f.Expected, f.Broken = expectation.ID(), total.broken
	}
	if f.Broken > 0 {
		f.Examples[crawl.TraitBroken] = total.example
	}
	if slices.Contains(t.options.SegmentBy, path) && !total.tooMany {
		f.Common, f.AllCounted = map[string]int64{}, true
		for hash, s := range total.segments {
			f.Common[shownAsKey(s.text, hash)] = s.count
		}
		f.Distinct = min(int64(len(f.Common)), f.Values)
	}
	return f
}

// digestOf keeps the low bits of a sum, which still add up.
func digestOf(sum uint64) string {
	const keptBits = 40
	return fmt.Sprintf("%010x", sum&(1<<keptBits-1))
}

// tagOf follows a value that is not shown whole.
func tagOf(hash uint64) string {
	const keptBits = 24
	return fmt.Sprintf(" #%06x", hash>>(64-keptBits))
}

// scaled turns a count in the sample into one in the whole.
func scaled(count, whole, sampled int64) int64 {
	return int64(math.Round(float64(count) * float64(whole) / float64(max(sampled, 1))))
}

// shown makes a scraped text fit to store.
func shown(value string, limit int) string {
	line := text.Line(secret.Scrub(textfile.ToUTF8([]byte(value))))
	return text.Clip(strings.TrimSpace(line), limit) // or a page's indentation would be all that fits
}

// shownAsKey keeps apart two values that would be shown alike.
func shownAsKey(value string, hash uint64) string {
	key := shown(value, crawl.MaxValueBytes)
	if key == textfile.ToUTF8([]byte(value)) {
		return key
	}
	suffix := tagOf(hash)
	return text.Clip(key, crawl.MaxValueBytes-len(suffix)) + suffix
}

func shownExample(e crawl.Example, usualItem string) crawl.Example {
	const noName = "an item"
	item := shown(e.Item, crawl.MaxItemNameBytes)
	switch item {
	case usualItem:
		item = ""
	case "":
		item = noName
	}
	return crawl.Example{Item: item, Value: shown(e.Value, crawl.MaxValueBytes)}
}
