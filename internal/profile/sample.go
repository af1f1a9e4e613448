package profile

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// The sample is the distinct items with the lowest hashes, so it is the same in any order.
// Only its values are looked into. Every other value is just hashed, which is what keeps the profiler fast.
const (
	sampleItems = 2000
	keyedItems  = 1000
	sampleBytes = 4 << 20
	// sampledTextBytes is more than is stored, so that a secret on the cut is whole.
	sampledTextBytes = 400
	// cellBytes is what a cell takes beside its text.
	cellBytes = 24
	// sampledEntries is how many entries of a list are looked into. All are counted and hashed.
	sampledEntries = 1000
)

// cell is one value of a sampled item. It holds no pointer, which spares the garbage collector.
type cell struct {
	hash     uint64
	field    uint16 // an index of the item's paths
	kept     uint16 // bytes of the item's texts
	cutBytes int32
	entries  int32
	shape
}

type itemHashes struct {
	// likeness is shared by the items that count as repeats of it, and is 0 if it lacks the key.
	whole, likeness uint64
}

type sampledItem struct {
	itemHashes
	// count is of the items that have the hash by which it is in the sample.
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
	items       map[uint64]*sampledItem
	hashes      highestFirst
	room, bytes int
	// bound is the lowest hash that has been left out.
	bound uint64
	// spare was the last to be left out. It is used again, so that a large feed makes no garbage.
	spare *sampledItem
}

func newSample(room int) sample {
	return sample{room: room, items: map[uint64]*sampledItem{}, bound: math.MaxUint64}
}

func (s *sample) holdsAll() bool { return s.bound == math.MaxUint64 }

// offer takes the profiler's present item, by a hash that is under the bound.
func (s *sample) offer(p *Profiler, hash uint64, hashes itemHashes) {
	known := s.items[hash]
	if known != nil && (known.whole == hashes.whole || !known.yieldsTo(p.itemBytes(), hashes.whole)) {
		known.count++
		return
	}
	item := s.spare
	if item == nil {
		item = &sampledItem{}
	}
	s.spare = nil
	item.itemHashes, item.count = hashes, 1
	item.fill(p)
	s.insert(hash, item)
	s.trim()
}

func (i *sampledItem) fill(p *Profiler) {
	i.paths, i.cells, p.scratch = p.paths, resized(i.cells, len(p.values)+len(p.further))[:0], p.scratch[:0]
	for _, values := range [][]value{p.values, p.further} {
		for j := range values {
			v := &values[j]
			kept := min(len(v.text), sampledTextBytes)
			p.scratch = append(p.scratch, v.text[:kept]...)
			c := cell{hash: v.hash, field: v.field.index, kept: uint16(kept), cutBytes: v.length - int32(kept), entries: 1, shape: v.shape}
			if v.several {
				c.entries = v.entries
			}
			i.cells = append(i.cells, c)
		}
	}
	i.name = append(i.name[:0], p.name()...)
	i.texts = resized(i.texts, len(p.scratch))
	copy(i.texts, p.scratch)
}

// resized uses a slice again unless that would waste much of it.
func resized[T any](slice []T, length int) []T {
	if length <= cap(slice) && cap(slice) <= 2*length {
		return slice[:length]
	}
	return slices.Grow([]T(nil), length)[:length]
}

// yieldsTo lets the larger of two items with one hash stand for both. So what fits does not depend on their order.
func (i *sampledItem) yieldsTo(bytes int, whole uint64) bool {
	return cmp.Or(bytes-i.bytes(), cmp.Compare(i.whole, whole)) > 0
}

// itemBytes is what the present item would take.
func (p *Profiler) itemBytes() int {
	bytes := len(p.name())
	for _, values := range [][]value{p.values, p.further} {
		for i := range values {
			bytes += cellBytes + min(len(values[i].text), sampledTextBytes)
		}
	}
	return bytes
}

func (s *sample) insert(hash uint64, item *sampledItem) {
	known := s.items[hash]
	if known == nil {
		s.items[hash] = item
		s.bytes += item.bytes()
		heap.Push(&s.hashes, hash)
		return
	}
	count := known.count + item.count
	if known.yieldsTo(item.bytes(), item.whole) {
		s.bytes += item.bytes() - known.bytes()
		*known, *item = *item, *known
	}
	known.count, s.spare = count, item
}

// trim leaves the lowest items that fit.
func (s *sample) trim() {
	for len(s.hashes) > 0 {
		highest := s.hashes[0]
		fits := len(s.hashes) == 1 || len(s.hashes) <= s.room && s.bytes <= sampleBytes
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
		s.insert(hash, item)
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
