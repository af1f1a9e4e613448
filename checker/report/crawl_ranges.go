package report

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
)

// IsSum reports whether its fields are added up, so that their medians and distinct values are estimates.
func (c *Crawl) IsSum() bool { return c != nil && len(c.Summed()) > 1 }

// WithRanges is the sum with the range of each field's amounts, which adding profiles leaves out.
func (c *Crawl) WithRanges() *crawl.Run {
	if !c.IsSum() || c.Profile == nil {
		return c.Run
	}
	sum, profile, parts := *c.Run, *c.Profile, c.Summed()
	sum.Profile, profile.Fields = &profile, slices.Clone(profile.Fields)
	for i := range profile.Fields {
		profile.Fields[i].Range = rangeIn(parts, profile.Fields[i].Name)
	}
	return &sum
}

// rangeIn takes for the median that of the part which holds the middle value.
func rangeIn(parts []*crawl.Run, field string) *crawl.Range {
	var fields []*crawl.FieldProfile
	var values, below int64
	for _, part := range parts {
		if f := part.Profile.Field(field); f != nil && f.Range != nil {
			fields, values = append(fields, f), values+f.Values
		}
	}
	if fields == nil {
		return nil
	}
	slices.SortFunc(fields, func(a, b *crawl.FieldProfile) int { return cmp.Compare(a.Range.Median, b.Range.Median) })
	all := *fields[0].Range
	for _, f := range fields {
		all.Min, all.Max = min(all.Min, f.Range.Min), max(all.Max, f.Range.Max)
		if 2*below < values {
			all.Median = f.Range.Median
		}
		below += f.Values
	}
	return &all
}
