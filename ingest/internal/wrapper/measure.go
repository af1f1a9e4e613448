package wrapper

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"crawlwatch/ingest/internal/logs"
	"crawlwatch/ingest/internal/reporter"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/text"
	"crawlwatch/internal/userdb"
)

const feedLimit = 10 * time.Minute

// measurement is what one place revealed about a run.
type measurement struct {
	// reading outranks the log; fallback holds only if no other place knows better.
	reading, fallback crawl.Reading
	// unwritten says that the run wrote nothing to a feed that was named.
	unwritten bool
	notes     []string
}

// measurements are in rising order of authority.
type measurements struct{ statsFile, feed, table measurement }

// measure fills in the run's figures, each from the best place that has it, decides whether it was skipped,
// and returns the run followed by one for each site that it reported.
func (w *wrapper) measure(ctx context.Context, seen *observer, problem error) []crawl.Run {
	run := &w.run
	if problem != nil {
		run.Notes = append(run.Notes, problem.Error())
		w.problems = append(w.problems, problem)
	}
	if seen == nil || run.Reason == crawl.ReasonNotStarted {
		secret.ScrubRun(run)
		return []crawl.Run{*run}
	}
	found, unread := w.readPlaces(ctx, seen)
	if run.Status == crawl.OK && seen.Skipped && !w.wroteItems(found) {
		run.Status, run.Notes = crawl.Skipped, append(run.Notes, "the scraper said that it did no work")
		found, unread = measurements{}, nil
	}
	for _, place := range crawl.Places {
		err := unread[place]
		if err != nil {
			run.NoteBlind(place, err.Error())
			w.problems = append(w.problems, fmt.Errorf("the %s could not be read: %w", place, err))
		}
	}
	applyAll(run, &seen.Summary, found)
	secret.ScrubRun(run)
	return append([]crawl.Run{*run}, siteRuns(run, seen.Sites)...)
}

// readPlaces also returns, by place, why any could not be read.
func (w *wrapper) readPlaces(ctx context.Context, seen *observer) (found measurements, unread map[string]error) {
	unread = maps.Clone(w.unresolved)
	read := func(place string, limit time.Duration, work func(context.Context) (measurement, error)) measurement {
		m, err := bounded.Get(ctx, limit, work)
		unread[place] = cmp.Or(unread[place], err)
		return m
	}
	unread[crawl.PlaceLog] = cmp.Or(unread[crawl.PlaceLog], seen.logFileErr)
	found.statsFile = read(crawl.PlaceStatsFile, reporter.StoreLimit, func(context.Context) (measurement, error) {
		return seen.readStatsFiles(w.source.StatsKeys)
	})
	found.feed = read(crawl.PlaceFeed, feedLimit, func(ctx context.Context) (measurement, error) {
		return seen.readFeed(ctx, w.plan)
	})
	if w.source.Table.IsSet() {
		finished := w.run // a query that was given up on may still be reading it
		found.table = read(crawl.PlaceTable, w.Setup.Config.Checker.ProbeTimeout, func(ctx context.Context) (m measurement, err error) {
			m.reading, m.notes, err = userdb.Profile(ctx, w.source, w.Setup.Database, &finished)
			return m, err
		})
	}
	return found, unread
}

// wroteItems trusts a table only if it names the run: the one that the scraper made way for is writing rows too.
func (w *wrapper) wroteItems(found measurements) bool {
	return logs.ShowsWork(found.feed.reading.Figures) || logs.ShowsWork(found.statsFile.reading.Figures) ||
		w.source.Table.RunColumn != "" && logs.ShowsWork(found.table.reading.Figures)
}

// applyAll lays the readings over a run in rising order of authority.
func applyAll(run *crawl.Run, log *logs.Summary, found measurements) {
	logged := log.Logged().Items
	if found.feed.unwritten && logged != nil && *logged > 0 {
		found.feed.reading = found.feed.fallback
		run.NoteBlind(crawl.PlaceFeed, fmt.Sprintf("the log tells of %s, but %s", text.Plural(*logged, "item"), found.feed.notes[0]))
	}
	var readings []crawl.Reading
	for _, m := range []measurement{found.statsFile, found.feed, found.table} {
		if run.Status == crawl.OK {
			run.Apply(m.fallback)
		}
		readings = append(readings, m.reading)
		run.Notes = append(run.Notes, m.notes...)
	}
	written := found.table.reading
	if written.Items == nil {
		written = found.feed.reading
	}
	retried := len(run.Attempts) > 1
	emptyFeed := written.Items != nil && *written.Items == 0 && written.Origin != crawl.OriginTable
	if emptyFeed || retried && written.Items != nil {
		log.Stats.Items = nil // it knows of the last attempt only, or of items that went nowhere
	}
	log.ApplyTo(run, readings...)

	switch {
	case logged == nil:
	case written.Items == nil && retried:
		run.Notes = append(run.Notes, "the items are those of the last attempt; name the output with --feed to count them all")
	case written.Items != nil && *written.Items != *logged && !retried:
		run.Notes = append(run.Notes, fmt.Sprintf("the log tells of %s, but the %s holds %s; the count is from the %s",
			text.Plural(*logged, "item"), written.Origin, text.Number(*written.Items), run.Origins[crawl.FigureItems]))
	}
}

func siteRuns(job *crawl.Run, sites map[string]*logs.Site) (runs []crawl.Run) {
	for i, name := range slices.Sorted(maps.Keys(sites)) {
		if name == job.Source {
			continue
		}
		run := crawl.Run{
			ID: fmt.Sprintf("%s-%d", job.ID, i+1), Source: name,
			StartedAt: job.StartedAt, FinishedAt: job.FinishedAt, Status: job.Status, Excluded: job.Excluded,
			Details: crawl.Details{
				Reason: job.Reason, ExitCode: job.ExitCode, Host: job.Host,
				Notes: []string{"part of run " + job.ID + " of " + job.Source},
			},
		}
		if sites[name].Failed && run.Status == crawl.OK {
			run.Status, run.ExitCode = crawl.Failed, nil
		}
		run.Apply(crawl.Reading{Origin: crawl.OriginStats, Figures: sites[name].Figures})
		run.BoundNulls()
		runs = append(runs, run)
	}
	return runs
}
