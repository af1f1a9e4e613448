package metric

import (
	"maps"
	"math"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
)

// The figures of a field's values beside those of its last good run. They need no key, and no item that has stayed.
const (
	// Shape, Begins and Ends are the most that the share of any one of those has moved.
	Shape  Name = "shape"
	Begins Name = "begins"
	Ends   Name = "ends"
	// These are the shares that lie outside of where most did.
	Lengths Name = "lengths"
	Dates   Name = "dates"
	Lists   Name = "lists"
)

// Step says how a run differs from the last good one. What does not apply to a figure is blank.
type Step struct {
	// Was and Is are the parts of a tally that have lost and gained most, if they can be told.
	Was, Is string
	// Before is where most values lay, and Now where they lie, if any is on the scale.
	Before crawl.Span
	Now    *crawl.Span
	Key    []string
	Change
	Fault *crawl.Fault
	// Twin is the field with the same values.
	Twin string
}

// forms is what is kept of a field's values in its last good run.
type forms struct {
	Day    int  `json:"day"`
	Varied bool `json:"varied,omitempty"`

	Shapes shares `json:"shapes,omitempty"`
	Begins shares `json:"begins,omitempty"`
	Ends   shares `json:"ends,omitempty"`

	// A span is kept only if most of the values are on its scale.
	Sizes   *crawl.Span `json:"sizes,omitempty"`
	Lengths *crawl.Span `json:"lengths,omitempty"`
	Dates   *crawl.Span `json:"dates,omitempty"`
	Lists   *crawl.Span `json:"lists,omitempty"`

	// Faults are the ids of those that it had. Past Unlisted items, it had no other.
	Faults   []string `json:"faults,omitempty"`
	Unlisted int64    `json:"unlisted,omitempty"`
	// Traits has the share of all items that had each trait that may be a fault.
	Traits map[crawl.Trait]float64 `json:"traits,omitempty"`
	// Twins are the later fields that were equal to it.
	Twins []string `json:"twins,omitempty"`
}

func (past *forms) hasTwin(field string) bool {
	return past != nil && slices.Contains(past.Twins, field)
}

// shares is a tally, in parts of all the values.
type shares map[string]float64

func sharesOf(tally crawl.Tally, f *crawl.FieldProfile) shares {
	if len(tally) == 0 {
		return nil
	}
	s := make(shares, len(tally))
	for part, count := range tally {
		s[part] = shareOfPart(count, f)
	}
	return s
}

func shareOfPart(count int64, f *crawl.FieldProfile) float64 {
	return math.Round(100*float64(count)/float64(f.AllEntries())) / 100
}

const (
	// Most values are all but this share at each end. Dates have their own, since they are given more room around them.
	tail, tailOfDates = 0.1, 0.02
	// A date may lie this many days beyond most.
	dateSlack = 31
)

func formsOf(f *crawl.FieldProfile, items int64, day int) *forms {
	middle := func(h *crawl.Histogram, of int64, tail float64) *crawl.Span {
		if h.Total() < fewestCompared || 2*h.Total() <= of {
			return nil
		}
		return new(h.Middle(tail))
	}
	kept := &forms{
		Day: day, Varied: f.IsVaried(), Traits: traitsOf(f, items),
		Shapes: sharesOf(f.Shapes, f), Begins: sharesOf(f.Begins, f), Ends: sharesOf(f.Ends, f),
		Sizes: middle(f.Sizes, f.AllEntries(), tail), Lengths: middle(f.Lengths, f.AllEntries(), tail),
		Dates: middle(f.Dates, f.AllEntries(), tailOfDates), Lists: middle(f.Lists, f.Values, tail),
	}
	for i := range f.Faults {
		kept.Faults = append(kept.Faults, faultID(&f.Faults[i]))
	}
	if len(f.Faults) == crawl.MaxFaults {
		kept.Unlisted = f.Faults[crawl.MaxFaults-1].Items
	}
	return kept
}

// near is how far an amount may move, in doublings, and still be much the same: a small part of how far the items lie apart.
// Prices and counts are brought up to date all at once, and that is no fault.
func (past *forms) near() float64 {
	const part, farthest = 0.1, 0.3
	if past.Sizes == nil {
		return 0
	}
	return min(part*math.Log2(crawl.SizeAt(past.Sizes.To)/crawl.SizeAt(past.Sizes.From)), farthest)
}

func (b *Batch) measureForms(f *crawl.FieldProfile, past *forms) {
	if past == nil || !b.Profile.HasForms() || f.Values < fewestCompared || f.Distinct == 0 {
		return
	}
	// Words that many items share, such as the name of a month, give way to others as a matter of course.
	if past.Varied || past.Lengths == nil {
		b.measureTally(Shape, f, f.Shapes, past.Shapes)
	}
	if past.Varied && past.Lengths != nil && f.Stamp != crawl.StampID {
		b.measureTally(Begins, f, f.Begins, past.Begins)
		b.measureTally(Ends, f, f.Ends, past.Ends)
	}
	if past.Varied && past.Lengths != nil {
		b.measureOutside(Lengths, f, f.Lengths, *past.Lengths, crawl.Span{})
	}
	if past.Varied && past.Sizes != nil {
		b.add(b.shareOf(Zero, f, float64(f.Zeros)/float64(f.AllEntries()), nil))
	}
	if past.Dates != nil {
		today := crawl.DayOf(b.Run.At())
		ahead := today - past.Day
		if !past.Varied { // the date of a report, say, may catch up with the present at any time
			ahead = max(ahead, today-past.Dates.To)
		}
		b.measureOutside(Dates, f, f.Dates, *past.Dates, crawl.Span{From: dateSlack, To: dateSlack + ahead})
	}
	if past.Lists != nil {
		b.measureOutside(Lists, f, f.ListSizes(), *past.Lists, crawl.Span{})
	}
}

// shareOf is a figure that was counted among a field's values.
func (b *Batch) shareOf(name Name, f *crawl.FieldProfile, share float64, step *Step) Figure {
	return Figure{Name: name, Field: f.Name, Value: min(share, 1), Of: b.sampleOf(f.Values), Step: step, Estimated: b.Profile.Sampled > 0}
}

// move is how far the share of one part of a tally has risen. Its text is empty if only its id is known.
type move struct {
	id, text string
	by       float64
}

// movesOf are in the order of their ids.
func movesOf(tally crawl.Tally, f *crawl.FieldProfile, before shares) (moves []move) {
	add := func(part string, by float64) {
		id := crawl.PartID(part)
		i, found := slices.BinarySearchFunc(moves, id, func(m move, id string) int { return strings.Compare(m.id, id) })
		if !found {
			moves = slices.Insert(moves, i, move{id: id})
		}
		moves[i].by += by
		if id != part {
			moves[i].text = part
		}
	}
	for part, count := range tally {
		share := shareOfPart(count, f)
		if was, had := before[part]; !had || share != was { // which spares most parts their id
			add(part, share)
		}
	}
	for part, was := range before {
		if count, has := tally[part]; !has || shareOfPart(count, f) != was {
			add(part, -was)
		}
	}
	return moves
}

func (b *Batch) measureTally(name Name, f *crawl.FieldProfile, tally crawl.Tally, before shares) {
	var step Step
	var gain, loss float64
	for _, m := range movesOf(tally, f, before) {
		if m.by > gain {
			gain, step.Is = m.by, m.text
		} else if -m.by > loss {
			loss, step.Was = -m.by, m.text
		}
	}
	// One has become the other only if they have moved about as far.
	if 2*gain < loss {
		step.Is = ""
	} else if 2*loss < gain {
		step.Was = ""
	}
	b.add(b.shareOf(name, f, max(gain, loss), &step))
}

// measureOutside takes the slack at each end. A value that is no longer on the scale is outside only for dates,
// since a number that stands for none has the shape of one.
func (b *Batch) measureOutside(name Name, f *crawl.FieldProfile, h *crawl.Histogram, before, slack crawl.Span) {
	outside := h.Beyond(crawl.Span{From: before.From - slack.From, To: before.To + slack.To})
	all, step := f.AllEntries(), &Step{Before: before}
	if name == Lists {
		all = f.Values
	}
	leftOut := tail
	if name == Dates {
		outside, leftOut = outside+max(all-h.Total()-f.AmbiguousDates, 0), tailOfDates
	}
	if h.Total() > 0 {
		step.Now = new(h.Middle(leftOut))
	}
	b.add(b.shareOf(name, f, float64(outside)/float64(all), step))
}

// learnForms takes in each field whose values are fit to compare with.
func (p *Past) learnForms(b *Batch) {
	unfit := map[string]bool{}
	for i := range b.Figures {
		if f := &b.Figures[i]; f.Fate == Unfit && f.Name != Category {
			unfit[f.Field] = true
		}
	}
	for i := range b.Profile.Fields {
		f := &b.Profile.Fields[i]
		field := p.Fields[f.Name]
		if field == nil || unfit[f.Name] || f.Values < fewestCompared || !b.Profile.HasForms() {
			continue
		}
		kept := formsOf(f, b.Profile.Items, crawl.DayOf(b.Run.At()))
		kept.Twins = slices.DeleteFunc(slices.Sorted(maps.Keys(f.Equal)), func(twin string) bool {
			return unfit[twin] && !field.Forms.hasTwin(twin) // the other has taken on this one's values
		})
		field.Forms = kept
	}
}
