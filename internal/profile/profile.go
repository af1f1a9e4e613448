// Package profile is the one profiler, for feeds of every format and for tables: items in, their figures out.
package profile

import (
	"bytes"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

const (
	exampleCount     = 3
	maxIdentityBytes = 1000
)

// Options adapt the profile to one source.
type Options struct {
	NullValues []string
	// Skip is how many items to pass over, because an earlier run wrote them.
	Skip int64
}

// Profiler takes items one at a time: Begin, Add for each value, then Commit or Abandon.
// Each goroutine needs its own, and Combine adds them up.
type Profiler struct {
	options Options
	root    Field
	fields  []*Field
	items   int64

	serial       int64 // of the item that was last begun
	position     int64
	identity     []byte
	identityRank int
	wanting      []*Field // those that have too few examples
	earliest     []example
	samples      []example
}

type example struct {
	position int64 // in the feed, so that the result does not depend on which worker saw it
	text     string
}

// New returns a profiler with no items.
func New(options Options) *Profiler { return &Profiler{options: options} }

// Items counts those that were committed.
func (p *Profiler) Items() int64 { return p.items }

// MoveTo says where in the feed the next item is. Only the order of positions matters.
func (p *Profiler) MoveTo(position int64) { p.position = position }

// Begin starts an item.
func (p *Profiler) Begin() {
	p.serial++
	p.identityRank = 0
}

// Add takes one value, and keeps nothing of its text. A field may have several in an item, as a list's entries do.
// A list or an object has no text, and is Null if it is empty.
func (p *Profiler) Add(f *Field, kind Kind, value []byte) {
	if kind.hasText() && p.isOrdinary(f, value) {
		p.fill(f, kind)
	} else {
		p.addAny(f, kind, value)
	}
}

// AddTexts adds each text to its field, unless that is nil. It is quicker than Add for each.
func (p *Profiler) AddTexts(fields []*Field, texts [][]byte) {
	for i, value := range texts[:len(fields)] {
		switch f := fields[i]; {
		case f == nil:
		case p.isOrdinary(f, value):
			p.fill(f, Text)
		default:
			p.addAny(f, Text, value)
		}
	}
}

// isOrdinary is the quick test for a text that is neither null nor the best name of its item.
func (p *Profiler) isOrdinary(f *Field, value []byte) bool {
	return !p.mayBeNull(value) && f.identity <= p.identityRank
}

func (p *Profiler) addAny(f *Field, kind Kind, value []byte) {
	if kind == Null || kind.hasText() && p.mayBeNull(value) && p.isNull(value) {
		f.kinds.add(Null)
		return
	}
	p.fill(f, kind)
	if f.identity > p.identityRank && kind.hasText() {
		p.identity = append(p.identity[:0], value[:min(len(value), maxIdentityBytes)]...)
		p.identityRank = f.identity
	}
}

func (p *Profiler) fill(f *Field, kind Kind) {
	f.kinds.add(kind)
	if f.lastItem != p.serial {
		f.lastItem = p.serial
		f.filled++
	}
}

// mayBeNull is the quick test: a text whose first byte is printable ASCII is not blank.
func (p *Profiler) mayBeNull(value []byte) bool {
	return len(value) == 0 || value[0] <= ' ' || value[0] > '~' || p.options.NullValues != nil
}

func (p *Profiler) isNull(value []byte) bool {
	const windowsNoBreakSpace = "\xa0"
	value = bytes.TrimSpace(value)
	if len(value) == 0 || string(value) == windowsNoBreakSpace {
		return true
	}
	return slices.ContainsFunc(p.options.NullValues, func(null string) bool {
		// Windows-1252 is shorter than the same text in UTF-8.
		return string(value) == null || len(value) < len(null) && textfile.ToUTF8(value) == null
	})
}

// Abandon forgets an item that broke off.
func (p *Profiler) Abandon() {
	for _, f := range p.fields {
		if f.lastItem == p.serial {
			f.filled--
			f.lastItem = 0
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
	if p.WantsSample() {
		sample = sample[:min(len(sample), MaxSampleBytes)]
		p.samples = append(p.samples, example{position: p.position, text: textfile.ToUTF8(sample)})
	}
	if p.identityRank > 0 {
		p.noteExamples()
	}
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
	return example{position: p.position, text: text.Clip(textfile.ToUTF8(p.identity), crawl.MaxNameBytes)}
}
