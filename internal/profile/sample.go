package profile

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// The sample is the distinct items with the lowest hashes, so it is the same in any order.
// Only its values are looked into. Every other value is just hashed, which is what keeps the profiler fast.
const (
	sampleItems = 2000
	sampleBytes = 4 << 20
	// sampledTextBytes is more than is stored, so that a secret on the cut is whole.
	sampledTextBytes = 400
	// cellBytes is what a cell takes beside its text.
	cellBytes = 56
)

// cell is one value of a sampled item.
type cell struct {
	path, text string
	hash       uint64
	cutBytes   int32 // of the text, those that were not kept
	shape
}

type sampledItem struct {
	hash uint64
	// likeness is shared by the items that count as repeats of it, and is 0 if it lacks the key.
	likeness uint64
	count    int64
	name     string
	cells    []cell
	bytes    int
}

type sample struct {
	items map[uint64]*sampledItem
	bytes int
	// bound is the lowest hash that has been left out.
	bound uint64
}

func newSample() sample { return sample{items: map[uint64]*sampledItem{}, bound: math.MaxUint64} }

func (s *sample) holdsAll() bool { return s.bound == math.MaxUint64 }

// offer takes the profiler's present item, whose hash is under the bound.
func (s *sample) offer(p *Profiler, hash, likeness uint64) {
	known := s.items[hash]
	if known != nil {
		known.count++
		return
	}
	item := &sampledItem{hash: hash, likeness: likeness, count: 1, cells: make([]cell, len(p.values))}
	joined := append(p.scratch[:0], p.name()...)
	for i := range p.values {
		joined = append(joined, p.values[i].sampledText()...)
	}
	p.scratch = joined
	texts := string(joined) // one allocation for all
	item.name, texts = texts[:len(p.name())], texts[len(p.name()):]
	for i := range p.values {
		v := &p.values[i]
		kept := len(v.sampledText())
		item.cells[i] = cell{path: v.field.path, text: texts[:kept], hash: v.hash, cutBytes: v.length - int32(kept), shape: v.shape}
		texts = texts[kept:]
	}
	item.bytes = len(joined) + cellBytes*len(item.cells)
	s.items[hash] = item
	s.bytes += item.bytes
	if 2*len(s.items) > 3*sampleItems || 2*s.bytes > 3*sampleBytes {
		s.trim()
	}
}

// trim leaves the lowest items that fit, and returns them in order.
func (s *sample) trim() []*sampledItem {
	items := slices.SortedFunc(maps.Values(s.items), func(a, b *sampledItem) int { return cmp.Compare(a.hash, b.hash) })
	s.bytes = 0
	for i, item := range items {
		fits := i == 0 || i < sampleItems && s.bytes+item.bytes <= sampleBytes
		if !fits || item.hash >= s.bound {
			s.bound = min(s.bound, item.hash)
			for _, left := range items[i:] {
				delete(s.items, left.hash)
			}
			return items[:i]
		}
		s.bytes += item.bytes
	}
	return items
}

func (s *sample) take(other *sample) {
	for hash, item := range other.items {
		known := s.items[hash]
		if known != nil {
			item.count += known.count
		}
		s.items[hash] = item
	}
	s.bound = min(s.bound, other.bound)
	s.trim()
}

// weigh returns the items in order. In a partial sample, one item that is often repeated must not speak for all the rest.
func (s *sample) weigh() (items []*sampledItem, weight int64) {
	const heaviest = sampleItems / 50
	items = s.trim()
	for _, item := range items {
		if !s.holdsAll() {
			item.count = min(item.count, heaviest)
		}
		weight += item.count
	}
	return items, weight
}
