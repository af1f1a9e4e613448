package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

const maxKeyBytes = 2000

// MaxSampleBytes is how much of an item's text is kept: more than is stored, so that a secret on the cut is whole.
const MaxSampleBytes = 4 * crawl.MaxDetailBytes

// MaxDepth is how deep a reader lets an item be nested.
const MaxDepth = 100

// The errors for the limits that hold in every format.
var (
	ErrTooManyFields = fmt.Errorf("the items have more than %s distinct fields", text.Number(crawl.MaxFields))
	ErrNameTooLong   = fmt.Errorf("a field's name is longer than the limit of %d bytes", maxKeyBytes)
	ErrTooDeep       = fmt.Errorf("an item is nested deeper than the limit of %d", MaxDepth)
)

// Field is one dotted path in the items.
type Field struct {
	Order

	path        string
	children    map[string]*Field
	kinds       kindSet
	filled      int64
	lastItem    int64 // the last item that had a value, so that each counts once
	itemsBefore int64 // when the field was first met
	identity    int   // higher for a better identity key; 0 for other fields
	examples    []example
}

// Order is for a reader's own use. Items nearly always repeat their keys in one order,
// so a reader may guess the next field by its spelling, and skip the look-up.
type Order struct {
	Spelling    []byte
	First, Next *Field
}

// Path is the field's name in a profile.
func (f *Field) Path() string { return f.path }

// Root stands for the item itself, as the parent of its fields.
func (p *Profiler) Root() *Field { return &p.root }

// Child returns the field under a key of its parent.
func (p *Profiler) Child(parent *Field, key []byte) (*Field, error) {
	known := parent.children[string(key)]
	switch {
	case known != nil:
		return known, nil
	case len(p.fields) >= crawl.MaxFields:
		return nil, ErrTooManyFields
	case len(key) > maxKeyBytes:
		return nil, ErrNameTooLong
	}
	name := cmp.Or(strings.TrimSpace(text.Line(textfile.ToUTF8(key))), "(unnamed)")
	added := &Field{path: name, itemsBefore: p.items, examples: slices.Clone(p.earliest)} // every earlier item lacked it
	if parent == &p.root {
		added.identity = identityRank(name)
	} else {
		added.path = parent.path + "." + name
	}
	added.path = text.Clip(added.path, crawl.MaxNameBytes)
	if parent.children == nil {
		parent.children = map[string]*Field{}
	}
	parent.children[string(key)] = added
	p.fields = append(p.fields, added)
	p.wanting = append(p.wanting, added)
	return added, nil
}

func identityRank(name string) int {
	index := slices.Index(crawl.IdentityKeys, strings.ToLower(name))
	if index < 0 {
		return 0
	}
	return len(crawl.IdentityKeys) - index
}

// AppendSample adds a value to the text of an item whose format has none of its own to quote.
func (p *Profiler) AppendSample(sample []byte, f *Field, value []byte) []byte {
	if !p.WantsSample() || len(value) == 0 || len(sample) >= MaxSampleBytes {
		return sample
	}
	// Quoting would hide a secret from a later scrub.
	scrubbed := secret.Scrub(textfile.ToUTF8(value[:min(len(value), MaxSampleBytes)]))
	return fmt.Appendf(sample, "%s=%q ", f.path, scrubbed)
}
