package crawl

import (
	"math"
	"slices"
)

// Withhold takes the values of some fields out of the profile.
func (p *Profile) Withhold(selects func(field string) bool) {
	const steps = 10 // in a power of ten; a finer scale would give away the median
	coarse := func(scale float64) float64 { return math.Round(scale*steps) / steps }
	for i := range p.Fields {
		f := &p.Fields[i]
		if !selects(f.Name) {
			continue
		}
		f.dropValues()
		if f.Scale != nil {
			f.Scale = new(coarse(*f.Scale))
		}
		if f.ScaleBounds != nil {
			f.ScaleBounds = &[2]float64{coarse(f.ScaleBounds[0]), coarse(f.ScaleBounds[1])}
		}
	}
}

// FiguresOnly returns a copy that is judged alike, and quotes nothing that was scraped.
func (p *Profile) FiguresOnly() *Profile {
	if p == nil {
		return nil
	}
	bare := p.withoutItemNames()
	for i := range bare.Fields {
		bare.Fields[i].dropValues()
	}
	return bare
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
	clone.Item, clone.Repeats.Item, clone.Fields = "", "", slices.Clone(p.Fields)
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
