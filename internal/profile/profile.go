// Package profile is the one profiler, for feeds of every format and for tables: items in, their figures out.
package profile

import (
	"math"
	"slices"
	"sync/atomic"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

const (
	exampleCount = 3
	maxNameBytes = 1000
)

// Options adapt the profile to one source.
type Options struct {
	crawl.Profiling
	NullValues []string
	// Skip is how many items to pass over, because an earlier run wrote them.
	Skip int64
}

// Profiler takes items one at a time: Begin, Add for each value, then Commit or Abandon.
// Each goroutine needs its own, and Totals adds them up.
type Profiler struct {
	options    Options
	root, void Field // the second stands for all that lies under an ignored field
	fields     []*Field
	paths      []string // of those that are not ignored
	items      int64

	// These are of the item that was last begun.
	serial, position int64
	values           []value
	further          []value // the entries of those of its lists that have several
	copies, scratch  []byte

	namers   []*Field // those that may name an item, the best first
	wanting  []*Field // those that have too few examples
	earliest []example
	samples  []example

	digest  uint64
	repeats repeatCounter
	// sample has the items by their own hashes, and keyed by those of all that could be their keys.
	sample, keyed sample
}

type example struct {
	position int64 // in the feed, so that the result does not depend on which worker saw it
	text     string
}

// New returns a profiler with no items.
func New(options Options) *Profiler { return Team(options)() }

// Team returns a maker of profilers that work side by side, and keep to one limit on memory.
func Team(options Options) func() *Profiler {
	held := new(atomic.Int64)
	return func() *Profiler {
		p := &Profiler{options: options, repeats: newRepeatCounter(&options, held), sample: newSample(sampleItems), keyed: newSample(keyedItems)}
		p.root.ignore()
		p.void.ignore()
		return p
	}
}

// Items counts those that were committed.
func (p *Profiler) Items() int64 { return p.items }

// FilledSince lists the top-level fields that have had a value since a mark. The first mark is 0.
func (p *Profiler) FilledSince(mark int64) (paths []string, nextMark int64) {
	for _, f := range p.root.children {
		if f.lastItem > mark {
			paths = append(paths, f.path)
		}
	}
	return paths, p.serial
}

// MoveTo says where in the feed the next item is. Only the order of positions matters.
func (p *Profiler) MoveTo(position int64) { p.position = position }

// Begin starts an item.
func (p *Profiler) Begin() {
	p.serial++
	p.values, p.further, p.copies = p.values[:0], p.further[:0], p.copies[:0]
}

// Abandon forgets an item that broke off.
func (p *Profiler) Abandon() {
	for _, f := range p.fields {
		if f.lastItem == p.serial && f.watch != nil {
			f.watch.forget()
		}
		if f.itemsBefore == p.items {
			f.kinds = 0 // no whole item has had it
		}
	}
}

// WantsSample reports whether Commit would keep the item's text.
func (p *Profiler) WantsSample() bool { return len(p.samples) < exampleCount }

// Commit counts the item.
func (p *Profiler) Commit(sample []byte) {
	if p.options.Skip > 0 {
		p.options.Skip--
		p.Abandon()
		return
	}
	p.items++
	p.position++
	p.countValues()
	if p.WantsSample() {
		p.keepSample(sample)
	}
	if p.name() != nil {
		p.noteExamples()
	}
}

func (p *Profiler) countValues() {
	var timeless, times, key uint64 // sums, so that the order of the fields does not matter
	lowest := uint64(math.MaxUint64)
	for i := range p.values {
		v := &p.values[i]
		f := v.field
		f.filled++
		f.digest += v.hash
		salted := scramble(v.hash ^ f.salt)
		if v.isTime {
			times += salted
		} else {
			timeless += salted
			lowest = min(lowest, salted)
		}
		if f.inKey {
			key += salted
		}
	}
	for i := range p.values { // a call in the loop above would slow all of it
		p.values[i].field.sketch.InsertHash(p.values[i].hash)
	}
	if timeless == 0 { // its times are all that it has
		timeless, times = times, 0
	}
	whole, likeness := scramble(timeless+times), scramble(timeless+1)
	p.digest += likeness
	if p.options.Key != nil {
		likeness = scramble(key)
	}
	if likeness != 0 {
		p.repeats.add(likeness)
	}
	if whole < p.sample.bound {
		p.sample.offer(p, whole, itemHashes{whole: whole, likeness: likeness})
	}
	if lowest < p.keyed.bound || likeness < p.keyed.bound {
		p.offerKeys(itemHashes{whole: whole, likeness: likeness})
	}
	if p.options.Expect != nil || p.options.SegmentBy != nil {
		p.countWatched(whole)
	}
}

func (p *Profiler) countWatched(itemHash uint64) {
	for i := range p.values {
		w := p.values[i].field.watch
		if w != nil {
			w.commit(p, itemHash)
		}
	}
}

func (p *Profiler) keepSample(sample []byte) {
	// The item as it is written would give them away.
	if p.options.Private != nil || slices.ContainsFunc(p.fields, func(f *Field) bool { return f.ignored || f.private }) {
		sample = nil
		for _, v := range p.values {
			if v.kind.isPlain() && !v.field.private {
				sample = p.AppendSample(sample, v.field, v.text)
			}
		}
	}
	sample = sample[:min(len(sample), MaxSampleBytes)]
	p.samples = append(p.samples, example{position: p.position, text: textfile.ToUTF8(sample)})
}

// name returns the value that best identifies the present item, or nil.
func (p *Profiler) name() []byte {
	for _, f := range p.namers {
		if f.lastItem == p.serial && p.values[f.slot].kind.hasText() {
			name := p.values[f.slot].text
			return name[:min(len(name), maxNameBytes)]
		}
	}
	return nil
}

// noteExamples names the item as an example for the fields that it lacks.
func (p *Profiler) noteExamples() {
	if len(p.earliest) < exampleCount {
		p.earliest = append(p.earliest, p.asExample())
	}
	satisfied := false
	for _, f := range p.wanting {
		if f.lastItem != p.serial {
			f.examples = append(f.examples, p.asExample())
			satisfied = satisfied || len(f.examples) >= exampleCount
		}
	}
	if satisfied {
		p.wanting = slices.DeleteFunc(p.wanting, func(f *Field) bool { return len(f.examples) >= exampleCount })
	}
}

func (p *Profiler) asExample() example {
	return example{position: p.position, text: text.Clip(textfile.ToUTF8(p.name()), crawl.MaxNameBytes)}
}
