package metric

import (
	"slices"

	"crawlwatch/internal/crawl"
)

// Added counts the items that a run has added to an output that keeps its old ones.
const Added Name = "added"

// PartAdded is the Part of the figures of those items. The output as a whole keeps its own, since old items can break too.
const PartAdded = "added"

const (
	// Runs with fewer new items than this are pooled until they have as many. The first few pools may be small, to learn fast.
	enoughItems, firstPools = 10, 3
	// What is usual is known well enough from this many items.
	wellKnown = 70
	// A run that only adds items counts one towards an output's being cumulative, up to surelyKept, and any other two against.
	surelyKept = 6
)

// ofPools are the figures that some items give with no earlier ones beside them.
var ofPools = []Name{Missing, Fields, Markup, Garbled, NoNumber, NoAmount, Rounded, Commonest, Zero, Scale}

// fresh is what is kept to judge the items that are new.
type fresh struct {
	// Base is the latest run's items, as long as Kept is over 0.
	Base *crawl.Held `json:"base,omitempty"`
	Kept int         `json:"kept,omitempty"`
	// Pool is the new items that have been too few to learn from, and Runs counts those that they are from.
	Pool *crawl.Held `json:"pool,omitempty"`
	Runs int         `json:"runs,omitempty"`
	// Pools and Seen count the pools and the items that have been learned from, as far as that matters.
	Pools int   `json:"pools,omitempty"`
	Seen  int64 `json:"seen,omitempty"`
	// Trickles says that the latest runs have found a few new items each, and not always as many.
	Trickles bool `json:"trickles,omitempty"`
}

// Pool is the new items of one run, or of several small ones.
type Pool struct {
	crawl.Held
	Runs int
	// Added says that they are what was added to older ones.
	Added bool
	// Scant says that they are too few to show that all is well, although they may show a fault.
	Scant bool
}

// measureFresh comes last.
func (b *Batch) measureFresh() {
	past, held := &b.past.Fresh, b.Run.Held()
	b.onlyAdds = b.hasOnlyAdded()
	switch {
	case b.onlyAdds && past.Base != nil:
		held = held.Less(*past.Base)
		b.add(Figure{Name: Added, Part: PartAdded, Value: float64(held.Count), Count: held.Count})
		b.pool, b.Added = &Pool{Added: true}, new(held.Count)
		b.spareWhole()
	case held.Count < enoughItems && !b.hasOldItems():
		b.pool = &Pool{}
	default:
		return
	}
	if held.Count == 0 {
		b.pool = nil
		return
	}
	b.pool.Held, b.pool.Runs = held, 1
	if held.Count < enoughItems {
		b.Unpooled = b.measurePool(&Pool{Held: held, Runs: 1, Added: b.pool.Added, Scant: true}).Figures
	}
	if past.Pool != nil && held.Count < enoughItems {
		b.pool.Held, b.pool.Runs = held.Plus(*past.Pool), past.Runs+1
	}
	b.pool.Scant = b.pool.Count < fewestAlike || b.pool.Count < enoughItems && past.Pools >= firstPools
	pooled := b.measurePool(b.pool)
	b.Scant = b.Scant || b.pool.Scant
	if b.pool.Added {
		b.Figures = append(b.Figures, pooled.Figures...)
		return
	}
	b.Figures = slices.Concat(pooled.Figures, slices.DeleteFunc(b.Figures, b.isPooled))
	b.Newcomers, b.replaced = pooled.Newcomers, pooled.replaced
}

// spareWhole leaves the values to what was added, once that is well known. The bad rows of an old fault stay in the whole for good.
func (b *Batch) spareWhole() {
	for i := 0; i < len(b.Figures) && b.past.Fresh.Kept == surelyKept; i++ {
		f := &b.Figures[i]
		isUnseen := f.Estimated && b.sampleOf(*b.Added) < 2*fewestAlike // the sample has too few of the new items
		if f.Field != "" && (f.Name == Spreading || slices.Contains(ofPools, f.Name)) && !isUnseen && !b.IsOpen(f.Name, f.Field) {
			f.Young = true
		}
	}
}

// isPooled reports whether a pool gives a figure: beside the run's if it was added to older items, and otherwise in its place.
func (b *Batch) isPooled(f Figure) bool {
	if b.pool.Added {
		return slices.Contains(ofPools, f.Name) && f.Name != Fields
	}
	isSet := f.Name == Missing && (b.AllNamed || slices.Contains(b.Named, f.Field)) // and applies to each run, as it is written
	return slices.Contains(ofPools, f.Name) && !isSet
}

// measurePool measures some new items as if they were a run.
func (b *Batch) measurePool(pool *Pool) *Batch {
	run := *b.Run
	run.Items, run.Nulls, run.Profiled, run.Profile = &pool.Count, pool.Nulls, pool.Profiled, pool.Profile
	pooled := &Batch{Options: b.Options, Run: &run, Profile: ProfileOf(&run), past: b.past}
	pooled.measureFields()
	if pooled.Profile != nil {
		pooled.measureValues()
	}
	fewestAmounts := float64(enoughItems) // for a median that is learned
	if pool.Scant {
		fewestAmounts = fewestAlike
	}
	pooled.Figures = slices.DeleteFunc(pooled.Figures, func(f Figure) bool {
		return !b.isPooled(f) || f.Name == Scale && pooled.sampleOf(pool.Profile.Field(f.Field).Values) < fewestAmounts
	})
	for i := range pooled.Figures {
		f := &pooled.Figures[i]
		f.Pool, f.Zeros = pool, 0
		if seen := float64(b.past.Fresh.Seen); f.Of > 0 && seen < wellKnown { // the usual value has its own noise
			f.Of = max(f.Of*seen/(f.Of+seen), min(f.Of, fewestAlike))
		}
		if f.Name == Commonest && f.Count > 0 {
			f.Shared = crawl.PartID(pool.Profile.Field(f.Field).Commonest()[0])
		}
		if pool.Scant {
			f.Fate = Unfit
		}
		if pool.Added {
			f.Part = PartAdded
		}
	}
	return pooled
}

// hasOldItems reports whether most of the run's items were in the last one, by whichever key.
func (b *Batch) hasOldItems() (old bool) {
	if b.Profile == nil || b.past.Items.Latest == nil {
		return false
	}
	for _, s := range b.Profile.Samples {
		m := MatchBy(s.Key, b.Profile.Samples, b.past.Items.Latest.Samples)
		if m != nil && m.New > len(m.Pairs) {
			return false
		}
		old = old || m != nil
	}
	return old
}

// followsBacklog reports whether the source's first run was an incremental crawler's catching up:
// this one has fewer items, all of them others, and with as many fields.
func (b *Batch) followsBacklog() bool {
	first := b.past.Items.Latest
	if b.GoodCounts != 1 || b.Profile == nil || first == nil || float64(b.Profile.Items) >= b.UsualItems/2 {
		return false
	}
	m := BestMatch(b.Profile.Samples, first.Samples)
	if m == nil || m.Now.Key == nil || m.New == 0 || len(m.Pairs) > 0 {
		return false
	}
	for name, field := range b.past.Fields {
		if field.Complete && b.Run.Held().Lacking(name) > 0 {
			return false
		}
	}
	return true
}

// hasOnlyAdded reports whether all of the last run's items are still there, and what differs is mainly the new ones.
// Where the old ones are scraped again, more of them change than are added.
func (b *Batch) hasOnlyAdded() bool {
	base, m, before := b.past.Fresh.Base, b.match, b.past.Counts.Last
	switch {
	case b.Profile == nil:
		return false
	case base == nil && b.Profile.Items <= before:
		return false
	case base != nil:
		m, before = BestMatch(b.samples(), base.Profile.Samples), base.Count
	}
	if m == nil || m.Gone > 0 || len(m.Pairs) == 0 || base != nil && !b.Run.Held().Extends(*base) {
		return false
	}
	edited := m.ChangedIn(b.Profile.FieldNames()) * float64(before)
	return edited <= float64(b.Profile.Items-before)
}

// learn reports whether the output has stopped keeping its items.
func (f *fresh) learn(b *Batch) (ended bool) {
	if b.Run.Items == nil || b.IsEmpty() || b.Unjudged {
		return false
	}
	switch {
	case b.pool == nil && b.onlyAdds: // nothing has come, so the pool waits
	case b.pool != nil && b.pool.Scant && !slices.ContainsFunc(b.Figures, func(f Figure) bool { return f.Pool != nil && f.Told }):
		f.Pool, f.Runs = new(b.pool.Terse()), b.pool.Runs
	default:
		learned := *b.Run.Items
		if b.pool != nil {
			learned = b.pool.Count
		}
		f.Pool, f.Runs, f.Pools, f.Seen = nil, 0, min(f.Pools+1, firstPools), min(f.Seen+learned, wellKnown)
	}
	isSmallAndNew := b.pool != nil && !b.pool.Added && b.match != nil
	f.Trickles = isSmallAndNew && (f.Trickles || *b.Run.Items != b.past.Counts.Last)
	wasKept := f.Kept > 0
	if !b.onlyAdds {
		f.Kept = max(f.Kept-2, 0)
	} else if f.Base == nil || *b.Run.Items > f.Base.Count {
		f.Kept = min(f.Kept+1, surelyKept)
	}
	f.Base = nil
	if f.Kept > 0 && b.Profile != nil {
		f.Base = new(b.Run.Held().Terse())
	}
	return wasKept && f.Kept == 0
}
