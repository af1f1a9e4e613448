package dashboard

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
	"crawlwatch/rules/metric"
)

const ruleSegment, ruleParts = "segment", "parts"

const nothing = "–"

// AboutField reports whether a finding's field is one of the items', and not a probe or a sink.
func AboutField(f finding.Finding) bool {
	return f.Field != "" && slices.Contains([]string{"null_share", "values", ruleSegment}, f.Rule)
}

// Field is one field of one run.
type Field struct {
	Name, Kind, Fill, Distinct string
	// Amounts describes the numbers. A field that has none has Typical values.
	Amounts string
	Typical []Value
	Private bool
}

// Value is a scraped value, and the share of the items that have it if that is worth saying.
type Value struct{ Text, Share string }

// DescribeField gives at most this many typical values.
func DescribeField(h *report.History, c *report.Crawl, name string, typical int) Field {
	return describeField(fillsOf(c.WithRanges(), h.Assessments[c.ID]), c.IsSum(), name, typical)
}

func describeField(fills fills, isSum bool, name string, typical int) Field {
	field := Field{Name: name, Kind: nothing, Fill: percent(fills.of(name)), Distinct: nothing}
	f := fills.run.Profile.Field(name)
	if f == nil || f.Values == 0 {
		return field
	}
	field.Kind, field.Distinct, field.Private = kindOf(f), percent(distinctShare(f)), f.Withheld
	if isSum && f.Distinct > int64(len(f.Common)) && f.Distinct < f.Values { // the parts may share any number of their values
		field.Distinct = nothing
	}
	switch {
	case f.Withheld:
	case f.Range != nil && mostly(f.Numbers+f.Formatted, f):
		field.Amounts = describeRange(f.Range, isSum)
	default:
		field.Typical = typicalValues(f, typical)
	}
	return field
}

func describeRange(r *crawl.Range, isSum bool) string {
	if r.Min == r.Max {
		return "always " + amount(r.Min)
	}
	median := amount(r.Median)
	if isSum {
		median = "about " + median
	}
	return "median " + median + ", from " + amount(r.Min) + " to " + amount(r.Max)
}

func typicalValues(f *crawl.FieldProfile, most int) (values []Value) {
	const worthSaying = 0.02
	for _, value := range f.Commonest() {
		share := float64(f.Common[value]) / float64(f.Values)
		if len(values) < most && share >= worthSaying && f.Common[value] > 1 {
			values = append(values, Value{Text: value, Share: text.Percent(share)})
		}
	}
	if len(values) > 0 {
		return values
	}
	for _, trait := range slices.Sorted(maps.Keys(f.Examples)) {
		if trait == crawl.TraitCommonest || trait == crawl.TraitNoNumber {
			return []Value{{Text: f.Examples[trait].Value}}
		}
	}
	return nil
}

func mostly(count int64, f *crawl.FieldProfile) bool { return 2*count > f.Values }

// kindOf goes by what the values hold, since every cell of a CSV file is text.
func kindOf(f *crawl.FieldProfile) string {
	switch {
	case f.Stamp == crawl.StampTime || f.Stamp == crawl.StampDate:
		return string(f.Stamp)
	case slices.Contains(f.Kinds, "list"):
		return "list"
	case mostly(f.Numbers, f):
		return "number"
	case mostly(f.Numbers+f.Formatted, f):
		return "amount"
	}
	return cmp.Or(strings.Join(f.Kinds, ", "), nothing)
}

func distinctShare(f *crawl.FieldProfile) *float64 {
	if f.Distinct == 0 {
		return nil
	}
	return new(float64(f.Distinct) / float64(f.Values))
}

// fills tells the share of a run's items that have each field.
type fills struct {
	run     *crawl.Run
	missing map[string]float64
}

func fillsOf(run *crawl.Run, assessment rules.Assessment) fills {
	f := fills{run: run, missing: make(map[string]float64, len(assessment.Measures))}
	for i := range assessment.Measures {
		m := &assessment.Measures[i]
		if m.Figure == metric.Missing && !m.Pooled { // a pool's share is not the run's
			f.missing[m.Field] = m.Value
		}
	}
	return f
}

// of goes by the run's own count for a field that the judge does not watch. It is nil if that is unknown too.
func (f fills) of(field string) *float64 {
	share, judged := f.missing[field]
	count, listed := f.run.Nulls[field]
	switch {
	case judged:
		return new(1 - share)
	case listed && f.run.Items != nil && *f.run.Items > 0:
		return new(1 - float64(count)/float64(*f.run.Items))
	}
	return nil
}

func percent(share *float64) string {
	const almostAll = 0.999
	switch {
	case share == nil:
		return nothing
	case *share > almostAll && *share < 1: // which would read as 100%
		return text.Percent(almostAll)
	}
	return text.Percent(*share)
}

// LatestWithFields is the last ok run that says anything about its fields, or nil.
func LatestWithFields(runs []crawl.Run) *crawl.Run {
	for i := len(runs) - 1; i >= 0; i-- {
		run := &runs[i]
		if run.Status == crawl.OK && len(run.Nulls) > 0 && run.Items != nil && *run.Items > 0 {
			return run
		}
	}
	return nil
}

// FieldRow is a field in the table of fields.
type FieldRow struct {
	Field
	// Problem is the worst of its findings that is pending or firing, if any.
	Problem *finding.Finding
	// Fills draws how full it was in each of the latest Runs, and Bad marks those in which it broke a rule.
	Runs  int
	Fills string
	Bad   []Span
}

// FieldTable is the fields of a source's latest run that has any.
type FieldTable struct {
	Run *report.Crawl
	// Shown are the fields in trouble and the first few others. Folded are the rest, as far as there is room.
	Shown, Folded []FieldRow
	Total, More   int
}

// NewFieldTable lists the fields whose names hold a query. It is nil if no run says anything about its fields.
func NewFieldTable(h *report.History, problems []finding.Finding, query string) *FieldTable {
	const historyRuns, shown, listed = 30, 10, 100
	run := LatestWithFields(h.Runs)
	if run == nil {
		return nil
	}
	runs := h.Runs[max(0, len(h.Runs)-historyRuns):]
	worst, troubled := map[string]*finding.Finding{}, 0
	var names []string
	for i, problem := range problems {
		if AboutField(problem) && worst[problem.Field] == nil {
			worst[problem.Field], names = &problems[i], append(names, problem.Field)
			troubled++
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(run.Nulls), leastNestedFirst) {
		if worst[name] == nil {
			names = append(names, name)
		}
	}

	table := &FieldTable{Run: h.Crawl(run), Total: len(names)}
	names = slices.DeleteFunc(names, func(name string) bool { return !text.ContainsFold(query, name) })
	table.More = max(len(names)-listed, 0)
	latest, history := fillsOf(table.Run.WithRanges(), h.Assessments[run.ID]), make([]fills, len(runs))
	for i := range runs {
		history[i] = fillsOf(&runs[i], h.Assessments[runs[i].ID])
	}
	var rows []FieldRow
	for _, name := range names[:len(names)-table.More] {
		const typical = 2
		row := FieldRow{Field: describeField(latest, table.Run.IsSum(), name, typical), Problem: worst[name], Runs: len(runs)}
		row.drawHistory(history, h.Assessments)
		rows = append(rows, row)
	}
	fold := max(shown, troubled)
	if query != "" || len(rows) < fold+shown/2 { // a few more rows are less trouble than a fold
		fold = len(rows)
	}
	table.Shown, table.Folded = rows[:fold], rows[fold:]
	return table
}

func leastNestedFirst(a, b string) int {
	return cmp.Or(strings.Count(a, ".")-strings.Count(b, "."), strings.Compare(a, b))
}

// drawHistory joins neighbours of one height, which keeps a table of steady fields light.
func (r *FieldRow) drawHistory(runs []fills, assessments map[string]rules.Assessment) {
	const step, lowestTop = 5, 95
	tops := make([]int, len(runs))
	for i := range runs {
		tops[i] = height
		fill := runs[i].of(r.Name)
		if fill != nil {
			tops[i] = min(int(axis{top: 1}.y(*fill)+step/2)/step*step, lowestTop)
		}
		for _, f := range assessments[runs[i].run.ID].Failed {
			if AboutField(f) && f.Field == r.Name {
				r.Bad = extend(r.Bad, Span{X: i, Width: 1, RunID: runs[i].run.ID, Label: f.Title})
				break
			}
		}
	}
	var boxes path
	for from, to := 0, 1; to <= len(tops); to++ {
		if to == len(tops) || tops[to] != tops[from] {
			boxes.box(float64(from), float64(to-from), float64(tops[from]), height)
			from = to
		}
	}
	r.Fills = boxes.String()
}

// SegmentedFields lists the fields that have lost a category, and then those that are named or else one that is watched.
func SegmentedFields(findings []finding.Finding, named bool) (names []string) {
	for _, f := range slices.SortedStableFunc(slices.Values(findings), report.WorstFirst) {
		worthShowing := named || len(names) == 0 || f.State.Weight() >= finding.Pending.Weight()
		if f.Rule == ruleSegment && f.Field != "" && worthShowing {
			names = append(names, f.Field)
		}
	}
	return names
}
