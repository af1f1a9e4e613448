package metric

import (
	"cmp"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
)

// The figures of a run as a whole.
const (
	Items Name = "items"
	// Quiet is the seconds since a run last had items.
	Quiet   Name = "quiet"
	Dropped Name = "dropped"
	// Refused is the share of the responses that were refusals or server errors.
	Refused     Name = "refused"
	RateLimited Name = "rate_limited"
	// Errors is their number for each item or, with no items, for each request.
	Errors Name = "errors"
	// Requests is their number for each item, or for each usual one if the run has fewer.
	Requests Name = "requests"
	Duration Name = "duration"
	Memory   Name = "memory"
)

// Refusals are the statuses with which a site turns a scraper away, apart from 429.
var Refusals = []string{"401", "403", "451", "999"}

func (b *Batch) measureItems() {
	run := b.Run
	if run.Items == nil {
		return
	}
	items := *run.Items
	if b.isUpsert() {
		items = *run.Reported
	}
	const few = 6 // new items, of which one run in some hundreds has none by chance
	b.add(Figure{
		Name: Items, Value: float64(items), Count: items,
		MayBeZero: b.past.Fresh.Trickles && b.UsualItems < few, Restarts: b.followsBacklog(),
	})

	wait := float64(run.At().Unix() - cmp.Or(b.past.FoundAt, run.At().Unix()))
	if b.IsEmpty() {
		b.add(Figure{Name: Quiet, Value: wait, Growing: true})
	} else {
		b.add(Figure{Name: Quiet, Ended: wait})
	}
	if run.Dropped != nil && *run.Items+*run.Dropped > 0 {
		b.add(ratio(Dropped, "", *run.Dropped, *run.Items+*run.Dropped))
	}
}

// A table that has taken all the items of this many runs in a row always should.
const surelyInStep = 2

// isUpsert reports whether the run's table may rightly take only the items that have changed.
// Then the scraper's own count tells its volume, and Quiet watches the table.
func (b *Batch) isUpsert() bool {
	run := b.Run
	return run.Reported != nil && *run.Reported > *run.Items && b.past.InStep < surelyInStep && len(b.past.Fields) > 0
}

func (p *Past) learnUpsert(b *Batch) {
	const nearlyAll = 0.9
	run := b.Run
	isUsual := slices.ContainsFunc(b.Figures, func(f Figure) bool { return f.Name == Items && f.Fate != Unfit })
	switch {
	case !isUsual || countOf(run.Reported) == 0:
	case float64(*run.Items) >= nearlyAll*float64(*run.Reported):
		p.InStep = min(p.InStep+1, surelyInStep)
	default:
		p.InStep = 0
	}
}

func (b *Batch) measureCosts() {
	run := b.Run
	took, known := run.Duration()
	if known {
		b.add(Figure{Name: Duration, Value: took.Seconds()})
	}
	if run.Requests != nil {
		const aboutAsMany = 1.5 // as before, which a site that has fewer items now may well take
		items := max(float64(countOf(run.Items)), b.UsualItems, 1)
		b.add(Figure{
			Name: Requests, Value: float64(*run.Requests) / items, Of: items, Count: *run.Requests,
			Allow: aboutAsMany * float64(b.past.Requests) / items,
		})
	}
	if run.PeakMemory > 0 {
		b.add(Figure{Name: Memory, Value: float64(run.PeakMemory)})
	} else if run.MemoryUnder > 0 {
		b.add(Figure{Name: Memory, Value: float64(run.MemoryUnder), Doubt: "its peak memory is not known"})
	}
}

func (b *Batch) measureTraffic() {
	for _, measure := range []func(*crawl.Run) (Figure, bool){RefusedIn, rateLimited, errors} {
		figure, known := measure(b.Run)
		if known {
			b.add(figure)
		}
	}
}

// RefusedIn gives the figure Refused of a run, which may be in progress.
func RefusedIn(run *crawl.Run) (figure Figure, known bool) {
	responses, known := run.Responses()
	if !known || responses == 0 {
		return figure, false
	}
	var refusals int64
	for status, count := range run.Statuses {
		if slices.Contains(Refusals, status) || crawl.IsHTTPError(status) && strings.HasPrefix(status, "5") {
			refusals += count
		}
	}
	figure = ratio(Refused, "", refusals, responses)
	if countOf(run.Errors) > 0 {
		figure.Of = 0 // a request was lost, and among a few listing pages one is a whole category
	}
	return figure, true
}

func rateLimited(run *crawl.Run) (figure Figure, known bool) {
	const assumedRequests = 500
	if run.HTTP429 == nil {
		return figure, false
	}
	figure = ratio(RateLimited, "", *run.HTTP429, cmp.Or(countOf(run.Requests), assumedRequests))
	figure.Total = countOf(run.Requests)
	return figure, true
}

func errors(run *crawl.Run) (figure Figure, known bool) {
	const strays = 2 // no alert, however small the run
	total := cmp.Or(countOf(run.Items), countOf(run.Requests))
	if run.Errors == nil || total == 0 {
		return figure, false
	}
	figure = ratio(Errors, "", *run.Errors, total)
	figure.Of, figure.Allow = 0, strays/float64(total)
	return figure, true
}

// countOf is 0 for a count that is unknown.
func countOf(count *int64) int64 {
	if count == nil {
		return 0
	}
	return *count
}
