package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/axiomhq/hyperloglog"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

const maxKeyBytes = 2000

// MaxSampleBytes is how much of an item's text is kept.
const MaxSampleBytes = secret.MaxUnscrubbedBytes

// MaxDepth is how deep a reader lets an item be nested.
const MaxDepth = 100

// The errors for the limits that hold in every format.
var (
	ErrTooManyFields = fmt.Errorf("the items have more than the limit of %s distinct fields; if an object's keys are data, "+
		"list it in ignore_fields, or name it in feed_key", text.Number(crawl.MaxFields))
	ErrNameTooLong = fmt.Errorf("a field's name is longer than the limit of %d bytes", maxKeyBytes)
	ErrTooDeep     = fmt.Errorf("an item is nested deeper than the limit of %d; have it written flatter", MaxDepth)
)

// Field is one dotted path in the items.
type Field struct {
	Order
	counts

	lastItem int64 // the last item that had a value, so that each counts once
	slot     int   // of that value among the item's
	salt     uint64
	index    uint16 // among the profiler's paths
	// special says that it is ignored or watched.
	special, ignored, private, inKey bool
	watch                            *watch

	path        string
	children    map[string]*Field
	itemsBefore int64 // when the field was first met
}

// counts are what the workers' fields of one path add up to.
type counts struct {
	kinds    kindSet
	filled   int64
	digest   uint64
	sketch   *hyperloglog.Sketch
	examples []example // of items that lack it
}

func (f *Field) ignore() { f.special, f.ignored = true, true }

// Path is the field's name in a profile.
func (f *Field) Path() string { return f.path }

// Root stands for the item itself, as the parent of its fields.
func (p *Profiler) Root() *Field { return &p.root }

// Ignored reports whether the field is left out of the profile.
func (f *Field) Ignored() bool { return f.ignored }

// Child returns the field under a key of its parent.
func (p *Profiler) Child(parent *Field, key []byte) (*Field, error) {
	known := parent.children[string(key)]
	switch {
	case known != nil:
		return known, nil
	case parent.ignored && parent != &p.root:
		return &p.void, nil
	case len(p.fields) >= crawl.MaxFields:
		return nil, ErrTooManyFields
	case len(key) > maxKeyBytes:
		return nil, ErrNameTooLong
	}
	path := cmp.Or(strings.TrimSpace(text.Line(textfile.ToUTF8(key))), "(unnamed)")
	if parent != &p.root {
		path = parent.path + "." + path
	}
	added := &Field{path: text.Clip(path, crawl.MaxNameBytes), itemsBefore: p.items}
	if parent.children == nil {
		parent.children = map[string]*Field{}
	}
	parent.children[string(key)] = added
	p.fields = append(p.fields, added)
	if p.options.Ignore.Match(path) {
		added.ignore()
		return added, nil
	}
	added.private = parent.private || p.options.Private.Match(path) || secret.IsLabel(path)
	return added, p.enlist(added)
}

// saltOf keeps a value of one field apart from the same value of another.
func saltOf(path string) uint64 { return hashOf([]byte(path)) }

// enlist prepares a new field to be counted.
func (p *Profiler) enlist(f *Field) (err error) {
	f.examples = slices.Clone(p.earliest) // every earlier item lacked it
	f.salt, f.sketch = saltOf(f.path), newSketch(fieldSketchBits)
	p.values = slices.Grow(p.values, len(p.fields))
	f.index, p.paths = uint16(len(p.paths)), append(p.paths, f.path)
	f.inKey = slices.Contains(p.options.Key, f.path)
	f.watch, err = newWatch(&p.options, f.path)
	f.special = f.watch != nil
	p.wanting = append(p.wanting, f)
	if p.rankAsName(f) >= 0 && !f.private {
		p.namers = append(p.namers, f)
		slices.SortFunc(p.namers, func(a, b *Field) int {
			return cmp.Or(p.rankAsName(a)-p.rankAsName(b), strings.Compare(a.path, b.path))
		})
	}
	return err
}

// rankAsName is lower for a field that names an item better, and negative for one that does not.
func (p *Profiler) rankAsName(f *Field) int {
	if f.inKey && len(p.options.Key) == 1 {
		return 0
	}
	rank := slices.Index(crawl.IdentityKeys, strings.ToLower(f.path))
	if rank < 0 {
		return rank
	}
	return 1 + rank
}

// AppendSample adds a value to the text of an item whose format has none of its own to quote.
func (p *Profiler) AppendSample(sample []byte, f *Field, value []byte) []byte {
	if !p.WantsSample() || f.ignored || len(value) == 0 || len(sample) >= MaxSampleBytes {
		return sample
	}
	// Quoting would hide a secret from a later scrub.
	scrubbed := secret.Scrub(textfile.ToUTF8(value[:min(len(value), MaxSampleBytes)]))
	return fmt.Appendf(sample, "%s=%q ", f.path, scrubbed)
}
