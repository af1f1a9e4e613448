// Package feed counts the items in a scraper's output files, and the items that lack each field.
package feed

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"crawlwatch/ingest/internal/tabular"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/textfile"
)

// Limits on one item.
const (
	MaxItemBytes = 32 << 20
	maxDepth     = 100
	maxKeyBytes  = 2000
)

var (
	errItemTooLarge = fmt.Errorf("an item is larger than the limit of %d MiB", MaxItemBytes>>20)
	errTooDeep      = fmt.Errorf("an item is nested deeper than the limit of %d", maxDepth)
)

// Options adapt the reading to one source.
type Options struct {
	Key        string // the dotted path of the list inside a JSON object
	NullValues []string
	// Fields are the names in the config. A CSV header that differs only in case or spacing takes that name.
	Fields []string

	skipItems int64
}

// Part is the part of a file that one run wrote.
type Part struct {
	Path   string
	Offset int64
	// LastItems, if positive, stands in for an offset that is not known.
	LastItems int64
}

// Profile reads the parts as one feed. The notes say which of them were cut off.
func Profile(ctx context.Context, parts []Part, options Options) (reading crawl.Reading, notes []string, err error) {
	var counters []*counter
	dataset := newCounter(&options) // shared by the small files of a Crawlee dataset
	for _, part := range parts {
		counted, err := profilePart(ctx, part, options, dataset)
		if cut, isCut := errors.AsType[cutOff](err); isCut {
			notes = append(notes, fmt.Sprintf("feed %s: %v", part.Path, cut))
		} else if err != nil {
			return reading, notes, fmt.Errorf("feed %s: %w", part.Path, err)
		}
		counters = append(counters, counted...)
	}
	reading, err = combine(append(counters, dataset))
	if reading.Origin = "feed"; len(parts) == 1 {
		reading.Origin = "feed " + parts[0].Path
	}
	return reading, notes, err
}

func profilePart(ctx context.Context, part Part, options Options, dataset *counter) ([]*counter, error) {
	file, err := os.Open(part.Path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(part.Path)), ".gz")
	source := &source{ctx: ctx, file: file, name: name, offset: part.Offset, size: info.Size(), options: &options}
	if isDatasetFile(part.Path) {
		return nil, source.inOrder(part.Offset, 0, &jsonScanner{counter: dataset, arrays: true})
	}
	counters, err := source.profile()
	var items int64
	for _, c := range counters {
		items += c.items
	}
	if part.LastItems > 0 && items > part.LastItems {
		options.skipItems = items - part.LastItems
		return source.profile()
	}
	return counters, err
}

// isDatasetFile recognises Crawlee's 000000001.json, which is one item whatever lists it holds.
func isDatasetFile(path string) bool {
	number, isJSON := strings.CutSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".json")
	return isJSON && len(number) == 9 && strings.Trim(number, "0123456789") == ""
}

// source is one file, which may be read more than once.
type source struct {
	ctx          context.Context
	file         io.ReaderAt
	name         string
	offset, size int64
	options      *Options
}

// open decodes the file from a byte offset, and passes over some bytes of the decoded text.
func (s *source) open(offset int64, skip int) (*bufio.Reader, error) {
	text, err := textfile.Decode(io.NewSectionReader(s.file, offset, s.size-offset))
	if err == nil {
		_, err = text.Discard(skip)
	}
	return text, err
}

func (s *source) head(offset int64) ([]byte, error) {
	text, err := s.open(offset, 0)
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(text, 1<<20))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // the scan reports a cut
	}
	return head, err
}

func (s *source) inOrder(offset int64, skip int, scan scanner) error {
	text, err := s.open(offset, 0)
	if err != nil {
		return err
	}
	line := 1
	for ; skip > 0 && err == nil; skip-- {
		var b byte
		if b, err = text.ReadByte(); b == '\n' {
			line++
		}
	}
	if err = scanInOrder(s.ctx, text, scan, line); err != nil && offset > 0 {
		return fmt.Errorf("in the part that this run appended, %w", err)
	}
	return err
}

// scan tries all cores on a large file, and otherwise reads it in order.
func (s *source) scan(skip int, boundary func([]byte) int, start func(*counter) (scanner, error)) ([]*counter, error) {
	if text, err := s.open(s.offset, skip); err == nil && boundary != nil && s.size-s.offset > 4*blockBytes && s.options.skipItems == 0 {
		if counters, ok := scanInParallel(s.ctx, text, s.options, boundary, start); ok {
			return counters, nil
		}
	}
	c := newCounter(s.options)
	scan, err := start(c)
	if err != nil {
		return nil, err
	}
	return []*counter{c}, s.inOrder(s.offset, skip, scan)
}

func (s *source) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, filepath.Ext(s.name))
}

// profile picks the format by the content, and by the name only where that is not enough.
func (s *source) profile() ([]*counter, error) {
	head, err := s.head(s.offset)
	start := bytes.TrimLeft(head, " \t\r\n")
	switch {
	case err != nil || len(start) == 0:
		return nil, err
	case s.hasExtension(".csv", ".tsv"):
	case start[0] == '<':
		text, err := s.open(s.offset, 0)
		if err != nil {
			return nil, err
		}
		c := newCounter(s.options)
		return []*counter{c}, scanXML(s.ctx, text, c)
	case start[0] == '[':
		return s.scan(0, nil, func(c *counter) (scanner, error) { return &jsonScanner{counter: c, arrays: true}, nil })
	case start[0] == '{' || s.hasExtension(".json", ".jl", ".jsonl", ".ndjson"):
		return s.profileObjects(start)
	}
	return s.profileCSV(head)
}

func (s *source) profileObjects(head []byte) ([]*counter, error) {
	if head[0] == '{' && (s.options.Key != "" || !s.hasExtension(".jl", ".jsonl", ".ndjson") && !holdsSeveralObjects(head)) {
		envelope := newEnvelopeScanner(s.options)
		scanErr := s.inOrder(s.offset, 0, envelope)
		if _, isCut := errors.AsType[cutOff](scanErr); scanErr != nil && !isCut {
			return nil, scanErr
		}
		if list, err := envelope.choose(); err != nil {
			return nil, err
		} else if list != nil {
			return []*counter{list}, scanErr
		}
	}
	return s.scan(0, lineBoundary, func(c *counter) (scanner, error) { return &jsonScanner{counter: c}, nil })
}

func (s *source) profileCSV(head []byte) (counters []*counter, err error) {
	if s.offset > 0 {
		if head, err = s.head(0); err != nil {
			return nil, err
		}
	}
	layout, err := tabular.Sniff(head)
	if err == nil && len(layout.Header) == 1 && !s.hasExtension(".csv", ".tsv") {
		err = errors.New("it is not JSON, XML or CSV")
	}
	if err != nil {
		return nil, fmt.Errorf("line 1: %w", err)
	}
	skip := layout.End
	if s.offset > 0 {
		skip = 0
	}
	return s.scan(skip, (&csvScanner{layout: layout}).boundary, func(c *counter) (scanner, error) { return newCSVScanner(c, layout) })
}
