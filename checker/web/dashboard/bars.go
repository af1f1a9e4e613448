package dashboard

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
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

// Series is a small bar chart of one figure.
type Series struct {
	Name, Latest, Peak, Bars string
	// known counts the runs that have the figure.
	known       int
	lowest, top float64
}

func newSeries(name string, runs []crawl.Run, write func(float64) string, figure func(*crawl.Run) *float64) Series {
	s, values := Series{Name: name, Latest: "unknown", lowest: math.Inf(1)}, make([]*float64, len(runs))
	for i := range runs {
		values[i] = figure(&runs[i])
		if values[i] != nil {
			s.known++
			s.lowest, s.top = min(s.lowest, *values[i]), max(s.top, *values[i])
		}
	}
	latest := values[len(values)-1]
	if latest != nil {
		s.Latest = write(*latest)
	}
	s.Peak, s.Bars = write(s.top), drawBars(values, s.top, 0)
	return s
}

// figures are those that get a small chart.
var figures = []struct {
	name  string
	write func(float64) string
	of    func(*crawl.Run) *float64
	// rare says that it is no news if a scraper does not report it.
	rare bool
}{
	{name: "errors", write: text.Number[float64], of: func(r *crawl.Run) *float64 { return asFloat(r.Errors) }},
	{name: "429s", write: text.Number[float64], of: func(r *crawl.Run) *float64 { return asFloat(r.HTTP429) }},
	{name: "dropped", write: text.Number[float64], of: func(r *crawl.Run) *float64 { return asFloat(r.Dropped) }, rare: true},
	{name: "duration", write: writeDuration, of: durationOf},
	{name: "memory", write: writeBytes, of: memoryOf, rare: true},
}

func writeDuration(nanoseconds float64) string { return text.Span(time.Duration(nanoseconds)) }
func writeBytes(bytes float64) string          { return text.Bytes(int64(bytes)) }

func durationOf(run *crawl.Run) *float64 {
	took, known := run.Duration()
	if !known {
		return nil
	}
	return new(float64(took))
}

func memoryOf(run *crawl.Run) *float64 {
	if run.PeakMemory == 0 {
		return nil
	}
	return asFloat(&run.PeakMemory)
}

// Figures are the small charts under the items. One with nothing to show is only named.
type Figures struct {
	Timeline
	Series             []Series
	Statuses           []Layer
	Steady, Unreported []string
}

// NewFigures is nil if there are no runs.
func NewFigures(runs []crawl.Run) *Figures {
	if len(runs) == 0 {
		return nil
	}
	f := &Figures{Timeline: timelineOf(runs), Statuses: statusMix(runs)}
	for _, figure := range figures {
		s := newSeries(figure.name, runs, figure.write, figure.of)
		switch {
		case s.top > s.lowest:
			f.Series = append(f.Series, s)
		case s.known > 0:
			f.Steady = append(f.Steady, s.Name+" ("+s.Peak+")")
		case !figure.rare:
			f.Unreported = append(f.Unreported, s.Name)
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

// Segments are the categories of one field over time, the largest first.
type Segments struct {
	Timeline
	Field  string
	Series []Series
	More   int
}

// NewSegments draws at most this many categories. It is nil for a field that has none.
func NewSegments(runs []crawl.Run, field string, most int) *Segments {
	totals := map[string]int64{}
	for i := range runs {
		for name, count := range categoriesIn(&runs[i], field) {
			totals[name] += count
		}
	}
	if len(totals) < 2 {
		return nil
	}
	names := slices.SortedFunc(maps.Keys(totals), func(a, b string) int {
		return cmp.Or(cmp.Compare(totals[b], totals[a]), strings.Compare(a, b))
	})
	s := &Segments{Timeline: timelineOf(runs), Field: field, More: max(len(names)-most, 0)}
	for _, name := range names[:len(names)-s.More] {
		count := func(run *crawl.Run) *float64 { return categoryCount(run, field, name) }
		s.Series = append(s.Series, newSeries(name, runs, text.Number[float64], count))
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

// categoryCount is unknown for a category that may be among those that were not counted.
func categoryCount(run *crawl.Run, field, name string) *float64 {
	categories := categoriesIn(run, field)
	count, listed := categories[name]
	if listed {
		return asFloat(&count)
	}
	if categories == nil {
		return nil
	}
	f := run.Profile.Field(field)
	if f.AllCounted || int64(len(categories)) >= f.Distinct {
		return new(0.0)
	}
	return nil
}
