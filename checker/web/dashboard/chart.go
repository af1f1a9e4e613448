package dashboard

import (
	"cmp"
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
	write       func(float64) string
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
	return []string{a.write(a.top), a.write(middle), a.write(a.bottom)}
}

// countAxis ends on an even number, so that its half is a round one too.
func countAxis(highest float64) axis {
	const headroom = 1.05
	step := 2 * math.Pow(10, max(0, math.Floor(math.Log10(max(highest, 1)))-1))
	return axis{top: max(math.Ceil(highest*headroom/step)*step, 2), write: text.Number[float64]}
}

func shareAxis(highest float64) axis {
	const steps = 5
	return axis{top: min(math.Floor(highest*steps+1)/steps, 1), write: text.Percent}
}

// sizeAxis spans an even number of powers of ten, so that its middle is one too.
func sizeAxis(lowest, highest float64) axis {
	const furthest = 100 // beyond which the arithmetic would overflow
	power := func(value float64) float64 { return min(max(math.Log10(value), -furthest), furthest) }
	bottom := math.Floor(power(lowest))
	powers := 2 * math.Ceil(max(power(highest)-bottom, 1)/2)
	return axis{bottom: math.Pow(10, bottom), top: math.Pow(10, bottom+powers), logarithmic: true, write: size}
}

// size writes a median, which is stored as a rounded power of ten.
func size(value float64) string {
	const digits = 4
	return text.Amount(value, digits)
}

// amount keeps a price's cents, and every digit of a large number.
func amount(value float64) string {
	const digits, large, huge = 6, 1e5, 1e15
	if math.Abs(value) >= large && math.Abs(value) < huge {
		return text.Number(value)
	}
	return text.Amount(value, digits)
}

// point is one run's value, and what was expected of it. Whatever is unknown is nil.
type point struct {
	value, least, most, usual *float64
	bad                       bool
}

// extent returns the lowest and the highest number in the points.
func extent(points []point) (lowest, highest float64) {
	lowest = math.Inf(1)
	for _, p := range points {
		for _, number := range []*float64{p.value, p.least, p.most, p.usual} {
			if number != nil {
				lowest, highest = min(lowest, *number), max(highest, *number)
			}
		}
	}
	return lowest, highest
}

// Span is a stretch of runs, which links to the first of them.
type Span struct {
	X, Width     int
	RunID, Label string
}

// Timeline is the runs that a set of charts is drawn over.
type Timeline struct {
	Runs                int
	First, Middle, Last *crawl.Run
}

func timelineOf(runs []crawl.Run) Timeline {
	return Timeline{Runs: len(runs), First: &runs[0], Middle: &runs[len(runs)/2], Last: &runs[len(runs)-1]}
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

func newChart(title string, runs []crawl.Run, points []point, a axis) *Chart {
	const mostDots = 40 // with more runs, only the bad ones get a dot
	c := &Chart{Timeline: timelineOf(runs), Title: title, Ticks: a.ticks()}
	var line, dots, bad, failed path
	pen := 'M'
	for i, p := range points {
		run := &runs[i]
		c.Columns = append(c.Columns, Span{X: i, Width: 1, RunID: run.ID, Label: describePoint(run, p, a)})
		if run.Status == crawl.Failed {
			fmt.Fprintf(&failed, "M%d.5 %dv-12", i, height)
			continue
		}
		if p.value == nil {
			continue
		}
		y := a.y(*p.value)
		fmt.Fprintf(&line, "%c%d.5 %.3g", pen, i, y)
		if p.bad {
			fmt.Fprintf(&bad, "M%d.5 %.3gh0", i, y)
		} else if len(runs) <= mostDots || pen == 'M' {
			fmt.Fprintf(&dots, "M%d.5 %.3gh0", i, y)
		}
		pen = 'L'
	}
	c.Line, c.Dots, c.Bad, c.Failed = line.String(), dots.String(), bad.String(), failed.String()
	c.drawExpected(points, a)
	return c
}

func (c *Chart) drawExpected(points []point, a axis) {
	var band, limit, usual path
	for i, p := range points {
		top, bottom := 0.0, float64(height)
		if p.least != nil {
			bottom = a.y(*p.least)
			limit.level(i, bottom)
		}
		if p.most != nil {
			top = a.y(*p.most)
			limit.level(i, top)
		}
		if p.least != nil || p.most != nil {
			band.box(float64(i), 1, top, bottom)
		}
		if p.usual != nil {
			usual.level(i, a.y(*p.usual))
		}
	}
	c.Band, c.Limit, c.Usual = band.String(), limit.String(), usual.String()
}

func describePoint(run *crawl.Run, p point, a axis) string {
	when := text.Moment(run.At()) + ": "
	switch {
	case run.Status == crawl.Failed:
		return when + run.Outcome()
	case p.value == nil:
		return when + "unknown"
	case p.least != nil && p.most != nil:
		return when + a.write(*p.value) + ", expected " + a.write(*p.least) + " to " + a.write(*p.most)
	case p.least != nil:
		return when + a.write(*p.value) + ", at least " + a.write(*p.least) + " expected"
	case p.most != nil:
		return when + a.write(*p.value) + ", at most " + a.write(*p.most) + " expected"
	}
	return when + a.write(*p.value)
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
	points := make([]point, len(h.Runs))
	for i := range h.Runs {
		assessment := h.Assessments[h.Runs[i].ID]
		p := point{value: asFloat(h.Runs[i].Items), usual: assessment.Items.Usual}
		p.bad = slices.ContainsFunc(assessment.Failed, func(f finding.Finding) bool { return f.Rule == ruleVolume })
		limit := *cmp.Or(assessment.Items.Least, new(0.0))
		if p.bad && p.value != nil && *p.value > limit && limit > 0 { // it failed for having too many
			p.most = &limit
		} else if limit > 0 {
			p.least = new(math.Ceil(limit))
		}
		points[i] = p
	}
	_, highest := extent(points)
	c := newChart("Items", h.Runs, points, countAxis(highest))
	c.shadeAlerts(h)
	return c
}

// FieldCharts has a chart for each of a field's measures that has moved or failed, the failed ones first.
// It also describes the others.
func FieldCharts(h *report.History) (charts []*Chart, steady []string) {
	var kinds []rules.Measure // the first of each name
	points := map[string][]point{}
	for i := range h.Runs {
		for _, m := range h.Assessments[h.Runs[i].ID].Measures {
			if points[m.Name] == nil {
				kinds, points[m.Name] = append(kinds, m), make([]point, len(h.Runs))
			}
			points[m.Name][i] = point{value: &m.Value, least: m.Least, most: m.Most, bad: m.Failed}
		}
	}
	var calm []*Chart
	for _, kind := range kinds {
		own := points[kind.Name]
		lowest, highest := extent(own)
		a := shareAxis(highest)
		if kind.Unit != check.Share {
			a = sizeAxis(lowest, highest)
		}
		moved := func(p point) bool { return p.value != nil && *p.value != kind.Value }
		switch {
		case slices.ContainsFunc(own, func(p point) bool { return p.bad }):
			charts = append(charts, newChart(kind.Name, h.Runs, own, a))
		case slices.ContainsFunc(own, moved):
			calm = append(calm, newChart(kind.Name, h.Runs, own, a))
		case kind.Unit != check.Share || kind.Value < 1: // of a text, it is no news that it is never a number
			steady = append(steady, strings.ToLower(kind.Name)+" ("+a.write(kind.Value)+")")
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
