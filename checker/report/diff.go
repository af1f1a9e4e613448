package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
	"crawlwatch/rules/metric"
)

// Diff is a run against the last good one before it. For a part, it is one sum against the other.
type Diff struct {
	Source string   `json:"source"`
	Run    DiffRun  `json:"run"`
	Good   *DiffRun `json:"last_good"`
	// NotCompared says why Items is nil.
	NotCompared string     `json:"not_compared,omitempty"`
	Items       *ItemsDiff `json:"items"`

	FieldsAdded   []string `json:"fields_added"`
	FieldsRemoved []string `json:"fields_removed"`
	// Changes are the figures of its fields that are not as usual, those that failed first.
	Changes        []Change       `json:"changes"`
	LostCategories []LostCategory `json:"lost_categories"`
	Repeats        *Repeats       `json:"repeats"`

	// unmatched is one item of each run, if nothing tells which are the same.
	unmatched []ItemDiff
}

// Examples are items before and after.
func (d *Diff) Examples() []ItemDiff {
	if d.Items == nil {
		return d.unmatched
	}
	return d.Items.Examples
}

// DiffRun names a run, or a crawl by its lead.
type DiffRun struct {
	ID    string    `json:"run_id"`
	At    time.Time `json:"finished_at"`
	Items *int64    `json:"items"`
	// Parts counts those that were added up.
	Parts int    `json:"parts,omitempty"`
	Crawl *Crawl `json:"-"`
}

func diffRunOf(c *Crawl) DiffRun {
	run := DiffRun{ID: c.ID, At: c.At(), Items: c.Items, Crawl: c}
	if c.Parts != nil {
		run.Parts = len(c.Summed())
	}
	return run
}

// Change is one figure. One that has not failed is no alert.
type Change struct {
	Field   string      `json:"field"`
	Figure  metric.Name `json:"figure"`
	Failed  bool        `json:"failed"`
	Message string      `json:"message"`
}

// LostCategory is a value of a field that few items or none have now. Its Value is nil if that is private.
type LostCategory struct {
	Field  string  `json:"field"`
	Value  *string `json:"value"`
	Before int64   `json:"before"`
	Items  int64   `json:"items"`
	// AtMost says that Items is only a bound, and Estimated that the counts are from a sample.
	AtMost    bool `json:"at_most"`
	Estimated bool `json:"estimated"`
}

// Repeats are the items that occur more than once.
type Repeats struct {
	// By names the fields by which they are the same. With none, they are in all but their times.
	By []string `json:"by"`
	// Copies counts the items beyond the first of each.
	Copies    int64            `json:"copies"`
	Estimated bool             `json:"estimated"`
	Items     []crawl.Repeated `json:"items"`
}

// Diff compares one of a source's runs, or with no id the latest that has ended.
func (f *Fleet) Diff(ctx context.Context, source, runID string) (*Diff, error) {
	run, err := f.runToCompare(ctx, source, runID)
	if err != nil {
		return nil, err
	}
	assessment, good, err := f.Assess(ctx, &run)
	if err != nil {
		return nil, err
	}
	return DiffOf(CrawlOf(&run, assessment), good, assessment), nil
}

func (f *Fleet) runToCompare(ctx context.Context, source, runID string) (crawl.Run, error) {
	if runID == "" {
		judged, err := f.JudgeOne(ctx, source, f.Clock())
		isUnjudged := err == nil && judged.State.Last.ID == ""
		if isUnjudged && judged.State.Waiting != nil {
			err = fmt.Errorf("the first crawl of %q is not complete yet, so there is nothing to compare", source)
		} else if isUnjudged || errors.Is(err, store.ErrNotFound) {
			err = f.NoSuchSource(ctx, source)
		}
		if err != nil {
			return crawl.Run{}, err
		}
		runID = judged.State.Last.ID
	}
	run, err := f.Run(ctx, runID)
	if err == nil && run.Source != source {
		err = fmt.Errorf("run %q belongs to the source %q, not to %q", runID, run.Source, source)
	}
	return run, err
}

// DiffOf takes what Assess gives.
func DiffOf(run, good *Crawl, assessment rules.Assessment) *Diff {
	d := &Diff{
		Source: run.Source, Run: diffRunOf(run), FieldsAdded: []string{}, FieldsRemoved: []string{},
		Changes: changesOf(assessment), LostCategories: []LostCategory{}, Repeats: repeatsOf(run.Profile, assessment),
	}
	if good == nil {
		d.NotCompared = "no earlier good run is stored"
		return d
	}
	d.Good = new(diffRunOf(good))
	if run.Waiting != nil {
		d.NotCompared = "the crawl is not complete yet"
		return d
	}
	if run.Profiled && good.Profiled && len(run.Nulls) > 0 {
		d.FieldsAdded, d.FieldsRemoved = fieldsOnlyIn(run.Run, good.Run), fieldsOnlyIn(good.Run, run.Run)
	}
	d.Items, d.NotCompared = compareItems(run.Profile, good.Profile)
	if d.Items == nil {
		d.unmatched = oneOfEach(run.Profile, good.Profile)
	}
	if d.Items != nil && len(d.Items.Examples) == 0 && len(d.Items.Key) > 0 {
		d.Items.Examples = examplesOfParts(d.Items.Key, run.Summed(), good.Summed())
	}
	if run.Profile != nil && good.Profile != nil && run.Profile.Items > 0 {
		d.LostCategories = lostCategories(run.Profile, good.Profile, assessment)
	}
	return d
}

// fieldsOnlyIn takes a field that no item has for none.
func fieldsOnlyIn(run, other *crawl.Run) []string {
	has := func(run *crawl.Run, field string) bool {
		missing, listed := run.Nulls[field]
		return listed && run.Items != nil && missing < *run.Items
	}
	fields := []string{}
	for _, field := range slices.Sorted(maps.Keys(run.Nulls)) {
		if has(run, field) && !has(other, field) {
			fields = append(fields, field)
		}
	}
	return fields
}

func changesOf(assessment rules.Assessment) []Change {
	changes := []Change{}
	for _, m := range slices.Concat(assessment.OfRun(), assessment.Changes()) {
		if m.Changed && m.Figure != metric.Category {
			changes = append(changes, Change{Field: m.Field, Figure: m.Figure, Failed: m.Failed, Message: m.Sentence()})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return rank(b.Failed) - rank(a.Failed) })
	return changes
}

func rank(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// lostCategories has those that the judge misses, and any other that several items had and none has.
func lostCategories(now, before *crawl.Profile, assessment rules.Assessment) []LostCategory {
	const several = 3
	missed := map[[2]string]rules.Measure{}
	for _, m := range assessment.Changes() {
		if m.Figure == metric.Category && m.Usual != nil && m.Value < *m.Usual {
			missed[[2]string{m.Field, m.Part}] = m
		}
	}
	lost := []LostCategory{}
	for i := range before.Fields {
		had, has := &before.Fields[i], now.Field(before.Fields[i].Name)
		if has == nil || has.Values == 0 || !had.AllCounted && (!had.HoldsLabels() || len(had.Common) < 2) {
			continue
		}
		counts, listsAll := has.CommonByID(), has.AllCounted || has.Entries == 0 && int64(len(has.Common)) >= has.Distinct
		for _, value := range had.Commonest() {
			c := LostCategory{Field: had.Name, Before: had.Common[value], Estimated: now.Sampled+before.Sampled > 0 && !has.AllCounted}
			id := value
			if !had.Withheld {
				id, c.Value = crawl.ValueID(value), &value
			}
			m, isMissed := missed[[2]string{had.Name, id}]
			c.Items, c.AtMost = m.Count, m.AtMost
			if isMissed || listsAll && counts[id] == 0 && c.Before >= several {
				lost = append(lost, c)
			}
		}
	}
	return lost
}

// String names the category, and says what has become of it.
func (c LostCategory) String() string {
	name, items, before := "a private value", text.Plural(c.Items, "item"), text.Number(c.Before)
	if c.Value != nil {
		name = `"` + *c.Value + `"`
	}
	if c.AtMost {
		items = "at most " + items
	}
	if c.Estimated {
		before = "about " + before + " (estimated)"
	}
	return name + " has " + items + ", and had " + before
}

// repeatsOf is nil if no item repeats.
func repeatsOf(p *crawl.Profile, assessment rules.Assessment) *Repeats {
	if p == nil {
		return nil
	}
	own := &p.Repeats
	r := &Repeats{By: own.Key, Copies: own.Of - own.Distinct, Estimated: own.Estimated, Items: own.Listed()}
	for _, m := range assessment.OfRun() {
		// The copies differ in a page number or the like, and a field that used to tell the items apart shows them.
		if f := p.Field(m.By); m.Figure == metric.Repeats && f != nil {
			r = &Repeats{By: []string{m.By}, Copies: f.Values - f.Distinct, Estimated: p.Sampled > 0, Items: repeatedValues(p, f)}
		}
	}
	if r.Copies == 0 && len(r.Items) == 0 {
		return nil
	}
	r.By, r.Items = append([]string{}, r.By...), append([]crawl.Repeated{}, r.Items...)
	return r
}

func repeatedValues(p *crawl.Profile, f *crawl.FieldProfile) (items []crawl.Repeated) {
	for _, value := range f.Commonest() {
		if !f.Withheld && f.Common[value] > 1 && len(items) < crawl.MaxRepeatedItems {
			items = append(items, crawl.Repeated{Item: value, Times: f.Common[value], Estimated: p.Sampled > 0})
		}
	}
	return items
}

// String says how many repeat.
func (r *Repeats) String() string {
	copies := text.Plural(r.Copies, "item") + " more than are distinct"
	switch {
	case r.Copies == 0:
		copies = "Some items repeat, too few to estimate"
	case r.Estimated:
		copies = "About " + copies + " (estimated)"
	}
	return copies + ", going by " + cmp.Or(keyWords(r.By), "all their values but times")
}
