package profile

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/textfile"
)

// watch sees every value of a field that expect or segment_by names, so its counts are exact.
type watch struct {
	expectation *crawl.Expectation
	pattern     *regexp.Regexp
	segmented   bool

	// These are of the present item.
	breach   []byte
	breached bool
	found    map[uint64]bool

	tally
}

// tally is what a watch has counted.
type tally struct {
	broken int64
	// The example is the item with the lowest hash, so that it does not depend on their order.
	example     crawl.Example
	exampleHash uint64
	// segments may hold some that only abandoned items had. It is nil once there are too many.
	segments map[uint64]*segment
	tooMany  bool
}

type segment struct {
	text  string
	count int64
}

// newWatch returns nil for a field that no setting names.
func newWatch(options *Options, path string) (w *watch, err error) {
	expectation, expected := options.Expect[path]
	segmented := slices.Contains(options.SegmentBy, path)
	if !expected && !segmented {
		return nil, nil
	}
	w = &watch{segmented: segmented, found: map[uint64]bool{}, tally: tally{segments: map[uint64]*segment{}}}
	if expected {
		w.expectation = &expectation
		w.pattern, err = regexp.Compile(expectation.Pattern)
	}
	return w, err
}

func (w *watch) begin() {
	w.breached = false
	clear(w.found)
}

// see takes each entry of a list by itself.
func (w *watch) see(kind Kind, value []byte, hash uint64) {
	if kind == List {
		return
	}
	kept := value[:min(len(value), sampledTextBytes)]
	if w.expectation != nil && !w.breached && !w.allows(kind, value) {
		w.breached, w.breach = true, append(w.breach[:0], kept...)
	}
	if !w.segmented || w.tooMany || kind == Object {
		return
	}
	w.found[hash] = true
	if w.segments[hash] == nil {
		w.segments[hash] = &segment{text: string(kept)}
	}
	if len(w.segments) > 2*crawl.MaxSegments {
		w.segments, w.tooMany = nil, true
	}
}

func (w *watch) allows(kind Kind, value []byte) bool {
	if kind == Object {
		return false
	}
	e, written := w.expectation, textfile.ToUTF8(value)
	if !hasType(e.Type, kind, written) || e.Pattern != "" && !w.pattern.MatchString(written) {
		return false
	}
	if e.OneOf != nil && !isOneOf(e.OneOf, kind, written) {
		return false
	}
	if e.Min == nil && e.Max == nil {
		return true
	}
	amount, isAmount := amountOf(written)
	return isAmount && (e.Min == nil || amount >= *e.Min) && (e.Max == nil || amount <= *e.Max)
}

// hasType goes by how a value is written, since CSV and XML have nothing but text.
func hasType(name string, kind Kind, written string) bool {
	switch name {
	case crawl.TypeNumber, crawl.TypeInteger:
		number, is := numberOf(written)
		return is && (name == crawl.TypeNumber || number == math.Trunc(number))
	case crawl.TypeBoolean:
		_, err := strconv.ParseBool(strings.TrimSpace(written))
		return err == nil
	case crawl.TypeText:
		return kind == Text
	}
	return true
}

func isOneOf(choices []string, kind Kind, written string) bool {
	if slices.Contains(choices, written) {
		return true
	}
	number, is := numberOf(written)
	return is && kind == Number && slices.Contains(choices, strconv.FormatFloat(number, 'f', -1, 64)) // 2.0 is 2
}

// commit counts the profiler's present item.
func (w *watch) commit(p *Profiler, itemHash uint64) {
	if w.breached {
		if w.broken == 0 || itemHash < w.exampleHash {
			w.example, w.exampleHash = crawl.Example{Item: string(p.name()), Value: string(bytes.TrimSpace(w.breach))}, itemHash
		}
		w.broken++
	}
	for hash := range w.found {
		if !w.tooMany {
			w.segments[hash].count++
		}
	}
}

// forget takes back the segments that only an abandoned item had.
func (w *watch) forget() {
	for hash := range w.found {
		if !w.tooMany && w.segments[hash].count == 0 {
			delete(w.segments, hash)
		}
	}
}

func (t *tally) take(other *tally) {
	if other.broken > 0 && (t.broken == 0 || other.exampleHash < t.exampleHash) {
		t.example, t.exampleHash = other.example, other.exampleHash
	}
	t.broken += other.broken
	if t.segments == nil {
		t.segments = map[uint64]*segment{}
	}
	for hash, s := range other.segments {
		known := t.segments[hash]
		if known != nil {
			s.count += known.count
		}
		t.segments[hash] = s
	}
	t.tooMany = t.tooMany || other.tooMany || len(t.segments) > crawl.MaxSegments
	if t.tooMany {
		t.segments = nil
	}
}
