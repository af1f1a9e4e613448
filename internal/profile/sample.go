package profile

import (
	"container/heap"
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
	name, texts []byte
	paths       []string
	cells       []cell
}

func (i *sampledItem) bytes() int { return len(i.name) + len(i.texts) + cellBytes*len(i.cells) }

// highestFirst is a heap of hashes.
type highestFirst []uint64

func (h *highestFirst) Len() int           { return len(*h) }
func (h *highestFirst) Less(i, j int) bool { return (*h)[i] > (*h)[j] }
func (h *highestFirst) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *highestFirst) Push(hash any)      { *h = append(*h, hash.(uint64)) }
func (h *highestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

type sample struct {
	items  map[uint64]*sampledItem
	hashes highestFirst
	bytes  int
	// bound is the lowest hash that has been left out.
	bound uint64
	// spare was the last to be left out. It is used again, so that a large feed makes no garbage.
	spare *sampledItem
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
	p.scratch = p.scratch[:0]
	item := s.spare
	if item == nil {
		item = &sampledItem{}
	}
	s.spare = nil
	item.likeness, item.count, item.paths = likeness, 1, p.paths
	item.cells = resized(item.cells, len(p.values))
	for i := range p.values {
		v := &p.values[i]
		kept := min(len(v.text), sampledTextBytes)
		p.scratch = append(p.scratch, v.text[:kept]...)
		item.cells[i] = cell{hash: v.hash, field: v.field.index, kept: uint16(kept), cutBytes: v.length - int32(kept), shape: v.shape}
	}
	item.name = append(item.name[:0], p.name()...)
	item.texts = resized(item.texts, len(p.scratch))
	copy(item.texts, p.scratch)
	s.insert(hash, item)
	s.trim()
}

// resized uses a slice again unless that would waste much of it.
func resized[T any](slice []T, length int) []T {
	if length <= cap(slice) && cap(slice) <= 2*length {
		return slice[:length]
	}
	return slices.Grow([]T(nil), length)[:length]
}

func (s *sample) insert(hash uint64, item *sampledItem) {
	s.items[hash] = item
	s.bytes += item.bytes()
	heap.Push(&s.hashes, hash)
}

// trim leaves the lowest items that fit.
func (s *sample) trim() {
	for len(s.hashes) > 0 {
		highest := s.hashes[0]
		fits := len(s.hashes) == 1 || len(s.hashes) <= sampleItems && s.bytes <= sampleBytes
		if fits && highest < s.bound {
			return
		}
		heap.Pop(&s.hashes)
		s.bound, s.spare = min(s.bound, highest), s.items[highest]
		s.bytes -= s.spare.bytes()
		delete(s.items, highest)
	}
}

func (s *sample) take(other *sample) {
	for hash, item := range other.items {
		known := s.items[hash]
		if known != nil {
			known.count += item.count
		} else {
			s.insert(hash, item)
		}
	}
	s.bound = min(s.bound, other.bound)
	s.trim()
}

// weigh returns the items in order. In a partial sample, one item that is often repeated must not speak for all the rest.
func (s *sample) weigh() (items []*sampledItem, weight int64) {
	const heaviest = sampleItems / 50
	slices.Sort(s.hashes)
	for _, hash := range s.hashes {
		item := s.items[hash]
		if !s.holdsAll() {
			item.count = min(item.count, heaviest)
		}
		items, weight = append(items, item), weight+item.count
	}
	return items, weight
}
