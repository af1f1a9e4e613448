// Package metric turns a run, and what is kept of the last good one, into named figures. It knows no limits.
package metric

import (
	"time"

	"crawlwatch/internal/crawl"
)

// Name says what a figure measures.
type Name string

// A Figure is one number about a batch, such as the share of items that lack a price.
type Figure struct {
	Name  Name
	Field string
	// Part is the id of the field's category that it is about, and Label that category's value, if it is known.
	Part, Label string

	Value float64
	// Of is how many it was counted from, which sets its noise. With 0 it is exact.
	Of float64
	// Count and Total are what a ratio is made of.
	Count, Total int64
	// Bounds are the least and the most that chance could have made of a size, or 0.
	Bounds [2]float64

	// Pool is the items that it was counted in, if those are not the run's own.
	Pool *Pool
	// Shared is the id of the value that a pool's items share.
	Shared string
	// Estimated says that it was taken from a sample.
	Estimated bool
	// Step is that of a figure that compares the run with the last good one. Spans is how many usual gaps lie
	// between the two, if the figure grows with that, or else 0.
	Step  *Step
	Spans float64
	// Fresh says that it is measured differently from now on, so that its history does not apply.
	Fresh bool
	// Restarts says that its history was never a level, even if it has failed against that.
	Restarts bool

	// Allow is a value that this batch shows to be harmless, or 0.
	Allow float64
	// MayBeZero says that nothing at all is harmless too.
	MayBeZero bool
	// Doubt says why the value may be too high, if it may.
	Doubt string
	// Young marks a figure that has no learned limit, such as one that has not lasted long enough to be missed.
	Young bool
	// Zeros counts the earlier runs in which it is known to have been 0, although they did not say so.
	Zeros int
	// Growing marks a wait that goes on. Ended is the length of one that this batch has ended.
	Growing bool
	Ended   float64

	// Fate is set by the judge, for Past.Learn. Moved says that the value has become the new level,
	// and Told that it has counted towards an alert.
	Fate        Fate
	Moved, Told bool
}

// Fate is what the judge has made of a figure.
type Fate int

// The fates.
const (
	Usual Fate = iota
	// Odd is allowed, but is not how things usually are.
	Odd
	// Unfit is out of line, or is spoilt by another fault.
	Unfit
)

func ratio(name Name, field string, count, total int64) Figure {
	return Figure{
		Name: name, Field: field, Count: count, Total: total,
		Value: float64(count) / float64(total), Of: float64(total),
	}
}

// Options are what the settings, and the judge, say about a source.
type Options struct {
	*crawl.Profiling
	// Named are the fields that have a limit of their own on missing values, and AllNamed says that every field has one.
	Named    []string
	AllNamed bool
	// UsualItems and UsualGap are 0 until they are known. GoodCounts is how many runs the first rests on.
	UsualItems float64
	GoodCounts int
	UsualGap   time.Duration
	// IsOpen reports whether an alert rests on a figure.
	IsOpen func(name Name, field string) bool
	// Unjudged says that the run is only some of the work, so that nothing of it is measured.
	Unjudged bool
}

// Batch is a measured run.
type Batch struct {
	Options
	Run *crawl.Run
	// Profile is nil unless the run has items, and a profile that can be read.
	Profile *crawl.Profile
	Figures []Figure
	// Unpooled are those of a small run's own new items, among which a fault is not thinned out by earlier good ones.
	Unpooled []Figure

	// Newcomers are the common fields that have come since the fields were last as usual.
	Newcomers []string
	// Unwatched counts the fields for which there is no room.
	Unwatched int
	// Repeats counts the runs before this one that had its content, and Stamps are the fields that differ all the same.
	Repeats int
	Stamps  []string
	// Added is nil unless the run has only added to the last one's items.
	Added *int64
	// Scant says that it is too little for some of its figures, whose absence therefore means nothing.
	Scant bool

	past     *Past
	pool     *Pool
	onlyAdds bool
	replaced []string
	// match is with the latest run that had its usual items, or nil.
	match *Match
}

func (b *Batch) add(figure Figure) { b.Figures = append(b.Figures, figure) }

// IsEmpty reports whether the run is known to have no items.
func (b *Batch) IsEmpty() bool { return b.Run.Items != nil && *b.Run.Items == 0 }

// Measure gives the figures of a finished run, and changes nothing. Only one that succeeded says anything of the data.
func (p *Past) Measure(run *crawl.Run, options Options) *Batch {
	const figuresOfRun, figuresOfProfiledField = 16, 18
	b := &Batch{Options: options, Run: run, Profile: ProfileOf(run), past: p}
	room := figuresOfRun + len(run.Nulls)
	if b.Profile != nil {
		room += figuresOfProfiledField * len(b.Profile.Fields)
	}
	b.Figures = make([]Figure, 0, room)
	b.measureSkips()
	b.Scant = b.Unjudged || run.IsShortSlice()
	if run.Status != crawl.OK || b.Unjudged {
		b.Profile = nil
		return b
	}
	b.measureTraffic()
	if !run.IsShortSlice() {
		b.measureItems()
		b.measureCosts()
	}
	if run.Items != nil && *run.Items > 0 {
		b.measureFields()
	}
	if b.Profile != nil {
		b.measureRepeats()
		b.measureContent()
		b.measureValues()
		b.measureCategories()
		b.measureSamples()
		b.measureEqual()
		b.measureCap()
	}
	if run.Items != nil && *run.Items > 0 {
		b.measureFresh()
	}
	return b
}

// Held is the items that a figure was counted in.
func (b *Batch) Held(f *Figure) crawl.Held {
	if f.Pool != nil {
		return f.Pool.Held
	}
	return b.Run.Held()
}

// ProfileOf is nil unless the run is ok, has items, and has a profile that this program can read.
func ProfileOf(run *crawl.Run) *crawl.Profile {
	p := run.Profile
	if run.Status != crawl.OK || p == nil || p.Version > crawl.ProfileVersion || p.Items == 0 {
		return nil
	}
	return p
}
