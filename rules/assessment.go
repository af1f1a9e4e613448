package rules

import (
	"cmp"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/rules/batch"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
	"crawlwatch/rules/series"
)

// No field has these names.
const (
	// Overview asks for the measures of the run as a whole, and of its fields for Missing and those that have changed.
	Overview = "\x00overview"
	// Outline is Overview without an unchanged Missing that the run's own counts give.
	Outline = "\x00outline"
)

// Assessment is what the rules made of one run, for those who show it.
type Assessment struct {
	// Items has no figure if the run has no count, or the rule volume is off.
	Items Measure `json:",omitzero"`
	// Failed are the findings that it failed.
	Failed []finding.Finding `json:",omitzero"`
	// LastGood is the id of the last run, up to this one, that broke no rule.
	LastGood string `json:",omitzero"`
	// Measures are the figures that were asked for, in the order of the checks.
	Measures []Measure `json:",omitzero"`
	// Crawl is nil for a run that is judged alone. Waiting is nil unless it is not judged yet.
	Crawl   *Crawl   `json:",omitzero"`
	Waiting *Waiting `json:",omitzero"`
}

// Crawl is a batch that has, or lacks, several parts.
type Crawl struct {
	*batch.Batch
	// Sum is what was judged, under the id of the lead.
	Sum *crawl.Run
	// Missing names the usual parts that it lacks, as far as they can be told.
	Missing []string
}

func isCrawl(b *batch.Batch) bool { return len(b.Runs()) > 1 || !b.Due.IsZero() }

func (a *Assessment) describe(b *batch.Batch, sum *crawl.Run, missing []string) {
	if isCrawl(b) {
		a.Crawl = &Crawl{Batch: b, Sum: sum, Missing: missing}
	}
}

// PartsIn writes "4 parts", or "3 of its usual 4 parts, without shard=2".
func (c *Crawl) PartsIn() string {
	if c.Due.IsZero() {
		return partsIn(len(c.Parts), 0, nil)
	}
	return partsIn(len(c.Parts), c.Usual, c.Missing)
}

// Measure is one figure of a run, beside what was expected of it. A nil number was not known.
type Measure struct {
	Figure metric.Name `json:",omitzero"`
	Rule   string      `json:",omitzero"`
	// Name is the figure's, for people. Category is the value that it is about, if it is about one and that is known.
	Name, Field, Category string `json:",omitzero"`
	// Part is the id of that value. By is the field that shows the items to repeat, if only that does.
	Part, By string `json:",omitzero"`
	// Says is the check's own sentence about a change, if it has one.
	Says               string     `json:",omitzero"`
	Unit               check.Unit `json:",omitzero"`
	Value              float64    `json:",omitzero"`
	Usual, Least, Most *float64   `json:",omitzero"`
	// Count of Total is what a ratio was counted from.
	Count, Total int64 `json:",omitzero"`
	// Changed says that it lies a change worth telling from the usual value, in either direction, or has failed.
	Changed, Failed bool `json:",omitzero"`
	// Excuse says why it has not failed although it is beyond its limit.
	Excuse string `json:",omitzero"`
	// AtMost says that Value is only a bound. Private says that the numbers would give values away, and are left out.
	AtMost, Private bool `json:",omitzero"`
	// Estimated says that Value is from a sample.
	Estimated bool `json:",omitzero"`
	// Pooled says that it was counted in what several runs found, or in what the run added.
	Pooled bool `json:",omitzero"`
	// Trait is that of the field's example that shows a failure.
	Trait crawl.Trait `json:",omitzero"`
}

// assess takes the measures of a field, or those of Overview or Outline, or all for Any.
func (j *judgement) assess(summary *Summary, field string) Assessment {
	a := Assessment{LastGood: summary.Good().ID}
	for _, f := range summary.Trouble {
		if f.RunID == j.run.ID && f.LastFailure == "" {
			a.Failed = append(a.Failed, f)
		}
	}
	index := map[*metric.Figure]int{}
	for _, r := range j.results {
		if r.Figure.Name == metric.Items {
			a.Items.add(r)
		}
		if !isWanted(r, field) {
			continue
		}
		i, seen := index[r.Figure]
		if !seen {
			i, index[r.Figure] = len(a.Measures), len(a.Measures)
			a.Measures = append(a.Measures, Measure{})
		}
		a.Measures[i].add(r)
	}
	return a
}

func (a Assessment) presented(settings *Settings) Assessment {
	for i := range a.Failed {
		settings.present(&a.Failed[i])
	}
	return a
}

func isWanted(r *check.Result, field string) bool {
	f := r.Figure
	isUnwatched := f.Name == metric.Category && !r.Known
	switch {
	case field == "" || r.Label == "" || isUnwatched:
		return false
	case f.Pool != nil && f.Pool.Added: // beside that of the whole it would only confuse, unless it has something to tell
		return hasFailed(r) && (field == Any || field == Overview || field == Outline)
	case field != Overview && field != Outline:
		return field == Any || field == f.Field
	case f.Field == "":
		return true
	case f.Name == metric.Missing:
		_, isListed := r.Batch.Run.Nulls[f.Field]
		return field == Overview || !isListed || hasChanged(r)
	}
	// All the checks of a figure make its measure, or none.
	return slices.ContainsFunc(r.Beside, func(other *check.Result) bool { return other.Figure == f && hasChanged(other) })
}

func hasFailed(r *check.Result) bool { return r.Fails() && (r.Spoilt != check.Explained || r.IsSet) }

func hasChanged(r *check.Result) bool {
	return hasFailed(r) || r.Standing == series.Accepted || r.Value != r.Usual && r.Changed()
}

// add takes in one of the checks of a figure. Of two floors the higher counts.
func (m *Measure) add(r *check.Result) {
	f := r.Figure
	m.Figure, m.Name, m.Field, m.Unit, m.Trait = f.Name, r.Label, f.Field, r.ShownUnit(), r.Trait
	m.Rule = r.Rule
	m.Failed, m.Changed = m.Failed || hasFailed(r), m.Changed || hasChanged(r)
	if r.Standing == series.Bad && !hasFailed(r) {
		m.Excuse = cmp.Or(f.Doubt, r.Excuse)
	}
	m.Private = r.IsPrivate()
	if m.Private {
		return
	}
	value, usual, limit := r.Shown()
	m.Value, m.Usual, m.Count, m.Total = value, cmp.Or(m.Usual, usual), f.Count, f.Total
	m.AtMost, m.Estimated = f.Name == metric.Memory && f.Doubt != "", f.Estimated
	if f.Pool != nil && (f.Pool.Added || f.Pool.Runs > 1) {
		m.Pooled = true
	}
	if f.Name == metric.Repeats {
		m.By = f.Label
	}
	if (f.Step != nil || m.Pooled) && hasChanged(r) && (r.Value > r.Usual || f.Field == "") {
		m.Says = r.Sentence()
	}
	if f.Name == metric.Category {
		m.Category, m.Part = f.Label, f.Part
		m.AtMost = f.Count > 0 && r.Batch.Profile.Field(f.Field).CommonByID()[f.Part] == 0
	}
	switch {
	case limit == nil:
	case !r.Falls:
		m.Most = limit
	case m.Least == nil || *limit > *m.Least:
		m.Least = limit
	}
}

// Changes lists the measures of the fields that have changed, those that failed first.
func (a Assessment) Changes() []Measure {
	var failed, others []Measure
	for _, m := range a.Measures {
		switch {
		case m.Field == "":
		case m.Failed:
			failed = append(failed, m)
		case m.Changed:
			others = append(others, m)
		}
	}
	return append(failed, others...)
}

// OfRun lists the measures of the run as a whole, the items first.
func (a Assessment) OfRun() (measures []Measure) {
	for _, m := range a.Measures {
		if m.Figure == metric.Items {
			measures = slices.Insert(measures, 0, m)
		} else if m.Field == "" {
			measures = append(measures, m)
		}
	}
	return measures
}
