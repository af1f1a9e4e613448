package report

import (
	"cmp"
	"context"
	"time"

	"crawlwatch/internal/crawl"
)

// Run returns a run as it may be shown: one that was stored before private_fields was set is held to that too.
// One that is in progress has its totals so far.
func (f *Fleet) Run(ctx context.Context, id string) (crawl.Run, error) {
	run, err := f.DB.Run(ctx, id)
	if err != nil {
		return run, err
	}
	run = f.Setup.Config.Privacy(run.Source).Withhold(run)
	err = f.readTotals(ctx, &run)
	return run, err
}

// Runs is like Run for a source's latest runs, newest first. An empty source means all, and so does a limit of 0.
func (f *Fleet) Runs(ctx context.Context, source string, limit int, withProfiles bool) ([]crawl.Run, error) {
	return f.RunsAfter(ctx, source, time.Time{}, limit, withProfiles)
}

// RunsAfter is Runs for those that end after a time, or have not ended; the zero time sets no bound.
func (f *Fleet) RunsAfter(ctx context.Context, source string, after time.Time, limit int, withProfiles bool) ([]crawl.Run, error) {
	runs, err := f.DB.RunsAfter(ctx, source, after, limit)
	if err != nil {
		return nil, err
	}
	for i := range runs {
		runs[i] = f.Setup.Config.Privacy(runs[i].Source).Withhold(runs[i])
		if !withProfiles {
			runs[i].Profile = nil
		}
		if err := f.readTotals(ctx, &runs[i]); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// Place says which crawl a run belongs to, and as which part. What is not known is empty.
type Place struct {
	// Crawl is the id of its batch or, if that has none, of its lead.
	Crawl, Part string
}

// Places has, by id, those of some runs, newest first, that belong to a crawl.
func (f *Fleet) Places(ctx context.Context, runs []crawl.Run) (map[string]Place, error) {
	places, bySource := map[string]Place{}, map[string][]crawl.Run{}
	for _, run := range runs {
		bySource[run.Source] = append(bySource[run.Source], run)
		if run.Batch != "" && run.Slice == 0 {
			places[run.ID] = Place{Crawl: run.Batch}
		}
	}
	for source, own := range bySource {
		if !mayHaveParts(own) { // which spares most sources a replay
			continue
		}
		h, err := f.Between(ctx, source, own[len(own)-1].At(), own[0].At(), "")
		if err != nil {
			return nil, err
		}
		for _, c := range h.CrawlsOf(own) {
			for _, part := range c.Parts {
				places[part.ID] = Place{Crawl: cmp.Or(places[part.ID].Crawl, c.ID), Part: part.Name}
			}
		}
	}
	return places, nil
}

func mayHaveParts(newestFirst []crawl.Run) bool {
	for i, run := range newestFirst {
		if run.Batch != "" || i > 0 && newestFirst[i-1].StartedAt.Before(run.FinishedAt) {
			return true
		}
	}
	return false
}

// MoreReported is how many items a scraper told of, if its table took fewer, as that of an upsert does. Otherwise it is nil.
func MoreReported(run *crawl.Run) *int64 {
	if run.Items == nil || run.Reported == nil || *run.Reported <= *run.Items {
		return nil
	}
	return run.Reported
}
