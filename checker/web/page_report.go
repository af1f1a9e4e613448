package web

import (
	"cmp"
	"net/http"
	"time"

	"crawlwatch/checker/action"
	"crawlwatch/checker/recap"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

const (
	entriesListed = 50
	sourcesNamed  = 12
)

type reportPage struct {
	*recap.Recap
	Lengths                                          []length
	Breakages                                        []breakageRow
	Changes                                          []changeRow
	Noises                                           []noiseRow
	Doubts                                           []doubtRow
	BrokePager, ChangedPager, NoisyPager, DoubtPager pager
}

// length is a choice of period.
type length struct {
	Name   string
	Chosen bool
}

// someSources are the first few of a list, and the count of the rest.
type someSources struct {
	Names []string
	More  int
}

func someOf(sources []string) someSources {
	named := min(len(sources), sourcesNamed)
	return someSources{Names: sources[:named], More: len(sources) - named}
}

// stretch is a part of a bar, in percent.
type stretch struct{ X, Width float64 }

type breakageRow struct {
	recap.Breakage
	Some    someSources
	Stretch stretch
}

type changeRow struct {
	recap.Change
	Bars *dashboard.Marked
}

type noiseRow struct {
	recap.Noise
	Stretch stretch
}

type doubtRow struct {
	Reason string
	Some   someSources
}

func reportView(f *report.Fleet, r *http.Request) (content, error) {
	period, err := askedPeriod(r, f.Clock())
	if err != nil {
		return content{}, err
	}
	facts, err := recap.Gather(r.Context(), f, period)
	if err != nil {
		return content{}, err
	}
	p := reportPage{Recap: facts.Whole()}
	for _, choice := range []time.Duration{crawl.Day, recap.UsualLength, 30 * crawl.Day} {
		isChosen := choice == period.Until.Sub(period.From) && r.FormValue("until") == ""
		p.Lengths = append(p.Lengths, length{Name: text.Span(choice), Chosen: isChosen})
	}
	p.Breakages, p.BrokePager = pageOfRows(r, "broke", p.Broke, func(b recap.Breakage) breakageRow {
		return breakageRow{Breakage: b, Some: someOf(b.Sources), Stretch: stretchOf(b, period)}
	})
	p.Changes, p.ChangedPager = pageOfRows(r, "changed", p.Changed, func(c recap.Change) changeRow {
		return changeRow{Change: c, Bars: dashboard.NewMarked(c.Chart.Values, c.Chart.At)}
	})
	p.Noises, p.NoisyPager = pageOfRows(r, "noisy", p.Noisiest, func(n recap.Noise) noiseRow {
		return noiseRow{Noise: n, Stretch: stretch{Width: 100 * float64(n.Alerts) / float64(p.Noisiest[0].Alerts)}}
	})
	p.Doubts, p.DoubtPager = pageOfRows(r, "unchecked", p.Unchecked, func(u recap.Unchecked) doubtRow {
		return doubtRow{Reason: u.Reason, Some: someOf(u.Sources)}
	})
	// It replays every source, which is too much to do on a timer.
	return content{title: "Report", data: p, status: facts.Status, still: true}, nil
}

func askedPeriod(r *http.Request, until time.Time) (period recap.Period, err error) {
	if asked := parameter(r, "until"); asked != "" {
		until, err = text.ParseTime(asked)
	}
	since, sinceErr := text.ParseDuration(cmp.Or(parameter(r, "since"), text.Span(recap.UsualLength)))
	if err := cmp.Or(err, sinceErr); err != nil {
		return period, &action.RefusalError{Reason: err.Error()}
	}
	if since == 0 {
		return period, &action.RefusalError{Reason: "the period must be longer than 0"}
	}
	return recap.Last(since, until), nil
}

func pageOfRows[T, Row any](r *http.Request, key string, all []T, row func(T) Row) (rows []Row, p pager) {
	shown, p := paginate(r, key, all, entriesListed)
	for _, entry := range shown {
		rows = append(rows, row(entry))
	}
	return rows, p
}

// stretchOf places a breakage in the period. Even a short one shows.
func stretchOf(b recap.Breakage, period recap.Period) stretch {
	const narrowest = 2
	percent := func(seconds float64) float64 { return 100 * seconds / period.Until.Sub(period.From).Seconds() }
	start := b.Since.Sub(period.From).Seconds()
	x := min(max(percent(start), 0), 100-narrowest)
	return stretch{X: x, Width: max(min(percent(start+b.Seconds), 100)-x, narrowest)}
}
