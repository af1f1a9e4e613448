package rules

import (
	"cmp"
	"fmt"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/baseline"
)

// A source's identifying fields are the key that is learned for duplicates.
const (
	// A field identifies the items if this share of them has a value of its own there.
	identifyingShare = 0.9
	// It takes this many items to tell.
	identifyingItems = 10
	// Identifying fields show duplicates only when they have lost this much.
	identityLoss = 0.25
)

// learnIdentity leaves out the stamps, which would tell even copies apart.
func (m *Memory) learnIdentity(p *crawl.Profile) {
	runs := map[string]int{}
	for i := range p.Fields {
		f := &p.Fields[i]
		if f.Stamp == "" && float64(f.Distinct) >= identifyingShare*float64(p.Items) {
			runs[f.Name] = min(m.Identity[f.Name]+1, baseline.MinRuns)
		}
	}
	m.Identity = runs
}

// hasFault reports whether the latest run failed for a field's values, or for its lack of them.
func (m *Memory) hasFault(field string) bool {
	return m.Trackers.Peek(valuesName, field).Failures+m.Trackers.Peek(missingShare.name, field).Failures > 0
}

// identifying lists the fields that have told the items apart for long enough.
func (m *Memory) identifying() (fields []string) {
	for field, runs := range m.Identity {
		if runs >= baseline.MinRuns {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fields
}

// identityRepeats sees the copies that differ in a row number, a token or the like: most identifying fields repeat at once.
// The commonest value is left out, since one value that takes over is a fault of that field.
func identityRepeats(p *crawl.Profile, identity []string) measure {
	var shares []measure
	for _, name := range identity {
		f := p.Field(name)
		if f == nil || f.Distinct == 0 {
			shares = append(shares, measure{})
			continue
		}
		share := float64(max(0, f.Values-f.Distinct-max(f.Top()-1, 0))) / float64(p.Items)
		shares = append(shares, measure{value: share, of: float64(p.Items), words: func(bool) string {
			return fmt.Sprintf("%s, but only %s in %s, which used to tell them apart, so %s seem to be copies",
				text.Plural(p.Items, "item"), text.Plural(f.Distinct, "distinct value"), f.Name, text.Percent(share))
		}})
	}
	if len(shares) == 0 {
		return measure{}
	}
	slices.SortStableFunc(shares, func(a, b measure) int { return cmp.Compare(a.value, b.value) })
	return shares[(len(shares)-1)/2]
}

// brokenIdentity names an identifying field that is missing or has one value, while the rest of its items still differ.
// That makes the items look alike, but it is the field that needs mending.
func brokenIdentity(p *crawl.Profile, identity []string) string {
	const moreThanCopies = 1.5
	for _, name := range identity {
		f := cmp.Or(p.Field(name), &crawl.FieldProfile{})
		many := identityLoss * float64(p.Items)
		copies := float64(p.Repeats.Most)
		if p.Repeats.Key != nil {
			copies = float64(leastTop(p, identity))
		}
		isMissing := float64(p.Items-f.Values) >= many && f.Values < p.Repeats.Distinct
		isTakenOver := float64(f.Top()) >= max(many, moreThanCopies*copies)
		if isMissing || isTakenOver {
			return name
		}
	}
	return ""
}

// leastTop bounds how often one whole item occurs.
func leastTop(p *crawl.Profile, fields []string) int64 {
	least := p.Items
	for _, name := range fields {
		least = min(least, cmp.Or(p.Field(name), &crawl.FieldProfile{}).Top())
	}
	return least
}
