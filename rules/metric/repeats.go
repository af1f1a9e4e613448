package metric

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
)

// Repeats is the share of the items that are copies of another. Its Label is the field that shows that, if one does.
const Repeats Name = "repeats"

// A source's identifying fields are the key that is learned.
const (
	// A field identifies the items if this share of them, and enough, have had a value of their own there in a few runs.
	identifyingShare = 0.9
	identifyingItems = 10
	identifyingRuns  = 3
	// Identifying fields show copies only when they have lost this much.
	identityLoss = 0.25
)

func (b *Batch) measureRepeats() {
	p, repeats := b.Profile, &b.Profile.Repeats
	otherKey := b.Key != nil && !slices.Equal(repeats.Key, b.Key)
	if otherKey || repeats.Of == 0 || b.ExactRepeats && repeats.Estimated {
		return
	}
	figure, identity := ratio(Repeats, "", repeats.Of-repeats.Distinct, repeats.Of), b.past.Identifying()
	byIdentity := identityRepeats(p, identity)
	if b.Key != nil {
		figure.Zeros = identifyingRuns // a key that the user names is meant to be unique
	} else if byIdentity.Value >= identityLoss && byIdentity.Value > figure.Value+1-identifyingShare {
		figure = byIdentity
	}
	broken := brokenIdentity(p, identity)
	if broken != "" {
		figure.Doubt = broken + " no longer tells the items apart"
	}
	b.add(figure)
}

// Identifying lists the fields that have told the items apart for long enough.
func (p *Past) Identifying() (names []string) {
	for name, field := range p.Fields {
		if field.Identifies >= identifyingRuns {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// learnIdentity leaves out the stamps, which would tell even copies apart. The profile of the field may be nil.
func (past *Field) learnIdentity(p *crawl.Profile, f *crawl.FieldProfile) {
	switch {
	case p.Items < identifyingItems:
	case f != nil && f.Stamp == "" && float64(f.Distinct) >= identifyingShare*float64(p.Items):
		past.Identifies = min(past.Identifies+1, identifyingRuns)
	default:
		past.Identifies = 0
	}
}

// identityRepeats sees the copies that differ in a row number, a token or the like: most identifying fields repeat at once.
// The commonest value is left out, since one value that takes over is a fault of that field.
func identityRepeats(p *crawl.Profile, identity []string) Figure {
	if len(identity) == 0 {
		return Figure{}
	}
	figures := make([]Figure, len(identity))
	for i, name := range identity {
		f := p.Field(name)
		if f != nil && f.Distinct > 0 {
			figures[i] = ratio(Repeats, "", max(0, f.Values-f.Distinct-max(f.Top()-1, 0)), p.Items)
			figures[i].Label = name
		}
	}
	slices.SortStableFunc(figures, func(a, b Figure) int { return cmp.Compare(a.Value, b.Value) })
	return figures[(len(figures)-1)/2]
}

// brokenIdentity names an identifying field that is missing or has one value, while the rest of its items still differ.
// That makes the items look alike, but it is the field that needs mending.
func brokenIdentity(p *crawl.Profile, identity []string) string {
	const moreThanCopies = 1.5
	many, copies := identityLoss*float64(p.Items), float64(p.Repeats.Most)
	if p.Repeats.Key != nil {
		copies = float64(leastTop(p, identity))
	}
	for _, name := range identity {
		f := cmp.Or(p.Field(name), &crawl.FieldProfile{})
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
