package dashboard

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
	"crawlwatch/rules/metric"
)

// Comparison is a run's figures beside what the judge expected. Of the fields it lists only what changed.
type Comparison struct {
	Run, Good *report.Crawl // Good may be nil
	Measures  []rules.Measure
	// More counts the changes for which there was no room.
	More int
	// AsUsual names the figures that Brief has left out.
	AsUsual []string
	Facts   []Fact
}

// Fact is something that a run reported and the judge has no figure for, beside the good run's.
type Fact struct{ Name, Value, Before string }

// Compare lists at most this many changes of fields.
func Compare(run, good *report.Crawl, assessment rules.Assessment, most int) *Comparison {
	changes := assessment.Changes()
	c := &Comparison{Run: run, Good: good, More: max(len(changes)-most, 0)}
	c.Measures = append(assessment.OfRun(), changes[:len(changes)-c.More]...)
	earlier := cmp.Or(good, &report.Crawl{Run: &crawl.Run{}})
	if run.Parts != nil || earlier.Parts != nil {
		c.Facts = []Fact{{Name: "parts", Value: text.Number(len(run.Summed())), Before: text.Number(len(earlier.Summed()))}}
	}
	for _, fact := range facts {
		value, before := fact.of(run.Run), fact.of(earlier.Run)
		isMeasured := slices.ContainsFunc(c.Measures, func(m rules.Measure) bool { return m.Figure == fact.figure })
		if !isMeasured && (value+before != "" || fact.figure == metric.Items) {
			c.Facts = append(c.Facts, Fact{Name: fact.name, Value: cmp.Or(value, "unknown"), Before: cmp.Or(before, "unknown")})
		}
	}
	return c
}

// Brief leaves out what has not changed, apart from the items.
func (c *Comparison) Brief() *Comparison {
	c.Measures = slices.DeleteFunc(c.Measures, func(m rules.Measure) bool {
		leftOut := !m.Changed && m.Usual != nil && m.Figure != metric.Items
		if leftOut {
			c.AsUsual = append(c.AsUsual, m.Words().Name)
		}
		return leftOut
	})
	c.Facts = slices.DeleteFunc(c.Facts, func(fact Fact) bool { return fact.Value == fact.Before })
	return c
}

// facts give way to their figure. A failed run has no figures, and neither has a rule that is off.
var facts = []struct {
	name   string
	figure metric.Name
	of     func(*crawl.Run) string
}{
	{name: "status", of: (*crawl.Run).Outcome},
	{name: "finish reason", of: func(r *crawl.Run) string { return r.FinishReason }},
	{name: "items", figure: metric.Items, of: func(r *crawl.Run) string { return text.Known(r.Items, "") }},
	{name: "items in the table", of: writtenOf},
	{name: "errors", figure: metric.Errors, of: func(r *crawl.Run) string { return text.Known(r.Errors, "") }},
	{name: "429s", figure: metric.RateLimited, of: func(r *crawl.Run) string { return text.Known(r.HTTP429, "") }},
	{name: "dropped", figure: metric.Dropped, of: func(r *crawl.Run) string { return text.Known(r.Dropped, "") }},
	{name: "requests", figure: metric.Requests, of: func(r *crawl.Run) string { return text.Known(r.Requests, "") }},
	{name: "responses", of: responsesOf},
	{name: "duration", figure: metric.Duration, of: durationOf},
	{name: "peak memory", figure: metric.Memory, of: memoryOf},
}

// writtenOf is empty unless the scraper told of more, which may then be the figure that is judged.
func writtenOf(run *crawl.Run) string {
	if report.MoreReported(run) == nil {
		return ""
	}
	return text.Number(*run.Items) + " of the " + text.Number(*run.Reported) + " reported"
}

func responsesOf(run *crawl.Run) string {
	return strings.Trim(crawl.DescribeCounts(run.Statuses)+", "+crawl.DescribeCounts(run.NetworkErrors), ", ")
}

func durationOf(run *crawl.Run) string {
	took, known := run.Duration()
	if !known {
		return ""
	}
	return text.Span(took)
}

func memoryOf(run *crawl.Run) string {
	if run.PeakMemory == 0 {
		return ""
	}
	return text.Bytes(run.PeakMemory)
}
