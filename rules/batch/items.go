package batch

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules/metric"
)

// items adds up the parts' counts as they are. It is nil if none has one.
func (b *Batch) items() (sum *int64) {
	for _, part := range b.Parts {
		if part.Items != nil {
			sum = new(*part.Items + *cmp.Or(sum, new(int64)))
		}
	}
	return sum
}

// addItems leaves the items unknown if a part's are. A pass reads a table for the last part alone, which then stands for all.
func (b *Batch) addItems(sum *crawl.Run) {
	parts := slices.DeleteFunc(slices.Clone(b.Parts), func(part *crawl.Run) bool { return part.Items == nil })
	if len(parts) == 0 || len(parts) < len(b.Parts) && !sum.TableRead {
		return
	}
	largest := slices.MaxFunc(parts, func(x, y *crawl.Run) int { return cmp.Compare(*x.Items, *y.Items) })
	items, copies := largest.Held(), int64(0)
	for _, part := range parts {
		if part.Reported != nil {
			sum.Reported = new(*part.Reported + *cmp.Or(sum.Reported, new(int64)))
		}
		isCopy := part != largest && isWithin(part, largest)
		// Parts that write to one file or table each see what the others wrote meanwhile.
		isSameOutput := isCopy && part.Origins[crawl.FigureItems] == largest.Origins[crawl.FigureItems]
		if part == largest || isSameOutput {
			continue
		}
		items = items.Plus(part.Held())
		if isCopy {
			copies += part.Profile.Repeats.Distinct
		}
	}
	sum.Items, sum.Nulls, sum.Profiled, sum.Profile = &items.Count, items.Nulls, items.Profiled, items.Profile
	sum.ItemsAt = largest.ItemsAt
	if sum.Profile != nil && sum.Profile != largest.Profile {
		sum.Profile.Repeats.Distinct -= min(copies, sum.Profile.Repeats.Distinct)
		b.addGaps(sum.Profile)
	}
}

// isWithin reports whether nearly all of a part's items are among another's. A key may repeat by itself, as a row number does.
func isWithin(part, other *crawl.Run) bool {
	const nearlyAll = 0.8
	if part.Profile == nil || other.Profile == nil {
		return false
	}
	m := metric.BestMatch(part.Profile.Samples, other.Profile.Samples)
	if m == nil || float64(len(m.Pairs)) <= nearlyAll*float64(len(m.Pairs)+m.New) {
		return false
	}
	return m.ChangedIn(part.Profile.ContentFields()) < 1-nearlyAll
}

// addGaps takes each part for a category, so that a field that one of many has lost does not hide in the sum.
func (b *Batch) addGaps(sum *crawl.Profile) {
	for i, name := range b.Names() {
		p := b.Parts[i].Profile
		for j := 0; p != nil && j < len(sum.Fields); j++ {
			f := &sum.Fields[j]
			missing := p.Items - cmp.Or(p.Field(f.Name), &crawl.FieldProfile{}).Values
			elsewhere := sum.Items - f.Values - missing
			if crawl.IsConfined(missing, p.Items, elsewhere, sum.Items-p.Items) {
				f.Faults = append(f.Faults, crawl.Fault{Trait: crawl.TraitMissing, ID: crawl.ValueID(name), Category: name, Items: missing, Of: p.Items})
			}
		}
	}
}
