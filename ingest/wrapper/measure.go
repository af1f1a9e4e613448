package wrapper

import (
	"cmp"
	"context"
	"fmt"

	"crawlwatch/ingest/logs"
	"crawlwatch/ingest/measure"
	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/userdb"
)

// measure returns the run with its figures, followed by one for each site or spider that it told apart.
func (w *wrapper) measure(ctx context.Context, seen *observer, problem error) []crawl.Run {
	w.noteProblem(problem)
	if seen == nil || w.run.Reason == crawl.ReasonNotStarted {
		return []crawl.Run{w.run}
	}
	finished := w.run // work that was given up on may still be reading it
	found := &measure.Evidence{Log: seen.Summary, LogErr: seen.logFileErr}
	found.StatsFile = measure.Within(ctx, reporter.StoreLimit, func(context.Context) measure.Place {
		return seen.readStatsFiles(w.source.StatsKeys)
	})
	found.Feed = measure.Within(ctx, measure.FeedLimit+w.source.CommandLimit(), func(ctx context.Context) measure.Place {
		return seen.readFeed(ctx, w.plan, &finished)
	})
	return w.conclude(ctx, found)
}

// noteProblem takes why the scraper could not start, or why some of its output was lost.
func (w *wrapper) noteProblem(problem error) {
	if problem != nil {
		w.run.Notes = append(w.run.Notes, problem.Error())
		w.run.Error = logs.DiskFullIn(problem.Error())
		w.problems = append(w.problems, problem)
	}
}

// conclude adds the table to the evidence, and makes the runs of it.
func (w *wrapper) conclude(ctx context.Context, found *measure.Evidence) []crawl.Run {
	found.LogErr = cmp.Or(w.unresolved[crawl.PlaceLog], found.LogErr)
	found.StatsFile.Err = cmp.Or(w.unresolved[crawl.PlaceStatsFile], found.StatsFile.Err)
	found.Feed.Err = cmp.Or(w.unresolved[crawl.PlaceFeed], found.Feed.Err)
	if w.source.Table.IsSet() {
		finished := w.run // work that was given up on may still be reading it
		found.TableNamesRun = w.source.Table.RunColumn != ""
		found.Table = measure.Within(ctx, w.Setup.Config.Checker.ProbeTimeout, func(ctx context.Context) (place measure.Place) {
			place.Reading, place.Notes, place.Err = userdb.Profile(ctx, w.source, w.Setup.Database, &finished)
			return place
		})
	}
	runs := found.Runs(w.run)
	unread := found.Unread()
	for _, place := range crawl.Places {
		if unread[place] != nil {
			w.problems = append(w.problems, fmt.Errorf("the %s could not be read: %w", place, unread[place]))
		}
	}
	return runs
}
