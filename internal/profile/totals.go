package profile

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

	"crawlwatch/internal/crawl"
)

const fieldsWithExamples = 200

// Totals adds up profilers, one at a time, so that a feed of many parts takes no more memory than one.
type Totals struct {
	options           Options
	items             int64
	fields            map[string]*fieldTotal
	samples, earliest []example
	digest            uint64
	repeats           repeatCounter
	sample, keyed     sample
}

type fieldTotal struct {
	counts
	tally
}

// NewTotals returns totals of no items.
func NewTotals(options Options) *Totals {
	return &Totals{
		options: options, fields: map[string]*fieldTotal{},
		repeats: newRepeatCounter(&options, new(atomic.Int64)), sample: newSample(sampleItems), keyed: newSample(keyedItems),
	}
}

// Add uses up a profiler.
func (t *Totals) Add(p *Profiler) {
	if len(t.fields) > crawl.MaxFields {
		return // Reading refuses it
	}
	byPath := p.fieldsByPath()
	for path := range byPath {
		if t.fields[path] == nil {
			t.fields[path] = &fieldTotal{counts: counts{examples: slices.Clone(t.earliest)}}
		}
	}
	for path, total := range t.fields {
		total.add(cmp.Or(byPath[path], &Field{counts: counts{examples: p.earliest}}))
	}
	t.items += p.items
	t.digest += p.digest
	t.samples, t.earliest = earliestOf(t.samples, p.samples), earliestOf(t.earliest, p.earliest)
	t.repeats.take(&p.repeats)
	t.sample.take(&p.sample)
	t.keyed.take(&p.keyed)
}

func (t *fieldTotal) add(f *Field) {
	t.kinds |= f.kinds
	t.filled += f.filled
	t.digest += f.digest
	t.sketch = merged(t.sketch, f.sketch)
	t.examples = earliestOf(t.examples, f.examples)
	if f.watch != nil {
		t.take(&f.watch.tally)
	}
}

// Reading uses up the totals.
func (t *Totals) Reading() (crawl.Reading, error) {
	if len(t.fields) > crawl.MaxFields {
		return crawl.Reading{}, ErrTooManyFields
	}
	reading := crawl.Reading{
		Figures:  crawl.Figures{Items: new(t.items), Nulls: map[string]int64{}},
		Profiled: true, Examples: map[string][]string{}, Samples: textsOf(fewThatFit(t.samples)), Profile: t.profile(),
	}
	for _, path := range slices.Sorted(maps.Keys(t.fields)) {
		f := t.fields[path]
		reading.Nulls[path] = t.items - f.filled
		if f.filled < t.items && len(f.examples) > 0 && len(reading.Examples) < fieldsWithExamples {
			reading.Examples[path] = textsOf(f.examples)
		}
	}
	return reading, nil
}

// fieldsByPath keeps the fuller of two fields with one path, such as "a.b" and a nested b.
func (p *Profiler) fieldsByPath() map[string]*Field {
	byPath := map[string]*Field{}
	for _, f := range p.fields {
		other := byPath[f.path]
		if f.kinds != 0 && (other == nil || f.filled > other.filled) {
			byPath[f.path] = f
		}
	}
	return byPath
}

func earliestOf(some, others []example) []example {
	examples := slices.Concat(some, others)
	slices.SortStableFunc(examples, func(a, b example) int { return cmp.Compare(a.position, b.position) })
	return examples[:min(len(examples), exampleCount)]
}

// fewThatFit keeps one of large items, since the profile shows some too.
func fewThatFit(samples []example) []example {
	bytes := 0
	for i, sample := range samples {
		bytes += len(sample.text)
		if i > 0 && bytes > crawl.MaxDetailBytes {
			return samples[:i]
		}
	}
	return samples
}

func textsOf(examples []example) (texts []string) {
	for _, e := range examples {
		texts = append(texts, e.text)
	}
	return texts
}
