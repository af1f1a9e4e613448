package crawl

import (
	"maps"
	"math"
	"slices"
)

// Withhold takes the values of some fields out of the profile. It changes nothing that it shares with a copy, but Fields.
func (p *Profile) Withhold(selects func(field string) bool) {
	withholds := false
	for i := range p.Fields {
		f := &p.Fields[i]
		// Beside the sample, the faults of a private category could tell which items are in it.
		f.Faults = slices.DeleteFunc(slices.Clone(f.Faults), func(fault Fault) bool { return selects(fault.By) })
		if selects(f.Name) {
			f.dropValues()
			f.coarsen()
			withholds = true
		}
	}
	if withholds {
		p.Digest = shortDigest(p.Digest)
		p.withholdSamples(selects)
	}
}

// shortDigest is too short to test a guess with. Its last digits still add up.
func shortDigest(digest string) string {
	const digits = 2
	return digest[max(0, len(digest)-digits):]
}

// SameDigest takes two of which either may be short.
func SameDigest(a, b string) bool {
	return a == b || len(a) != len(b) && shortDigest(a) == shortDigest(b)
}

// coarsen leaves the figures too rough to give a value away, even if the field has only one.
func (f *FieldProfile) coarsen() {
	const (
		steps = 10 // in a power of ten; a finer scale would give away the median
		// The buckets are a factor of two, and 512 days.
		sizeShift, dateShift       = 3, 9
		fewestSharing, commonShare = 3, 0.03
	)
	coarse := func(scale float64) float64 { return math.Round(scale*steps) / steps }
	if f.Scale != nil {
		f.Scale = new(coarse(*f.Scale))
	}
	if f.ScaleBounds != nil {
		f.ScaleBounds = &[2]float64{coarse(f.ScaleBounds[0]), coarse(f.ScaleBounds[1])}
	}
	f.Sizes, f.Lengths, f.Dates = f.Sizes.Widened(sizeShift), f.Lengths.Widened(sizeShift), f.Dates.Widened(dateShift)
	f.Digest = shortDigest(f.Digest)
	if !f.AllCounted { // the id of a value that only a few items share is of no use, but to one who guesses
		f.Common = maps.Clone(f.Common)
		maps.DeleteFunc(f.Common, func(_ string, count int64) bool {
			return count < fewestSharing || float64(count) < commonShare*float64(f.Values)
		})
	}
}

// withholdSamples drops those by a private key, whose hashes could be found by trying every key.
func (p *Profile) withholdSamples(selects func(field string) bool) {
	var kept []Sample
	for _, s := range p.Samples {
		if s.Key == nil || slices.ContainsFunc(s.Key, selects) {
			continue
		}
		s.Columns = maps.Clone(s.Columns)
		for name, c := range s.Columns {
			switch {
			case !selects(name):
			case p.Field(name).hidesAmongItsValues():
				s.Columns[name] = c.private()
			default:
				delete(s.Columns, name)
			}
		}
		kept = append(kept, s)
	}
	p.Samples = kept
}

// hidesAmongItsValues reports whether two bits of a value leave many as likely. With few values, or a common one, they would not.
func (f *FieldProfile) hidesAmongItsValues() bool {
	const fewest, commonShare = 100, 0.05
	return f != nil && f.Distinct >= fewest && float64(f.Top()) <= commonShare*float64(f.Values)
}

// FiguresOnly returns a copy that is judged alike, and quotes nothing that was scraped.
func (p *Profile) FiguresOnly() *Profile {
	if p == nil {
		return nil
	}
	bare := p.withoutItemNames()
	for i := range bare.Fields {
		f := &bare.Fields[i]
		f.dropValues()
		f.Faults = slices.Clone(f.Faults)
		for j := range f.Faults {
			f.Faults[j].Category = ""
		}
	}
	bare.Samples = bare.SamplesWith(func([]string) []string { return nil })
	return bare
}

// SamplesWith returns copies in which the values that each column shows are others.
func (p *Profile) SamplesWith(shown func(values []string) []string) []Sample {
	samples := slices.Clone(p.Samples)
	for i := range samples {
		columns := maps.Clone(samples[i].Columns)
		for name, c := range columns {
			c.Values = shown(c.Values)
			columns[name] = c
		}
		samples[i].Columns = columns
	}
	return samples
}

// Without returns a copy that lacks the values of some fields. It names no item, since one of them may have.
func (p *Profile) Without(selects func(field string) bool) *Profile {
	if p == nil {
		return nil
	}
	clone := p.withoutItemNames()
	clone.Withhold(selects)
	return clone
}

func (p *Profile) withoutItemNames() *Profile {
	clone := *p
	clone.Item, clone.Repeats.Item, clone.Repeats.Further, clone.Fields = "", "", nil, slices.Clone(p.Fields)
	for i := range clone.Fields {
		examples := map[Trait]Example{}
		for trait, example := range clone.Fields[i].Examples {
			examples[trait] = Example{Value: example.Value}
		}
		clone.Fields[i].Examples = examples
	}
	return &clone
}

func (f *FieldProfile) dropValues() {
	f.Examples, f.Range = nil, nil
	f.Common, f.Withheld = f.CommonByID(), true
	f.Shapes, f.Begins, f.Ends = f.Shapes.ByID(), f.Begins.ByID(), f.Ends.ByID()
}

// CommonByID is Common, keyed as it is when the values are withheld.
func (f *FieldProfile) CommonByID() map[string]int64 {
	if f.Withheld {
		return f.Common
	}
	byID := make(map[string]int64, len(f.Common))
	for value, count := range f.Common {
		byID[ValueID(value)] += count
	}
	return byID
}
