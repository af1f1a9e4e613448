package profile

import (
	"math"
	"math/bits"
	"slices"
	"sync/atomic"
)

// The sizes of the sketches, as powers of two. Their standard errors are 2.3% and 0.8%.
const (
	fieldSketchBits = 11
	itemSketchBits  = 14
)

// sketch is a HyperLogLog: it estimates how many distinct hashes it has seen, whatever their order.
// It is written here because it is fed every value, and a library's call costs more than the work.
type sketch []uint8

func (s sketch) add(hash uint64) {
	register := &s[hash&uint64(len(s)-1)]
	if hash <= math.MaxUint64>>(*register&63) { // seldom, once it has seen some
		*register = uint8(bits.LeadingZeros64(hash) + 1)
	}
}

// merged may change s, which may be nil.
func (s sketch) merged(other sketch) sketch {
	if s == nil {
		return other
	}
	for i, rank := range other {
		s[i] = max(s[i], rank)
	}
	return s
}

// estimate uses Ertl's formula, which holds for small counts too. It claims no repeat that its own error could explain.
func (s sketch) estimate(added int64) int64 {
	const sigmas, errorFactor = 3, 1.04
	size, sum, empty := float64(len(s)), 0.0, 0.0
	for _, rank := range s {
		if rank == 0 {
			empty++
		} else {
			sum += math.Ldexp(1, -int(rank))
		}
	}
	if empty == size {
		return 0
	}
	sum += empty
	for share, weight := empty/size, size; share > 0; weight *= 2 {
		share *= share
		sum += share * weight
	}
	distinct := size * size / (2 * math.Ln2 * sum)
	if distinct > float64(added)*(1-sigmas*errorFactor/math.Sqrt(size)) {
		return added
	}
	return int64(math.Round(distinct))
}

// Up to this many items, repeats are counted exactly. Each takes 8 bytes.
const (
	exactItems = 100_000
	// maxExactItems holds where a setting needs the exact count.
	maxExactItems = 10_000_000
)

// repeatCounter counts distinct items by their hashes, and estimates them past its limit.
type repeatCounter struct {
	limit, added int64
	sketch       sketch
	// hashes lie in many short lists, so that none has to grow by much at once.
	hashes [256][]uint64
	full   bool
	// held is about how many hashes all the workers have, so that they keep to one limit together.
	held *atomic.Int64
}

func newRepeatCounter(options *Options, held *atomic.Int64) repeatCounter {
	counter := repeatCounter{limit: exactItems, sketch: make(sketch, 1<<itemSketchBits), held: held}
	if options.ExactRepeats {
		counter.limit = maxExactItems
	}
	return counter
}

func (c *repeatCounter) add(hash uint64) {
	const batch = 1024
	c.added++
	c.sketch.add(hash)
	if c.full {
		return
	}
	list := &c.hashes[uint8(hash)]
	*list = append(*list, hash)
	if c.added%batch == 0 && c.held.Add(batch) > c.limit {
		c.giveUp()
	}
}

func (c *repeatCounter) giveUp() {
	c.full = true
	clear(c.hashes[:])
}

// take empties the other.
func (c *repeatCounter) take(other *repeatCounter) {
	c.added += other.added
	c.sketch = c.sketch.merged(other.sketch)
	if other.full || c.added > c.limit {
		c.giveUp()
	}
	for i := 0; i < len(c.hashes) && !c.full; i++ {
		c.hashes[i], other.hashes[i] = append(other.hashes[i], c.hashes[i]...), nil
	}
}

func (c *repeatCounter) distinct() (count int64) {
	if c.full {
		return c.sketch.estimate(c.added)
	}
	for _, list := range c.hashes {
		slices.Sort(list)
		count += int64(len(slices.Compact(list)))
	}
	return count
}
