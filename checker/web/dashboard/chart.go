package dashboard

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
	"crawlwatch/rules/check"
)

// Every chart is one unit wide for each run and 100 high, and is stretched by the page. So they all line up.
const height = 100

// path builds SVG path data.
type path struct{ strings.Builder }

func (p *path) box(x, width, top, bottom float64) {
	fmt.Fprintf(p, "M%.4g %.3gh%.4gV%.3gh-%.4gz", x, top, width, bottom, width)
}

// level draws a line across one run's column.
func (p *path) level(column int, y float64) { fmt.Fprintf(p, "M%d %.3gh1", column, y) }

// axis places values, from its bottom to its top.
type axis struct {
	bottom, top float64
	logarithmic bool
	unit        check.Unit
}

func (a axis) y(value float64) float64 {
	part := (value - a.bottom) / (a.top - a.bottom)
	if a.logarithmic {
		part = math.Log(value/a.bottom) / math.Log(a.top/a.bottom)
	}
	return height - height*min(max(part, 0), 1)
}

// ticks are its top, its middle and its bottom.
func (a axis) ticks() []string {
	middle := (a.top + a.bottom) / 2
	if a.logarithmic {
		middle = math.Sqrt(a.top * a.bottom)
	}
	return []string{a.unit.Format(a.top), a.unit.Format(middle), a.unit.Format(a.bottom)}
}

// axisFor has room for the measures, and for their limits.
func axisFor(t track) axis {
	lowest, highest := math.Inf(1), 0.0
	for _, m := range t.known() {
		numbers := []*float64{&m.Value, m.Usual, m.Least, m.Most}
		if t.Unit == check.Count && m.Least != nil { // a count's ceiling is so far up that it would flatten the line
			numbers = numbers[:len(numbers)-1]
		}
		for _, number := range numbers {
			if number != nil {
				lowest, highest = min(lowest, *number), max(highest, *number)
			}
		}
	}
	switch t.Unit {
	case check.Share:
		return shareAxis(highest)
	case check.Amount:
		return sizeAxis(lowest, highest)
	default:
		return countAxis(highest, t.Unit)
	}
}

// countAxis ends on an even number, so that its half is a round one too.
func countAxis(highest float64, unit check.Unit) axis {
	const headroom = 1.05
	step := 2 * math.Pow(10, max(0, math.Floor(math.Log10(max(highest, 1)))-1))
	return axis{top: max(math.Ceil(highest*headroom/step)*step, 2), unit: unit}
}

func shareAxis(highest float64) axis {
	const steps = 5
	return axis{top: min(math.Floor(highest*steps+1)/steps, 1), unit: check.Share}
}

// sizeAxis spans an even number of powers of ten, so that its middle is one too.
func sizeAxis(lowest, highest float64) axis {
	const furthest = 100 // beyond which the arithmetic would overflow
	power := func(value float64) float64 { return min(max(math.Log10(value), -furthest), furthest) }
	bottom := math.Floor(power(lowest))
	powers := 2 * math.Ceil(max(power(highest)-bottom, 1)/2)
	return axis{bottom: math.Pow(10, bottom), top: math.Pow(10, bottom+powers), logarithmic: true, unit: check.Amount}
}

// amount keeps a price's cents, and every digit of a large number.
func amount(value float64) string {
	const digits, large, huge = 6, 1e5, 1e15
	if math.Abs(value) >= large && math.Abs(value) < huge {
		return text.Number(value)
	}
	return text.Amount(value, digits)
}

// Span is a stretch of runs, which links to the first of them.
type Span struct {
	X, Width     int
	RunID, Label string
}

// Timeline is the runs that a set of charts is drawn over.
type Timeline struct {
	Runs                int
	Noun                string
	First, Middle, Last *crawl.Run
}

func timelineOf(h *report.History) Timeline {
	runs := h.Runs
	return Timeline{Runs: len(runs), Noun: h.Noun(), First: &runs[0], Middle: &runs[len(runs)/2], Last: &runs[len(runs)-1]}
}

// Chart is one figure of each run against the band that was expected of it.
type Chart struct {
	Timeline
	Title                    string
	Ticks                    []string
	Line, Band, Limit, Usual string
	Dots, Bad, Failed        string
	Alerts, Columns          []Span
}

func newChart(h *report.History, t track) *Chart {
	const mostDots = 40 // with more runs, only the bad ones get a dot
	runs, a := h.Runs, axisFor(t)
	c := &Chart{Timeline: timelineOf(h), Title: t.Name, Ticks: a.ticks()}
	var line, dots, bad, failed path
	pen := 'M'
	for i, m := range t.measures {
		run := &runs[i]
		c.Columns = append(c.Columns, Span{X: i, Width: 1, RunID: run.ID, Label: describePoint(run, m) + describeParts(h.Assessments[run.ID])})
		if run.Status == crawl.Failed {
			fmt.Fprintf(&failed, "M%d.5 %dv-12", i, height)
			continue
		}
		if m == nil {
			continue
		}
		y := a.y(m.Value)
		fmt.Fprintf(&line, "%c%d.5 %.3g", pen, i, y)
		if m.Failed {
			fmt.Fprintf(&bad, "M%d.5 %.3gh0", i, y)
		} else if len(runs) <= mostDots || pen == 'M' {
			fmt.Fprintf(&dots, "M%d.5 %.3gh0", i, y)
		}
		pen = 'L'
	}
	c.Line, c.Dots, c.Bad, c.Failed = line.String(), dots.String(), bad.String(), failed.String()
	c.drawExpected(t, a)
	return c
}

func (c *Chart) drawExpected(t track, a axis) {
	var band, limit, usual path
	for i, m := range t.known() {
		top, bottom := 0.0, float64(height)
		if m.Least != nil && *m.Least > 0 {
			bottom = a.y(*m.Least)
			limit.level(i, bottom)
		}
		if m.Most != nil && *m.Most <= a.top {
			top = a.y(*m.Most)
			limit.level(i, top)
		}
		if m.Least != nil || m.Most != nil {
			band.box(float64(i), 1, top, bottom)
		}
		if m.Usual != nil {
			usual.level(i, a.y(*m.Usual))
		}
	}
	c.Band, c.Limit, c.Usual = band.String(), limit.String(), usual.String()
}

func describePoint(run *crawl.Run, m *rules.Measure) string {
	when := "Ended " + text.Moment(run.At()) + ": "
	switch {
	case run.Status == crawl.Failed:
		return when + run.Outcome()
	case m == nil && run.IsShortSlice():
		return when + "a short slice, which is not judged by this"
	case m == nil:
		return when + "unknown"
	}
	words := m.Words()
	if m.Pooled {
		words.Value += " in the newest items"
	}
	if words.Expected == "" {
		return when + words.Value
	}
	return when + words.Value + ", expected " + words.Expected
}

func describeParts(assessment rules.Assessment) string {
	if assessment.Crawl == nil {
		return ""
	}
	return "; " + assessment.Crawl.PartsIn()
}

// shadeAlerts marks the runs during which an alert was open.
func (c *Chart) shadeAlerts(h *report.History) {
	for i := range h.Runs {
		if h.During(&h.Runs[i]) {
			c.Alerts = extend(c.Alerts, Span{X: i, Width: 1})
		}
	}
}

// extend adds a span, and joins it to the last one if it goes on from there.
func extend(spans []Span, next Span) []Span {
	if len(spans) > 0 {
		last := &spans[len(spans)-1]
		if last.X+last.Width == next.X && last.Label == next.Label {
			last.Width += next.Width
			return spans
		}
	}
	return append(spans, next)
}

// ItemsChart is nil if no run has an item count or has failed.
func ItemsChart(h *report.History) *Chart {
	showsSomething := func(run crawl.Run) bool { return run.Items != nil || run.Status == crawl.Failed }
	if !slices.ContainsFunc(h.Runs, showsSomething) {
		return nil
	}
	t := track{Name: check.Floor.Label, Unit: check.Count, measures: make([]*rules.Measure, len(h.Runs))}
	for i := range h.Runs {
		run := &h.Runs[i]
		if run.Items == nil || run.IsShortSlice() { // whose count would look like a fall
			continue
		}
		assessment := h.Assessments[run.ID]
		m := assessment.Items
		if m.Figure == "" { // the count is drawn with the rule off too, and for a crawl that lacks a part
			m.Value, m.Unit = float64(*run.Items), t.Unit
			m.Failed = slices.ContainsFunc(assessment.Failed, func(f finding.Finding) bool { return f.Rule == ruleParts })
		}
		t.measures[i] = &m
	}
	c := newChart(h, t)
	c.shadeAlerts(h)
	return c
}

// FieldCharts has a chart for each of a field's measures that has moved or failed, the failed ones first.
// It also describes the others.
func FieldCharts(h *report.History, field string) (charts []*Chart, steady []string) {
	var calm []*Chart
	for _, t := range tracksOf(h, field) {
		switch {
		case t.failed:
			charts = append(charts, newChart(h, t))
		case t.moved:
			calm = append(calm, newChart(h, t))
		default:
			steady = append(steady, t.steady)
		}
	}
	return append(charts, calm...), steady
}

func asFloat(count *int64) *float64 {
	if count == nil {
		return nil
	}
	return new(float64(*count))
}
