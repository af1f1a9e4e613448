// Package recap tells of a period: what broke, what changed without an alert, and what is unchecked.
package recap

import (
	"cmp"
	"context"
	"slices"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/parallel"
	"crawlwatch/internal/store"
)

// UsualLength is that of a period that no one has chosen.
const UsualLength = 7 * crawl.Day

// Period includes its end and not its start, so that one report begins where another ends.
type Period struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// Last is the period of this length that ends now.
func Last(length time.Duration, now time.Time) Period {
	return Period{From: now.Add(-length), Until: now}
}

func (p Period) has(at time.Time) bool { return at.After(p.From) && !at.After(p.Until) }

// Recap is the report on a period. Each list has what matters most first.
type Recap struct {
	Period
	Sources   int         `json:"sources"`
	Runs      int         `json:"runs"`
	Broke     []Breakage  `json:"broke"`
	Changed   []Change    `json:"changed"`
	Noisiest  []Noise     `json:"noisiest"`
	Unchecked []Unchecked `json:"unchecked"`
}

// Facts are what is read for a period, once for any number of readers.
type Facts struct {
	Period
	// Status is how things stand now, which may be after the period.
	Status  *report.Report
	alerts  []*store.Alert
	sources []sourceFacts
}

type sourceFacts struct {
	*report.SourceReport
	alerts  []*store.Alert
	runs    int
	changes []Change
}

// Gather reads a period's alerts, and replays its runs with some of those before.
func Gather(ctx context.Context, f *report.Fleet, period Period) (*Facts, error) {
	status, err := f.Look(ctx, false)
	if err != nil {
		return nil, err
	}
	alerts, err := f.DB.AlertsOpenAfter(ctx, period.From.Add(-habitSpan))
	if err != nil {
		return nil, err
	}
	alertsOf := map[string][]*store.Alert{}
	for _, alert := range alerts {
		alertsOf[alert.Source] = append(alertsOf[alert.Source], alert)
	}
	sources := func(yield func(sourceFacts, error) bool) {
		for i := range status.Sources {
			source := &status.Sources[i]
			if !yield(sourceFacts{SourceReport: source, alerts: alertsOf[source.Name]}, nil) {
				return
			}
		}
	}
	const ahead = 64
	facts := &Facts{Period: period, Status: status, alerts: alerts}
	replay := func(ctx context.Context, s sourceFacts) (sourceFacts, error) { return s.replayed(ctx, f, period) }
	for source, err := range parallel.Map(ctx, sources, ahead, replay) {
		if err != nil {
			return nil, err
		}
		facts.sources = append(facts.sources, source)
	}
	slices.SortFunc(facts.sources, func(a, b sourceFacts) int { return cmp.Compare(a.Name, b.Name) })
	return facts, nil
}

func (s sourceFacts) replayed(ctx context.Context, f *report.Fleet, period Period) (sourceFacts, error) {
	if !s.State.Last.At.After(period.From) {
		return s, nil
	}
	t, err := readTimeline(ctx, f, s.SourceReport, period)
	if err != nil {
		return s, err
	}
	s.runs, s.changes = t.runsInPeriod(), t.changes(s.alerts)
	return s, nil
}

// Whole is the report for someone at this machine or its dashboard.
func (f *Facts) Whole() *Recap { return f.recap(nil, f.alerts) }

// recap tells of some sources, and of crawlwatch itself.
func (f *Facts) recap(wanted config.Patterns, alerts []*store.Alert) *Recap {
	sources := slices.DeleteFunc(slices.Clone(f.sources), func(s sourceFacts) bool { return !wanted.Match(s.Name) })
	alerts = slices.DeleteFunc(slices.Clone(alerts), func(a *store.Alert) bool {
		inPeriod := !a.OpenedAt.After(f.Until) && (a.Open() || a.ClosedAt.After(f.From))
		return !inPeriod || a.Source != "" && !wanted.Match(a.Source)
	})
	r := &Recap{
		Period: f.Period, Sources: len(sources), Changed: []Change{}, Broke: breakages(alerts, crawl.Latest(f.Until, f.Status.Now)),
		Noisiest: noisiest(alerts, f.Period), Unchecked: unchecked(f.Status, sources),
	}
	for _, source := range sources {
		r.Runs += source.runs
		r.Changed = append(r.Changed, source.changes...)
	}
	slices.SortStableFunc(r.Changed, weightiestFirst)
	return r
}
