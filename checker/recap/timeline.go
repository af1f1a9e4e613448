package recap

import (
	"context"
	"slices"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
	"crawlwatch/rules/metric"
)

const (
	week = 7 * crawl.Day
	// habitSpan shows each weekday twice.
	habitSpan = 2*week + crawl.Day
	// A source that runs seldom needs longer than that to show its habits, and one that runs very often would cost too much.
	fewestEarlierRuns, mostEarlierRuns = 28, 5000
)

// timeline is a source's judged runs in a period, after enough earlier ones to show what it usually does.
type timeline struct {
	Period
	source   string
	lookback time.Duration
	points   []point
}

type point struct {
	run *crawl.Run
	rules.Assessment
}

func readTimeline(ctx context.Context, f *report.Fleet, source *report.SourceReport, period Period) (*timeline, error) {
	t := &timeline{Period: period, source: source.Name, lookback: habitSpan}
	if gap := source.State.Rhythm.Usual; gap > 0 {
		t.lookback = max(fewestEarlierRuns*gap, mostEarlierRuns*min(gap, habitSpan/mostEarlierRuns))
	}
	start := period.From.Add(-t.lookback)
	h, err := f.Between(ctx, source.Name, start, period.Until, rules.Overview)
	if err != nil {
		return nil, err
	}
	for i := range h.Runs {
		run := &h.Runs[i]
		if run.At().After(start) { // where a checkpoint lies must not matter
			t.points = append(t.points, point{run: run, Assessment: h.Assessments[run.ID]})
		}
	}
	return t, nil
}

func (t *timeline) runsInPeriod() (count int) {
	for _, p := range t.points {
		if t.has(p.run.At()) {
			count++
		}
	}
	return count
}

// measure is nil if the run has no such figure.
func (p *point) measure(figure metric.Name, field string) *rules.Measure {
	i := slices.IndexFunc(p.Measures, func(m rules.Measure) bool {
		return m.Figure == figure && m.Field == field && m.Part == "" && !m.Private
	})
	if i < 0 {
		return nil
	}
	return &p.Measures[i]
}

// Chart is a figure in the runs around a change. A nil value is unknown.
type Chart struct {
	Name   string
	Values []*float64
	// At is the place of the change's run.
	At int
}

// chart shows the items in place of a figure that the run before does not have.
func (t *timeline) chart(at int, figure metric.Name, field string) (c Chart) {
	const before, after = 14, 7
	if figure == metric.Fields { // it is the whole run's, whichever field has come
		field = ""
	}
	if at == 0 || t.points[at-1].measure(figure, field) == nil {
		figure, field = metric.Items, ""
	}
	first := max(at-before, 0)
	c.At = at - first
	for i := first; i < min(at+after, len(t.points)); i++ {
		var value *float64
		if m := t.points[i].measure(figure, field); m != nil {
			value, c.Name = new(m.Value), m.Words().Name
		}
		c.Values = append(c.Values, value)
	}
	return c
}
