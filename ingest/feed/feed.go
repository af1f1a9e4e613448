// Package feed finds the items in a scraper's output, whatever its format, and hands them to the profiler.
package feed

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"crawlwatch/ingest/feed/outline"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/profile"
	"crawlwatch/internal/text"
)

// MaxItemBytes is the limit on one item of JSON or CSV.
const MaxItemBytes = 32 << 20

var errItemTooLarge = fmt.Errorf("an item is larger than the limit of %d MiB; if it holds the items, name them in feed_key", MaxItemBytes>>20)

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
	// LastItems, if positive, stands in for an offset that is not known. It is Scrapy's count of the file's entries.
	LastItems int64
	// Members, if it is set, is the glob that selects among the files of an archive.
	Members string
	// Content, if it is set, is read in place of a file, and Path only names it.
	Content *io.SectionReader `json:"-"`
	// Printed says that a program printed it, perhaps among other things.
	Printed bool
	// Lines says that it is cut from JSON Lines, however few it has.
	Lines bool
}

// NameOf is what a message calls a feed.
func NameOf(parts []Part) string {
	var paths []string
	for _, part := range parts {
		paths = append(paths, part.Path)
	}
	if len(slices.Compact(paths)) == 1 {
		return "feed " + paths[0]
	}
	return strings.TrimSpace("feed " + commonFolder(paths))
}

// Result is what a feed holds.
type Result struct {
	crawl.Reading
	// Notes say what was left out.
	Notes []string
	// CutOff says that a part ends inside an item.
	CutOff bool
	// Damage is the first thing in it that a standard parser would refuse. The whole items were counted.
	Damage error `json:"-"`
}

// Profile reads the parts as one feed. After an error the count is unknown,
// unless a part is a web page: then the items of the other parts are all that there are.
// A file decides how much time and memory this takes, so it is called only in a capped process.
func Profile(parts []Part, options Options) (Result, error) {
	result, err := profileWithout(nil, parts, options)
	rivals, hasRivals := errors.AsType[outline.Rivals](err)
	if hasRivals {
		return Result{}, offer(err, keyChoices(rivals, parts, options))
	}
	return result, err
}

func profileWithout(setAside map[string]bool, parts []Part, options Options) (Result, error) {
	f := &reading{options: options, setAside: setAside}
	f.shared, f.totals = profile.New(options.ofProfile()), profile.NewTotals(options.ofProfile())
	err := f.readAll(parts, false)
	if err != nil {
		return Result{}, err
	}
	f.question = cmp.Or(f.question, doubtOf(f.files))
	forms := formsOf(f.files, options.Key)
	rivals, aside := weigh(forms)
	switch {
	case len(rivals) > 1 && areOneSeries(f.files):
		return Result{}, cmp.Or(f.question, fmt.Errorf("%s: %w", NameOf(parts), keysOf(rivals)))
	case len(rivals) > 1:
		return Result{}, offer(fmt.Errorf("%s: %w, since its files differ", NameOf(parts), errUnclear), fileChoices(rivals, f.files))
	case len(aside) > 0 && setAside == nil:
		result, err := profileWithout(aside, parts, options)
		result.Notes = append(result.Notes, NameOf(parts)+": "+text.Plural(len(aside), "file")+" named like bookkeeping left out")
		return result, err
	case f.question != nil:
		return Result{}, f.question
	}
	f.totals.Add(f.shared)
	f.Reading, err = f.totals.Reading()
	if err != nil {
		return Result{}, err
	}
	f.Origin, f.ItemsFound = "feed", f.describe()
	if len(parts) == 1 {
		f.Origin = "feed " + parts[0].Path
	}
	f.ItemsAt = placeOf(f.files)
	return f.Result, f.webPage
}

// reading is the state of one feed.
type reading struct {
	Result
	options  Options
	setAside map[string]bool
	// Most parts share one profiler, since a feed may be many thousands of small files.
	shared *profile.Profiler
	mark   int64 // of that profiler, after the last file
	totals *profile.Totals
	files  []file
	found  []string
	// These are the first of their kinds. The other files are still read.
	question, webPage error
}

func (f *reading) readAll(parts []Part, inArchive bool) error {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part Part) bool { return f.setAside[part.Path] })
	for _, part := range parts {
		d := document{Part: part, options: &f.options, files: len(parts)}
		if !inArchive {
			d.readMembers = func(members []Part) error { return f.readAll(members, true) }
		}
		err := f.readPart(&d)
		_, isQuestion := errors.AsType[outline.Rivals](err)
		if err != nil && !d.isArchive {
			err = fmt.Errorf("feed %s: %w", part.Path, err)
		}
		switch {
		case errors.Is(err, errWebPage):
			f.webPage = cmp.Or(f.webPage, err)
		case isQuestion:
			f.question = cmp.Or(f.question, err)
		case err != nil:
			return err
		}
	}
	return nil
}

func (f *reading) readPart(d *document) error {
	const positionBits = 40 // of a position, those that are left for the place within a part
	if d.Content == nil {
		file, err := os.Open(d.Path)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		d.Content = io.NewSectionReader(file, 0, info.Size())
	}
	d.start = int64(len(f.files)) << positionBits
	blank := *d
	d.profiler, d.itemsBefore = f.shared, f.shared.Items()
	if d.LastItems > 0 {
		d.profiler, d.itemsBefore = d.newProfiler(), 0
	}
	err := d.read()
	if d.LastItems > 0 && d.items() > d.LastItems {
		blank.skipItems = d.items() - d.LastItems
		*d = blank
		d.profiler = d.newProfiler()
		err = d.read()
	}
	if d.isArchive {
		return err
	}
	return f.keep(d, err)
}

// keep takes over what was read of a part, and returns its error unless that is only a cut.
func (f *reading) keep(d *document, err error) error {
	const maxNotes, maxPlaces = 10, 3
	kept := fileOf(d, err)
	kept.fields, f.mark = f.shared.FilledSince(f.mark)
	if d.profiler != f.shared {
		d.workers = append(d.workers, d.profiler)
	}
	for _, worker := range d.workers {
		fields, _ := worker.FilledSince(0)
		kept.fields = append(kept.fields, fields...)
		f.totals.Add(worker)
	}
	f.files = append(f.files, kept)
	if d.found != "" && len(f.found) < maxPlaces && !slices.Contains(f.found, d.found) {
		f.found = append(f.found, d.found)
	}
	if cut, isCut := errors.AsType[cutOff](err); isCut {
		d.damage, f.CutOff, err = cmp.Or(d.damage, error(cut)), true, nil
	}
	if d.damage != nil && f.Damage == nil {
		f.Damage = fmt.Errorf("feed %s: %w", d.Path, d.damage)
	}
	for _, note := range d.notes[:min(len(d.notes), maxNotes-len(f.Notes))] {
		f.Notes = append(f.Notes, "feed "+d.Path+": "+note)
	}
	return err
}

func (f *reading) describe() string {
	found := text.Line(strings.Join(f.found, "; "))
	if len(f.files) > 1 && found != "" {
		return text.Plural(len(f.files), "file") + " of " + found
	}
	return found
}
