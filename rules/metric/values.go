package metric

import (
	"math"

	"crawlwatch/internal/crawl"
)

// The figures of a field's values. All but Scale are shares.
const (
	// Broken are those that break the field's expectation.
	Broken    Name = "broken"
	Markup    Name = "markup"
	Garbled   Name = "garbled"
	NoNumber  Name = "no_number"
	NoAmount  Name = "no_amount"
	Commonest Name = "commonest"
	// Spreading is Commonest again, for a field whose values have been varied.
	Spreading Name = "spreading"
	Zero      Name = "zero"
	// Rounded are the long whole numbers that are written as floats.
	Rounded Name = "rounded"
	// Scale is the median size of the amounts.
	Scale Name = "scale"
)

const (
	// Fewer values than this cannot show how alike they are.
	fewestAlike = 3
	// A field that most items lack needs this many for that.
	enoughValues = 15
)

func (b *Batch) measureValues() {
	for i := range b.Profile.Fields {
		f := &b.Profile.Fields[i]
		if f.Values > 0 && !b.Ignore.Match(f.Name) {
			b.measureField(f, b.past.field(f.Name))
		}
	}
}

func (b *Batch) measureField(f *crawl.FieldProfile, past *Field) {
	share := func(name Name, count int64) Figure {
		figure := ratio(name, f.Name, count, f.Values)
		figure.Of, figure.Estimated = b.sampleOf(f.Values), b.Profile.Sampled > 0
		figure.Fresh = f.Entries > 0 && b.isOfAnotherVersion() // that one looked at a list differently
		return figure
	}
	b.add(share(Markup, f.Markup))
	b.add(share(Garbled, f.Garbled))

	expectation, expected := b.Expect[f.Name]
	if expected && f.Expected == expectation.ID() {
		b.add(ratio(Broken, f.Name, f.Broken, f.Values))
	}
	// An expectation says how many may be no numbers.
	if !expected && (past.Numbers || f.Numbers > 0) {
		b.add(share(NoNumber, f.Values-f.Numbers))
	}
	if !expected && (past.Amounts || f.Formatted > 0) {
		b.add(share(NoAmount, f.Values-f.Numbers-f.Formatted))
	}
	if (past.Numbers || f.Numbers > 0) && b.Profile.HasForms() {
		rounded := f.Shapes[crawl.ShapeOfRounded] + f.Shapes[roundedID]
		b.add(share(Rounded, min(rounded, f.Values)))
	}
	if f.Values < enoughValues && 2*f.Values <= b.Profile.Items {
		return // the next handful that has the field may be quite unlike this one
	}
	// Items that were scraped or updated together share their time.
	if f.Distinct > 0 && f.Values >= fewestAlike && !f.TellsWhen() {
		commonest := share(Commonest, f.Top())
		commonest.Allow = past.allowance(f)
		b.add(commonest)
		if past.Forms != nil && past.Forms.Varied {
			commonest.Name, commonest.Allow = Spreading, (fewestCompared-0.5)/commonest.Of // fewer may share one by chance
			b.add(commonest)
		}
	}
	b.measureForms(f, past.Forms)
	b.measureFaults(f, past.Forms)
	// A number that all items share, such as the month, is a label.
	isLabel := f.Distinct < fewestAlike && f.Values > f.Distinct
	if f.Scale != nil && !isLabel {
		scale := scaleOf(f)
		scale.Fresh = f.Entries > 0 && b.isOfAnotherVersion()
		b.add(scale)
	}
}

var roundedID = crawl.PartID(crawl.ShapeOfRounded)

func (b *Batch) isOfAnotherVersion() bool {
	return b.past.Version != 0 && b.past.Version != b.Profile.Version
}

// sampleOf is how many of some items a profile has looked at.
func (b *Batch) sampleOf(items int64) float64 {
	if b.Profile.Sampled == 0 {
		return float64(items)
	}
	return math.Ceil(float64(items) * float64(b.Profile.Sampled) / float64(b.Profile.Items))
}

func scaleOf(f *crawl.FieldProfile) Figure {
	const largestPower = 50 // leaves room to calculate
	size := func(power float64) float64 { return math.Pow(10, min(max(power, -largestPower), largestPower)) }
	figure := Figure{Name: Scale, Field: f.Name, Value: size(*f.Scale)}
	if f.ScaleBounds != nil {
		figure.Bounds = [2]float64{size(f.ScaleBounds[0]), size(f.ScaleBounds[1])}
	}
	return figure
}

// allowance lets a value that was common already grow far, short of being nearly all.
func (past *Field) allowance(f *crawl.FieldProfile) (allowed float64) {
	const growth, nearlyAll = 0.25, 0.95
	if len(past.Common) == 0 {
		return 0
	}
	top := f.Top()
	for id, count := range f.CommonByID() {
		if count == top && past.Common[id] > 0 {
			allowed = max(allowed, min(2*past.Common[id]+growth, nearlyAll))
		}
	}
	return allowed
}

// commonValues gives the share of each value that a good part of the items have, by its id.
func commonValues(f *crawl.FieldProfile) map[string]float64 {
	const commonShare = 0.1
	fewest := commonShare * float64(f.Values)
	if float64(f.Top()) < fewest {
		return nil
	}
	shares := map[string]float64{}
	for id, count := range f.CommonByID() {
		if float64(count) >= fewest {
			shares[id] = math.Round(100*float64(count)/float64(f.Values)) / 100
		}
	}
	return shares
}
