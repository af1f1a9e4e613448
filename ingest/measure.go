package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"crawlwatch/ingest/internal/logs"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/userdb"
)

const feedLimit = 10 * time.Minute

// measurement is what one place revealed about a run.
type measurement struct {
	// fallback holds if no other place knows better; readings outrank the log.
	fallback crawl.Reading
	readings []crawl.Reading
	notes    []string
}

// measure fills in the run's figures, each from the best place that has it,
// and returns the run followed by one for each site that it reported.
func (w *wrapper) measure(ctx context.Context, seen *observer, problem error) []crawl.Run {
	run := &w.run
	if problem != nil {
		run.Notes, w.problems = append(run.Notes, problem.Error()), append(w.problems, problem)
	}
	if seen == nil || run.Reason == crawl.ReasonNotStarted {
		secret.ScrubRun(run)
		return []crawl.Run{*run}
	}
	if seen.Skipped && run.Reason != crawl.ReasonTimeout {
		run.Status, run.Reason = crawl.Skipped, ""
		run.Notes = append(run.Notes, "the scraper said that it did no work")
	}
	var found []measurement
	take := func(what string, limit time.Duration, read func(context.Context) (measurement, error)) {
		m, err := bounded.Get(ctx, limit, read)
		if err != nil {
			err = fmt.Errorf("the %s could not be read: %w", what, err)
			run.Notes, w.problems = append(run.Notes, err.Error()), append(w.problems, err)
			return
		}
		found = append(found, m)
	}
	if run.Status != crawl.Skipped {
		take("stats file", storeLimit, func(context.Context) (measurement, error) { return seen.readStatsFiles(w.source.StatsKeys) })
		take("feed", feedLimit, func(ctx context.Context) (measurement, error) { return seen.readFeed(ctx, w.plan) })
	}
	if finished := *run; run.Status != crawl.Skipped && w.source.Table.IsSet() {
		take("table", w.setup.Config.Checker.ProbeTimeout, func(ctx context.Context) (measurement, error) {
			reading, err := userdb.Profile(ctx, w.source, w.setup.Database, &finished)
			return measurement{readings: []crawl.Reading{reading}}, err
		})
	}
	applyAll(run, &seen.Summary, found)
	return append([]crawl.Run{*run}, siteRuns(run, seen.Sites)...)
}

// applyAll lays the readings over a run in rising order of authority.
func applyAll(run *crawl.Run, log *logs.Summary, found []measurement) {
	var readings []crawl.Reading
	for _, m := range found {
		if run.Status == crawl.OK {
			run.Apply(m.fallback)
		}
		readings, run.Notes = append(readings, m.readings...), append(run.Notes, m.notes...)
	}
	log.ApplyTo(run, readings...)
	secret.ScrubRun(run)
}

func siteRuns(job *crawl.Run, sites map[string]*logs.Site) (runs []crawl.Run) {
	for i, name := range slices.Sorted(maps.Keys(sites)) {
		if name == job.Source {
			continue
		}
		run := crawl.Run{
			ID: fmt.Sprintf("%s-%d", job.ID, i+1), Source: name, StartedAt: job.StartedAt, FinishedAt: job.FinishedAt, Status: job.Status, Excluded: job.Excluded,
			Details: crawl.Details{Reason: job.Reason, ExitCode: job.ExitCode, Host: job.Host, Notes: []string{"part of run " + job.ID + " of " + job.Source}},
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
