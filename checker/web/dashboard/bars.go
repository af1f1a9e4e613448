package dashboard

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
	"crawlwatch/rules/check"
	"crawlwatch/rules/metric"
)

// drawBars draws a bar for each known value, from a column on. Even a value of 0 shows.
func drawBars(values []*float64, top float64, firstColumn int) string {
	const gap, lowestTop = 0.2, 96
	var bars path
	a := axis{top: cmp.Or(top, 1)}
	for i, value := range values {
		if value != nil {
			bars.box(float64(firstColumn+i)+gap/2, 1-gap, min(a.y(*value), lowestTop), height)
		}
	}
	return bars.String()
}

// sparkline draws the latest count at the right.
func sparkline(counts []int64) string {
	const slots = 14
	values, top := make([]*float64, len(counts)), 0.0
	for i := range counts {
		values[i] = asFloat(&counts[i])
		top = max(top, *values[i])
	}
	return drawBars(values, top, slots-len(counts))
}

// Marked is a small chart with one run picked out.
type Marked struct {
	Runs, At    int
	Others, Bar string
}

// NewMarked is nil if no value is known.
func NewMarked(values []*float64, at int) *Marked {
	top, known := 0.0, false
	for _, value := range values {
		if value != nil {
			top, known = max(top, *value), true
		}
	}
	if !known {
		return nil
	}
	others := slices.Clone(values)
	others[at] = nil
	return &Marked{Runs: len(values), At: at, Others: drawBars(others, top, 0), Bar: drawBars(values[at:at+1], top, at)}
}

// Series is a small bar chart of one figure. Bad shades the runs in which it failed.
type Series struct{ Name, Latest, Peak, Bars, Bad string }

// newSeries takes a measure for each run, or nil.
func newSeries(name string, unit check.Unit, measures []*rules.Measure) Series {
	s, values, top := Series{Name: name}, make([]*float64, len(measures)), 0.0
	var bad path
	for i, m := range measures {
		if m == nil {
			s.Latest = "unknown"
			continue
		}
		s.Latest, values[i], top = unit.Format(m.Value), &m.Value, max(top, m.Value)
		if m.Failed {
			bad.box(float64(i), 1, 0, height)
		}
	}
	s.Peak, s.Bars, s.Bad = unit.Format(top), drawBars(values, top, 0), bad.String()
	return s
}

// Figures are the small charts under the items. One with nothing to show is only named.
type Figures struct {
	Timeline
	Series             []Series
	Statuses           []Layer
	Steady, Unmeasured []string
}

// NewFigures is nil if there are no runs.
func NewFigures(h *report.History) *Figures {
	if len(h.Runs) == 0 {
		return nil
	}
	f := &Figures{Timeline: timelineOf(h), Statuses: statusMix(h.Runs)}
	measured := map[metric.Name]bool{metric.Items: true}
	for _, t := range tracksOf(h, "") {
		measured[t.Figure] = true
		switch {
		case t.Figure == metric.Items: // it has the large chart
		case t.moved || t.failed:
			f.Series = append(f.Series, newSeries(strings.ToLower(t.Name), t.Unit, t.measures))
		default:
			f.Steady = append(f.Steady, t.steady)
		}
	}
	for _, c := range check.Table {
		if c.Expected && !measured[c.Figure] {
			f.Unmeasured = append(f.Unmeasured, strings.ToLower(c.Label))
		}
	}
	if len(f.Statuses) == 1 && f.Statuses[0].Class == statusClasses[0].class {
		f.Statuses, f.Steady = nil, append(f.Steady, "HTTP errors (0)")
	}
	return f
}

// Layer is one kind of response in the mix of each run.
type Layer struct{ Class, Name, Bars string }

// statusClasses are stacked from the bottom. A status belongs to the first that has its prefix.
var statusClasses = []struct {
	class, name string
	prefixes    []string
}{
	{class: "s-fine", name: "2xx, 3xx", prefixes: []string{"1", "2", "3"}},
	{class: "s-refused", name: "refused", prefixes: []string{"401", "403", "407", "451", "999"}},
	{class: "s-limited", name: "429", prefixes: []string{"429"}},
	{class: "s-lost", name: "404, 410", prefixes: []string{"404", "410"}},
	{class: "s-server", name: "5xx", prefixes: []string{"5"}},
	{class: "s-none", name: noResponse, prefixes: []string{noResponse}},
	{class: "s-other", name: "other", prefixes: []string{""}},
}

const noResponse = "no response"

// countByClass has a count for each of statusClasses.
func countByClass(run *crawl.Run) []int64 {
	counts := make([]int64, len(statusClasses))
	add := func(status string, count int64) {
		for i, class := range statusClasses {
			if slices.ContainsFunc(class.prefixes, func(prefix string) bool { return strings.HasPrefix(status, prefix) }) {
				counts[i] += count
				return
			}
		}
	}
	for status, count := range run.Statuses {
		add(status, count)
	}
	add(noResponse, crawl.Total(run.NetworkErrors))
	responses, _ := run.Responses()
	add(crawl.StatusSuccess, responses-crawl.Total(run.Statuses)) // of a run that lists only the bad ones
	return counts
}

// statusMix has a layer for each class that occurs.
func statusMix(runs []crawl.Run) (layers []Layer) {
	const gap = 0.2
	paths := make([]path, len(statusClasses))
	for x := range runs {
		run := &runs[x]
		responses, known := run.Responses()
		if !known {
			continue
		}
		total, bottom := responses+crawl.Total(run.NetworkErrors), float64(height)
		for i, count := range countByClass(run) {
			if count > 0 {
				top := bottom - height*float64(count)/float64(total)
				paths[i].box(float64(x)+gap/2, 1-gap, max(top, 0), bottom)
				bottom = top
			}
		}
	}
	for i, class := range statusClasses {
		if paths[i].Len() > 0 {
			layers = append(layers, Layer{Class: class.class, Name: class.name, Bars: paths[i].String()})
		}
	}
	return layers
}

// Segments are the categories of one field over time, the lost ones first and then the largest.
type Segments struct {
	Timeline
	Field  string
	Series []Series
	More   int
}

// NewSegments draws at most this many categories. It is nil for a field that has none.
func NewSegments(h *report.History, field string, most int) *Segments {
	runs, totals, lostIn := h.Runs, map[string]int64{}, map[string]int{}
	for i := range runs {
		for name, count := range categoriesIn(&runs[i], field) {
			totals[name] += count
		}
		for _, m := range h.Assessments[runs[i].ID].Measures {
			if m.Figure == metric.Category && m.Field == field && m.Failed && m.Category != "" {
				lostIn[m.Category] = i + 1
				totals[m.Category] += 0 // it may have gone before these runs
			}
		}
	}
	if len(totals) < 2 {
		return nil
	}
	names := slices.SortedFunc(maps.Keys(totals), func(a, b string) int {
		return cmp.Or(lostIn[b]-lostIn[a], cmp.Compare(totals[b], totals[a]), strings.Compare(a, b))
	})
	s := &Segments{Timeline: timelineOf(h), Field: field, More: max(len(names)-most, 0)}
	for _, name := range names[:len(names)-s.More] {
		counts := make([]*rules.Measure, len(runs))
		for i := range runs {
			counts[i] = categoryCount(&runs[i], h.Assessments[runs[i].ID], field, name)
		}
		s.Series = append(s.Series, newSeries(name, check.Count, counts))
	}
	return s
}

func categoriesIn(run *crawl.Run, field string) map[string]int64 {
	f := run.Profile.Field(field)
	if f == nil || f.Withheld || !f.HoldsLabels() && !f.AllCounted {
		return nil
	}
	return f.Common
}

// categoryCount is the judge's, or the run's own for a category that the judge has nothing to say of.
// It is nil for one that may be among those that were not counted.
func categoryCount(run *crawl.Run, assessment rules.Assessment, field, name string) *rules.Measure {
	for i := range assessment.Measures {
		m := &assessment.Measures[i]
		if m.Figure == metric.Category && m.Field == field && m.Category == name && (m.Failed || !m.AtMost) {
			return &rules.Measure{Value: float64(m.Count), Failed: m.Failed}
		}
	}
	f, categories := run.Profile.Field(field), categoriesIn(run, field)
	count, listed := categories[name]
	if listed || categories != nil && (f.AllCounted || int64(len(categories)) >= f.Distinct) {
		return &rules.Measure{Value: float64(count)}
	}
	return nil
}
