package profile

import (
	"cmp"
	"maps"
	"slices"

	"crawlwatch/internal/crawl"
)

const fieldsWithExamples = 200

// Combine adds up the profilers of several workers.
func Combine(profilers ...*Profiler) (crawl.Reading, error) {
	var items int64
	var samples []example
	filled, kinds := map[string]int64{}, map[string]kindSet{}
	byPath := make([]map[string]*Field, len(profilers))
	for i, p := range profilers {
		items += p.items
		samples = append(samples, p.samples...)
		byPath[i] = p.fieldsByPath()
		for path, f := range byPath[i] {
			filled[path] += f.filled
			kinds[path] |= f.kinds
		}
	}
	if len(filled) > crawl.MaxFields {
		return crawl.Reading{}, ErrTooManyFields
	}
	reading := crawl.Reading{
		Figures:  crawl.Figures{Items: &items, Nulls: map[string]int64{}},
		Profiled: true, Examples: map[string][]string{}, Kinds: map[string][]string{}, Samples: earliestOf(samples),
	}
	for _, path := range slices.Sorted(maps.Keys(filled)) {
		reading.Nulls[path], reading.Kinds[path] = items-filled[path], kinds[path].names()
		if filled[path] == items || len(reading.Examples) >= fieldsWithExamples {
			continue
		}
		var examples []example
		for i, p := range profilers {
			f := byPath[i][path]
			if f == nil {
				examples = append(examples, p.earliest...)
			} else {
				examples = append(examples, f.examples...)
			}
		}
		if len(examples) > 0 {
			reading.Examples[path] = earliestOf(examples)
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

func earliestOf(examples []example) (texts []string) {
	slices.SortStableFunc(examples, func(a, b example) int { return cmp.Compare(a.position, b.position) })
	for _, e := range examples[:min(len(examples), exampleCount)] {
		texts = append(texts, e.text)
	}
	return texts
}
