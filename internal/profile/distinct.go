package profile

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/axiomhq/hyperloglog"
)

// The sizes of the sketches, as powers of two. Their standard errors are 2.3% and 0.8%.
const (
	fieldSketchBits = 11
	itemSketchBits  = 14
)

// newSketch is dense from the start, so that its estimate does not depend on how the items were dealt out.
func newSketch(bits uint8) *hyperloglog.Sketch {
	sketch, _ := hyperloglog.NewSketch(bits, false) // both sizes are allowed
	return sketch
}

// merged may change a sketch. Either may be nil.
func merged(sketch, other *hyperloglog.Sketch) *hyperloglog.Sketch {
	if sketch == nil {
		return other
	}
	_ = sketch.Merge(other) // they are of one size
	return sketch
}

// estimate claims no repeat that the sketch's own error could explain.
func estimate(sketch *hyperloglog.Sketch, bits uint8, added int64) int64 {
	const sigmas, errorFactor = 3, 1.04
	distinct := int64(sketch.Estimate())
	if float64(distinct) > float64(added)*(1-sigmas*errorFactor/math.Sqrt(float64(int(1)<<bits))) {
		return added
	}
	return distinct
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
	sketch       *hyperloglog.Sketch
	// hashes lie in many short lists, so that none has to grow by much at once.
	hashes [256][]uint64
	full   bool
	// held is about how many hashes all the workers have, so that they keep to one limit together.
	held *atomic.Int64
}

func newRepeatCounter(options *Options, held *atomic.Int64) repeatCounter {
	counter := repeatCounter{limit: exactItems, sketch: newSketch(itemSketchBits), held: held}
	if options.ExactRepeats {
		counter.limit = maxExactItems
	}
	return counter
}

func (c *repeatCounter) add(hash uint64) {
	const batch = 1024
	c.added++
	c.sketch.InsertHash(hash)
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
	c.sketch = merged(c.sketch, other.sketch)
	if other.full || c.added > c.limit {
		c.giveUp()
	}
	for i := 0; i < len(c.hashes) && !c.full; i++ {
		c.hashes[i], other.hashes[i] = append(other.hashes[i], c.hashes[i]...), nil
	}
}

func (c *repeatCounter) distinct() (count int64) {
	if c.full {
		return estimate(c.sketch, itemSketchBits, c.added)
	}
	for _, list := range c.hashes {
		slices.Sort(list)
		count += int64(len(slices.Compact(list)))
	}
	return count
}
