package metric

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
)

const (
	// Missing is the share of the items that lack a field.
	Missing Name = "missing"
	// Fields counts those that most items have.
	Fields Name = "fields"
)

// MaxFields bounds what is kept of a feed whose keys are data. Fields with a set limit do not wait for room.
const MaxFields = 1000

// isSparse reports whether the run names a field only when an item lacks it.
func isSparse(run *crawl.Run) bool {
	return !run.Profiled && run.Origins[crawl.FigureNulls] == crawl.OriginEvents
}

func (b *Batch) measureFields() {
	fresh := b.freshFields()
	names := slices.Concat(slices.Collect(maps.Keys(b.past.Fields)), fresh, b.Named)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		field := b.past.Fields[name]
		_, listed := b.Run.Nulls[name]
		// A field that was there once, while another takes its place, is a key that holds data such as the date.
		if !listed && !isSparse(b.Run) && field != nil && field.Runs == 1 && len(fresh) > 0 && !b.isNamed(name) {
			b.replaced = append(b.replaced, name)
			continue
		}
		b.measureMissing(name, field)
	}
	b.countFields()
}

// countFields needs a run that lists its fields even when they are complete.
func (b *Batch) countFields() {
	figure, listsAll := Figure{Name: Fields}, b.Run.Profiled
	for name, missing := range b.Run.Nulls {
		listsAll = listsAll || missing == 0
		if 2*missing < *b.Run.Items && name != "*" && !b.Ignore.Match(name) {
			figure.Value++
		}
	}
	if listsAll && !isSparse(b.Run) {
		b.add(figure)
	}
}

func (b *Batch) measureMissing(name string, field *Field) {
	run, items := b.Run, *b.Run.Items
	missing, listed := run.Nulls[name]
	if !listed && !isSparse(run) {
		// A reporter that lists a field even when it is complete leaves it out only when it is gone.
		isGone := field != nil && (run.Profiled || len(run.Nulls) > 0 && field.Complete)
		if !isGone {
			return
		}
		missing = items
	}
	figure := ratio(Missing, name, min(missing, items), items)
	if b.Profile != nil && b.Profile.Repeats.Key == nil { // copies of an item say no more than it does
		figure.Of = min(figure.Of, float64(max(b.Profile.Repeats.Distinct, fewestAlike)))
	}
	if isSparse(run) {
		figure.Zeros = b.past.SparseRuns
	}
	b.add(figure)

	isCommon := finding.IsCommonField(float64(items-missing), float64(items))
	if isCommon && len(b.past.Fields) > 0 && (field == nil || field.New) {
		b.Newcomers = append(b.Newcomers, name)
	}
}

// freshFields lists the new fields for which there is room: the least nested first, and then the best filled.
func (b *Batch) freshFields() (fresh []string) {
	for name := range b.Run.Nulls {
		if b.past.Fields[name] == nil && name != "*" && !b.Ignore.Match(name) {
			fresh = append(fresh, name)
		}
	}
	slices.SortFunc(fresh, func(x, y string) int {
		nesting := strings.Count(x, ".") - strings.Count(y, ".")
		return cmp.Or(nesting, cmp.Compare(b.Run.Nulls[x], b.Run.Nulls[y]), strings.Compare(x, y))
	})
	room := MaxFields
	if b.AllNamed {
		room = crawl.MaxFields
	}
	room = min(max(room-len(b.past.Fields), 0), len(fresh))
	for _, name := range fresh[room:] {
		if !slices.Contains(b.Named, name) {
			b.Unwatched++
		}
	}
	return fresh[:room]
}

// isNamed reports whether any setting spells the field out.
func (b *Batch) isNamed(name string) bool {
	_, expected := b.Expect[name]
	return expected || slices.Contains(b.Named, name) || slices.Contains(b.SegmentBy, name)
}
