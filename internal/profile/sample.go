package profile

import (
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
	cellBytes = 24
)

// cell is one value of a sampled item. It holds no pointer, which spares the garbage collector.
type cell struct {
	hash     uint64
	field    uint16 // an index of the item's paths
	kept     uint16 // bytes of the item's texts
	cutBytes int32
	shape
}

type sampledItem struct {
	// likeness is shared by the items that count as repeats of it, and is 0 if it lacks the key.
	likeness    uint64
	count       int64
	name, texts string
	paths       []string
	cells       []cell
}

func (i *sampledItem) bytes() int { return len(i.name) + len(i.texts) + cellBytes*len(i.cells) }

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
	item := &sampledItem{likeness: likeness, count: 1, paths: p.paths, cells: make([]cell, len(p.values))}
	name := p.name()
	p.scratch = append(p.scratch[:0], name...)
	for i := range p.values {
		v := &p.values[i]
		kept := min(len(v.text), sampledTextBytes)
		p.scratch = append(p.scratch, v.text[:kept]...)
		item.cells[i] = cell{hash: v.hash, field: v.field.index, kept: uint16(kept), cutBytes: v.length - int32(kept), shape: v.shape}
	}
	texts := string(p.scratch)
	item.name, item.texts = texts[:len(name)], texts[len(name):]
	s.items[hash] = item
	s.bytes += item.bytes()
	if 2*len(s.items) > 3*sampleItems || 2*s.bytes > 3*sampleBytes {
		s.trim()
	}
}

// trim leaves the lowest items that fit, and returns them in order.
func (s *sample) trim() (items []*sampledItem) {
	s.bytes = 0
	for i, hash := range slices.Sorted(maps.Keys(s.items)) {
		item := s.items[hash]
		fits := i == 0 || i < sampleItems && s.bytes+item.bytes() <= sampleBytes
		if !fits || hash >= s.bound {
			s.bound = min(s.bound, hash)
			delete(s.items, hash)
			continue
		}
		s.bytes += item.bytes()
		items = append(items, item)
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
