package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
)

// ItemsDiff is what two runs' samples tell of their items.
type ItemsDiff struct {
	// Key is empty if no field tells the items apart. Then an item that has changed counts as gone, and as new.
	Key []string `json:"key"`
	// Estimated says that New and Gone are from a sample of Compared items. What has changed is always an estimate.
	Estimated bool `json:"estimated"`
	Compared  int  `json:"compared"`
	// New is a share of the run's items, Gone of the good run's, and Changed of the Same that both samples have.
	New     float64  `json:"new"`
	Gone    float64  `json:"gone"`
	Same    int      `json:"same"`
	Changed *float64 `json:"changed"`
	// Fields are those that have changed in some of the same items, the most changed first.
	Fields   []FieldDiff `json:"fields"`
	Examples []ItemDiff  `json:"examples"`
}

// FieldDiff is the share of the same items in which a field has changed. Factor is set if most have by that one.
type FieldDiff struct {
	Field   string   `json:"field"`
	Changed float64  `json:"changed"`
	Of      int      `json:"of"`
	Factor  *float64 `json:"factor"`
	change  metric.Change
}

// ItemDiff is one item before and after, or else one item of each run.
type ItemDiff struct {
	Same   bool        `json:"same_item"`
	Item   string      `json:"item"`
	Values []ValueDiff `json:"values"`
}

// ValueDiff has nil for a value that is missing. A long one is cut.
type ValueDiff struct {
	Field   string  `json:"field"`
	Before  *string `json:"before"`
	After   *string `json:"after"`
	Changed bool    `json:"changed"`
}

func compareItems(now, before *crawl.Profile) (d *ItemsDiff, whyNot string) {
	switch {
	case now == nil || before == nil:
		return nil, "that takes a feed or a table in both runs"
	case now.Items == 0 || before.Items == 0:
		return nil, "one of the runs has no items"
	case !now.HasForms() || !before.HasForms():
		return nil, "one of the runs was measured by an earlier release"
	case now.Samples == nil || before.Samples == nil:
		return nil, "no field that is not private tells them apart"
	}
	m := metric.BestMatch(now.Samples, before.Samples)
	if m == nil {
		return nil, "no one field tells them apart in both runs"
	}
	share := func(count int) float64 { return rounded(float64(count) / float64(max(count+len(m.Pairs), 1))) }
	d = &ItemsDiff{
		Key: append([]string{}, m.Now.Key...), Estimated: !m.IsExact(), Compared: len(m.Pairs) + m.New,
		New: share(m.New), Gone: share(m.Gone), Same: len(m.Pairs), Fields: []FieldDiff{}, Examples: examplesOf(m),
	}
	if m.Now.Key != nil && len(m.Pairs) > 0 {
		d.compareFields(m, now)
	}
	return d, ""
}

func rounded(share float64) float64 { return math.Round(1000*share) / 1000 }

func (d *ItemsDiff) compareFields(m *metric.Match, now *crawl.Profile) {
	var content []string
	var most float64 // a field's share allows for the changes that its hashes miss
	for _, field := range slices.Sorted(maps.Keys(m.Now.Columns)) {
		change := m.ChangeOf(field, 0)
		if change.Changed == 0 {
			continue
		}
		f := FieldDiff{Field: field, Changed: rounded(change.Changed), Of: change.Of, change: change}
		if change.IsByOneFactor() {
			f.Factor = new(rounded(change.Factor*1000) / 1000)
		}
		d.Fields = append(d.Fields, f)
		if now.Field(field).Stamp != crawl.StampTime {
			content, most = append(content, field), max(most, change.Changed)
		}
	}
	slices.SortStableFunc(d.Fields, func(a, b FieldDiff) int { return cmp.Compare(b.Changed, a.Changed) })
	d.Changed = new(rounded(max(m.ChangedIn(content), most)))
}

// examplesOf gives the same items if both runs show some, and otherwise the first of each.
func examplesOf(m *metric.Match) []ItemDiff {
	examples := []ItemDiff{}
	for _, pair := range m.Pairs {
		if m.Now.Key != nil && pair[0] < m.Now.Shown() && pair[1] < m.Before.Shown() {
			examples = append(examples, exampleOf(m, pair, true))
		}
	}
	if len(examples) == 0 && m.Now.Shown() > 0 && m.Before.Shown() > 0 {
		examples = append(examples, exampleOf(m, [2]int{0, 0}, false))
	}
	return examples
}

// oneOfEach serves where the very field that told the items apart has gone.
func oneOfEach(now, before *crawl.Profile) []ItemDiff {
	if now == nil || before == nil || len(now.Samples) == 0 || len(before.Samples) == 0 {
		return nil
	}
	return examplesOf(&metric.Match{Now: &now.Samples[0], Before: &before.Samples[0]})
}

// examplesOfParts is for sums, which show no values. The items that have changed most come first.
func examplesOfParts(key []string, now, before []*crawl.Run) []ItemDiff {
	const mostParts = 64 // each is matched with each
	examples := []ItemDiff{}
	for _, part := range now[:min(len(now), mostParts)] {
		for _, earlier := range before[:min(len(before), mostParts)] {
			if part.Profile == nil || earlier.Profile == nil {
				continue
			}
			if m := metric.MatchBy(key, part.Profile.Samples, earlier.Profile.Samples); m != nil {
				examples = append(examples, slices.DeleteFunc(examplesOf(m), func(e ItemDiff) bool { return !e.Same })...)
			}
		}
	}
	slices.SortStableFunc(examples, func(a, b ItemDiff) int { return len(b.Shown()) - len(a.Shown()) })
	return examples[:min(len(examples), crawl.MaxShownItems)]
}

func exampleOf(m *metric.Match, pair [2]int, same bool) ItemDiff {
	valueOf := func(c crawl.Column, item int) *string {
		if item >= len(c.Values) || c.Values[item] == "" {
			return nil
		}
		return &c.Values[item]
	}
	item, fields := ItemDiff{Same: same}, maps.Clone(m.Now.Columns)
	maps.Insert(fields, maps.All(m.Before.Columns))
	var key []string
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		now, before := m.Now.Columns[field], m.Before.Columns[field]
		v := ValueDiff{Field: field, Before: valueOf(before, pair[1]), After: valueOf(now, pair[0])}
		switch {
		case v.Before == nil && v.After == nil:
			continue
		case same && slices.Contains(m.Now.Key, field) && v.After != nil:
			key = append(key, *v.After)
		case same && (v.Before == nil || v.After == nil):
			v.Changed = true
		case same: // two long values may look alike
			v.Changed = *v.Before != *v.After || crawl.Cell{Column: &now, Item: pair[0]}.Differs(crawl.Cell{Column: &before, Item: pair[1]})
		}
		item.Values = append(item.Values, v)
	}
	item.Item = strings.Join(key, ", ")
	return item
}

// Shown leaves out the values that an item has kept.
func (d ItemDiff) Shown() []ValueDiff {
	return slices.DeleteFunc(slices.Clone(d.Values), func(v ValueDiff) bool { return d.Same && !v.Changed })
}

func keyWords(key []string) string { return strings.Join(key, " and ") }

// String gives the shares of new, gone and changed items.
func (d *ItemsDiff) String() string {
	turnover := check.WholePercent(d.New) + " are new and " + check.WholePercent(d.Gone) + " are gone"
	if d.Estimated {
		turnover = "about " + turnover + " (estimated from " + text.Plural(d.Compared, "item") + ")"
	}
	if len(d.Key) == 0 {
		return "No field tells the items apart, so one that has changed counts as new: " + turnover + "."
	}
	words := "By " + keyWords(d.Key) + ", " + turnover + "."
	if d.Changed != nil {
		words += " Of those that stayed, about " + check.WholePercent(*d.Changed) + " have changed in more than their times" +
			" (estimated from " + text.Plural(d.Same, "item") + ")."
	}
	return words
}

// String completes "changed in".
func (f FieldDiff) String() string {
	if f.Factor != nil {
		return "about " + check.WholePercent(f.Changed) + ", " + check.ByFactor(f.change)
	}
	return "about " + check.WholePercent(f.Changed)
}
