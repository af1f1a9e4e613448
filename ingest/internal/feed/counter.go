package feed

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/internal/textfile"
)

const exampleCount = 3

type example struct {
	position int64 // in the feed, so that the result does not depend on which worker saw it
	text     string
}

// field is one dotted path and how many items had a value there.
type field struct {
	path     string
	children map[string]*field
	filled   int64
	lastItem int64 // the last item that had a value, so that each counts once
	identity int   // higher for a better identity key; 0 for other fields
	examples []example

	// Items nearly always repeat their keys in one order, so JSON guesses the next and skips the look-up.
	quotedKey   []byte
	first, next *field
}

// counter profiles items one at a time: begin, fill for each value, then commit or abandon.
type counter struct {
	options *Options
	root    field
	fields  []*field
	items   int64
	skip    int64 // items still to pass over

	serial       int64
	position     int64
	identity     []byte
	identityRank int
	wanting      []*field // those that have too few examples
	earliest     []example
	samples      []example
}

func newCounter(options *Options) *counter {
	return &counter{options: options, skip: options.skipItems}
}

var errTooManyFields = fmt.Errorf("the feed has more than %s distinct fields", text.Number(crawl.MaxFields))

func (c *counter) child(parent *field, key string) (*field, error) {
	if known := parent.children[key]; known != nil {
		return known, nil
	}
	if len(c.fields) >= crawl.MaxFields {
		return nil, errTooManyFields
	}
	if len(key) > maxKeyBytes {
		return nil, fmt.Errorf("a field's name is longer than %d bytes", maxKeyBytes)
	}
	name := cmp.Or(strings.TrimSpace(text.Line(textfile.ToUTF8([]byte(key)))), "(unnamed)")
	added := &field{path: name, examples: slices.Clone(c.earliest)} // every earlier item lacked it
	if parent != &c.root {
		added.path = parent.path + "." + name
	} else if rank := slices.Index(crawl.IdentityKeys, strings.ToLower(name)); rank >= 0 {
		added.identity = len(crawl.IdentityKeys) - rank
	}
	added.path = text.Clip(added.path, crawl.MaxNameBytes)
	if parent.children == nil {
		parent.children = map[string]*field{}
	}
	parent.children[key] = added
	c.fields, c.wanting = append(c.fields, added), append(c.wanting, added)
	return added, nil
}

func (c *counter) begin() {
	c.serial++
	c.identityRank = 0
}

func (c *counter) fill(f *field) {
	if f.lastItem != c.serial {
		f.lastItem = c.serial
		f.filled++
	}
}

// fillText fills a field unless its text is blank or one of the source's null values.
func (c *counter) fillText(f *field, text []byte) {
	// A text whose first byte is printable ASCII cannot be blank.
	if len(text) == 0 || (!isPrintableASCII(text[0]) || c.options.NullValues != nil) && c.isNull(text) {
		return
	}
	c.fill(f)
	if f.identity > c.identityRank {
		c.identity, c.identityRank = text, f.identity
	}
}

func (c *counter) isNull(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) == 0 || string(text) == "\xa0" || slices.ContainsFunc(c.options.NullValues, func(null string) bool {
		return string(text) == null || len(text) > 0 && len(text) < len(null) && textfile.ToUTF8(text) == null
	})
}

// abandon forgets an item that broke off.
func (c *counter) abandon() {
	for _, f := range c.fields {
		if f.lastItem == c.serial {
			f.filled--
			f.lastItem = 0
		}
	}
}

// wantsSample reports whether commit would keep the item's text.
func (c *counter) wantsSample() bool { return len(c.samples) < exampleCount }

func (c *counter) commit(item []byte) {
	if c.skip > 0 {
		c.skip--
		c.abandon()
		return
	}
	c.items++
	c.position++
	if c.wantsSample() {
		c.samples = append(c.samples, example{c.position, textfile.ToUTF8(item[:min(len(item), 4*crawl.MaxDetailBytes)])})
	}
	if c.identityRank == 0 {
		return
	}
	this := func() example {
		identity := textfile.ToUTF8(c.identity[:min(len(c.identity), 1000)])
		return example{c.position, text.Clip(strings.ReplaceAll(identity, `\/`, "/"), crawl.MaxNameBytes)}
	}
	if len(c.earliest) < exampleCount {
		c.earliest = append(c.earliest, this())
	}
	satisfied := false
	for _, f := range c.wanting {
		if f.lastItem != c.serial {
			f.examples = append(f.examples, this())
			satisfied = satisfied || len(f.examples) >= exampleCount
		}
	}
	if satisfied {
		c.wanting = slices.DeleteFunc(c.wanting, func(f *field) bool { return len(f.examples) >= exampleCount })
	}
}

// combine adds up the counters of several workers or files.
func combine(counters []*counter) (crawl.Reading, error) {
	var items int64
	var samples []example
	filled := map[string]int64{}
	own := make([]map[string]*field, len(counters))
	for i, c := range counters {
		items, samples, own[i] = items+c.items, append(samples, c.samples...), map[string]*field{}
		for _, f := range c.fields {
			if other := own[i][f.path]; other == nil || f.filled > other.filled { // "a.b" and a nested b share a path
				own[i][f.path] = f
			}
		}
		for path, f := range own[i] {
			filled[path] += f.filled
		}
	}
	if len(filled) > crawl.MaxFields {
		return crawl.Reading{}, errTooManyFields
	}
	reading := crawl.Reading{
		Figures:  crawl.Figures{Items: &items, Nulls: map[string]int64{}},
		Profiled: true, Examples: map[string][]string{}, Samples: earliestOf(samples),
	}
	const fieldsWithExamples = 200
	for _, path := range slices.Sorted(maps.Keys(filled)) {
		reading.Nulls[path] = items - filled[path]
		if filled[path] == items || len(reading.Examples) >= fieldsWithExamples {
			continue
		}
		var examples []example
		for i, c := range counters {
			if f := own[i][path]; f != nil {
				examples = append(examples, f.examples...)
			} else {
				examples = append(examples, c.earliest...)
			}
		}
		if len(examples) > 0 {
			reading.Examples[path] = earliestOf(examples)
		}
	}
	return reading, nil
}

func earliestOf(examples []example) (texts []string) {
	slices.SortStableFunc(examples, func(a, b example) int { return cmp.Compare(a.position, b.position) })
	for _, e := range examples[:min(len(examples), exampleCount)] {
		texts = append(texts, e.text)
	}
	return texts
}

// isPrintableASCII is false for a space, so text that begins with such a byte is not blank.
func isPrintableASCII(c byte) bool { return '!' <= c && c <= '~' }
