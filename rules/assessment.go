package rules

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
)

// Assessment is what the rules made of one run, for those who show it.
type Assessment struct {
	// Items has no figure if the run has no count, or the rule volume is off.
	Items Measure
	// Failed are the findings that it failed.
	Failed []finding.Finding
	// LastGood is the id of the last run, up to this one, that broke no rule.
	LastGood string
	// Measures are the figures that were asked for, in the order of the checks.
	Measures []Measure
}

// Measure is one figure of a run, beside what was expected of it. A nil number was not known.
type Measure struct {
	Figure metric.Name
	// Name is the figure's, for people. Category is the value that it is about, if it is about one and that is known.
	Name, Field, Category string
	Unit                  check.Unit
	Value                 float64
	Usual, Least, Most    *float64
	// Count of Total is what a ratio was counted from.
	Count, Total int64
	// Changed says that it lies a change worth telling from the usual value, in either direction, or has failed.
	Changed, Failed bool
	// Trait is that of the field's example that shows a failure.
	Trait crawl.Trait
}

// assess takes the measures of a field, or of the run and all its fields if that is Any.
func (j *judgement) assess(settings *Settings, summary *Summary, field string) Assessment {
	a := Assessment{LastGood: summary.Good().ID}
	for _, f := range summary.Trouble {
		if f.RunID == j.batch.Run.ID && f.LastFailure == "" {
			settings.present(&f)
			a.Failed = append(a.Failed, f)
		}
	}
	index := map[*metric.Figure]int{}
	for _, r := range j.results {
		if r.Figure.Name == metric.Items {
			a.Items.add(r)
		}
		isWanted := field == Any || field != "" && r.Figure.Field == field
		if !isWanted || r.Label == "" || r.IsPrivate() {
			continue
		}
		i, seen := index[r.Figure]
		if !seen {
			i, index[r.Figure] = len(a.Measures), len(a.Measures)
			a.Measures = append(a.Measures, Measure{})
		}
		a.Measures[i].add(r)
	}
	// A category that is not watched is of no interest.
	a.Measures = slices.DeleteFunc(a.Measures, func(m Measure) bool { return m.Figure == metric.Category && m.Least == nil })
	return a
}

// add takes in one of the checks of a figure. Of two floors the higher counts.
func (m *Measure) add(r *check.Result) {
	f := r.Figure
	m.Figure, m.Name, m.Field, m.Category, m.Trait = f.Name, r.Label, f.Field, f.Label, r.Trait
	m.Count, m.Total = f.Count, f.Total
	value, usual, limit := r.Shown()
	m.Unit, m.Value, m.Usual = r.ShownUnit(), value, cmp.Or(m.Usual, usual)
	failed := r.Fails() && (r.Spoilt != check.Explained || r.IsSet)
	m.Failed = m.Failed || failed
	m.Changed = m.Changed || failed || r.Standing == series.Accepted || r.Changed()
	switch {
	case limit == nil:
	case !r.Falls:
		m.Most = limit
	case m.Least == nil || *limit > *m.Least:
		m.Least = limit
	}
}
