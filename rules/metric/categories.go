package metric

import (
	"cmp"
	"maps"
	"slices"

	"crawlwatch/internal/crawl"
)

// Category is the share of the items that have one value in a field.
const Category Name = "category"

const (
	// A value is followed for as long as each good run gives it this share of the items.
	followedShare = 0.03
	// It would be missed if it has had steadyItems and steadyShare, and has been there from the field's first good run,
	// for at least steadyRuns. One that came later needs lateRuns, over lateTime.
	steadyItems = 10
	steadyShare = 0.05
	steadyRuns  = 7
	lateRuns    = 30
	lateTime    = 3 * crawl.Day
	// In a field that the user names, every value is followed. One with this many items would be missed at once.
	namedItems = 3
)

// category is what is kept of a value that is followed.
type category struct {
	// Label is empty if no run could tell it.
	Label string `json:"label,omitempty"`
	Since int64  `json:"since"`
	Runs  int    `json:"runs"`
	// Large says that it was large enough to be missed in the last good run.
	Large bool `json:"large,omitempty"`
}

func (b *Batch) measureCategories() {
	for i := range b.Figures {
		figure := &b.Figures[i]
		if figure.Name != Missing {
			continue
		}
		f := cmp.Or(b.Profile.Field(figure.Field), &crawl.FieldProfile{Name: figure.Field, AllCounted: true})
		past := b.past.field(f.Name)
		mayHoldSome := len(past.Categories) > 0 || f.HoldsLabels() && len(f.Common) > 1
		if slices.Contains(b.SegmentBy, f.Name) || b.SegmentBy == nil && mayHoldSome {
			b.measureCategoriesOf(f, past)
		}
	}
}

func (b *Batch) measureCategoriesOf(f *crawl.FieldProfile, past *Field) {
	counts, labels := f.CommonByID(), map[string]string{}
	for id, c := range past.Categories {
		labels[id] = c.Label
	}
	for value, count := range f.Common {
		switch {
		case !b.follows(f, count):
		case f.Withheld:
			labels[value] += ""
		default:
			labels[crawl.ValueID(value)] = value
		}
	}
	// Another version has other keys for long values and for lists.
	rekeyed := b.isOfAnotherVersion() && len(labels) > len(past.Categories)
	for _, id := range slices.Sorted(maps.Keys(labels)) {
		count, listed := counts[id]
		if !listed {
			count = f.Unlisted()
		}
		figure := ratio(Category, f.Name, count, b.Profile.Items)
		figure.Part, figure.Label, figure.Young = id, labels[id], !b.wouldMiss(past, past.Categories[id])
		figure.Of, figure.Fresh = b.sampleOf(b.Profile.Items), rekeyed && !listed
		figure.Estimated = b.Profile.Sampled > 0 && !f.AllCounted
		if b.SegmentBy != nil {
			figure.Of = 0
		}
		b.add(figure)
	}
}

func (b *Batch) follows(f *crawl.FieldProfile, count int64) bool {
	if b.SegmentBy != nil {
		return count > 0
	}
	return f != nil && f.HoldsLabels() && float64(count) >= followedShare*float64(b.Profile.Items)
}

func (b *Batch) wouldMiss(past *Field, c *category) bool {
	switch {
	case c == nil:
		return false
	case b.SegmentBy != nil:
		return c.Runs >= steadyRuns || c.Large && c.Runs == past.categoryRuns()
	case len(past.Categories) == 1 || !c.Large: // a lone value, such as a month, is no category
		return false
	}
	lasting := b.Run.At().Unix()-c.Since >= int64(lateTime.Seconds())
	return c.Runs >= steadyRuns && (lasting || !past.Shifting) && c.Runs >= min(past.categoryRuns(), lateRuns)
}

// categoryRuns is how long the field's oldest category has been followed.
func (past *Field) categoryRuns() (runs int) {
	for _, c := range past.Categories {
		runs = max(runs, c.Runs)
	}
	return runs
}

// learnCategory reports whether the value is still followed.
func (b *Batch) learnCategory(past *Field, figure *Figure) bool {
	f, c := b.Profile.Field(figure.Field), past.Categories[figure.Part]
	isListed := figure.Count > 0 && f != nil && figure.Count != f.Unlisted() || f != nil && f.CommonByID()[figure.Part] > 0
	if !isListed || !b.follows(f, figure.Count) {
		delete(past.Categories, figure.Part)
		past.Shifting = true
		return false
	}
	if past.Categories == nil {
		past.Categories = map[string]*category{}
	}
	if c == nil {
		c = &category{Since: b.Run.At().Unix()}
		past.Shifting = past.Shifting || past.categoryRuns() > 1
		past.Categories[figure.Part] = c
	}
	c.Label, c.Runs = figure.Label, c.Runs+1
	c.Large = figure.Count >= steadyItems && figure.Value >= steadyShare || b.SegmentBy != nil && figure.Count >= namedItems
	return true
}
