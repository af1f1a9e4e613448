// Package feed finds the items in a scraper's output, whatever its format, and hands them to the profiler.
package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/text"
)

// MaxItemBytes is the limit on one item.
const MaxItemBytes = 32 << 20

var errItemTooLarge = fmt.Errorf("an item is larger than the limit of %d MiB", MaxItemBytes>>20)

// Options adapt the reading to one source.
type Options struct {
	Key        string   // feed_key
	Columns    []string // feed_columns
	NullValues []string
	Profiling  crawl.Profiling
	// Fields are the names in the config. A table's header that differs only in case or spacing takes that name.
	Fields []string
}

func (o *Options) ofProfile() profile.Options {
	return profile.Options{Profiling: o.Profiling, NullValues: o.NullValues}
}

// Part is the part of a file that one run wrote.
type Part struct {
	Path   string
	Offset int64
	// LastItems, if positive, stands in for an offset that is not known.
	LastItems int64
	// Content, if it is set, is read in place of a file, and Path only names it.
	Content *io.SectionReader
	// Printed says that a program printed it, perhaps among other things.
	Printed bool
}

// Result is what a feed holds.
type Result struct {
	crawl.Reading
	// Notes say what was left out.
	Notes []string
	// CutOff says that a part ends inside an item.
	CutOff bool
	// Damage is the first thing in it that a standard parser would refuse. The whole items were counted.
	Damage error
}

// Profile reads the parts as one feed. After an error the count is unknown,
// unless a part is a web page: then the items of the other parts are all that there are.
func Profile(ctx context.Context, parts []Part, options Options) (Result, error) {
	f := &reading{ctx: ctx, options: options, parts: len(parts)}
	f.shared, f.totals = profile.New(options.ofProfile()), profile.NewTotals(options.ofProfile())
	var firstPage error
	for i, part := range parts {
		err := f.readPart(part, i)
		if err == nil {
			continue
		}
		err = fmt.Errorf("feed %s: %w", part.Path, err)
		if !errors.Is(err, errWebPage) {
			return Result{}, err
		}
		firstPage = cmp.Or(firstPage, err)
	}
	f.totals.Add(f.shared)
	combined, err := f.totals.Reading()
	if err != nil {
		return Result{}, err
	}
	combined.Origin, combined.ItemsFound = "feed", f.describe()
	if len(parts) == 1 {
		combined.Origin = "feed " + parts[0].Path
	}
	return Result{Reading: combined, Notes: f.notes, CutOff: f.cutOff, Damage: f.damage}, firstPage
}

// reading is the state of one feed.
type reading struct {
	ctx     context.Context
	options Options
	parts   int
	// Most parts share one profiler, since a feed may be many thousands of small files.
	shared *profile.Profiler
	totals *profile.Totals
	found  []string
	notes  []string
	cutOff bool
	damage error
}

func (f *reading) readPart(part Part, index int) error {
	const positionBits = 40 // of a position, those that are left for the place within a part
	if part.Content == nil {
		file, err := os.Open(part.Path)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		part.Content = io.NewSectionReader(file, 0, info.Size())
	}
	blank := document{ctx: f.ctx, Part: part, options: &f.options, oneOfSeveral: f.parts > 1, start: int64(index) << positionBits}
	d := blank
	d.profiler = f.shared
	if part.LastItems > 0 {
		d.profiler = d.newProfiler()
	}
	err := d.read()
	if part.LastItems > 0 && d.items() > part.LastItems {
		blank.skipItems = d.items() - part.LastItems
		d = blank
		d.profiler = d.newProfiler()
		err = d.read()
	}
	return f.keep(&d, err)
}

// keep takes over what was read of a part, and returns its error unless that is only a cut.
func (f *reading) keep(d *document, err error) error {
	const maxNotes, maxPlaces = 10, 3
	for _, worker := range d.workers {
		f.totals.Add(worker)
	}
	if d.profiler != f.shared {
		f.totals.Add(d.profiler)
	}
	if d.found != "" && len(f.found) < maxPlaces && !slices.Contains(f.found, d.found) {
		f.found = append(f.found, d.found)
	}
	if cut, isCut := errors.AsType[cutOff](err); isCut {
		d.damage, f.cutOff, err = cmp.Or(d.damage, error(cut)), true, nil
	}
	if d.damage != nil && f.damage == nil {
		f.damage = fmt.Errorf("feed %s: %w", d.Path, d.damage)
	}
	for _, note := range d.notes[:min(len(d.notes), maxNotes-len(f.notes))] {
		f.notes = append(f.notes, "feed "+d.Path+": "+note)
	}
	return err
}

func (f *reading) describe() string {
	found := text.Line(strings.Join(f.found, "; "))
	if f.parts > 1 && found != "" {
		return text.Plural(f.parts, "file") + " of " + found
	}
	return found
}
