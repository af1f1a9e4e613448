package ingest

import (
	"context"
	"time"

	"crawlwatch/ingest/internal/collect"
	"crawlwatch/ingest/internal/measure"
	"crawlwatch/internal/crawl"
)

// CollectOptions say where the files of past runs are.
type CollectOptions = collect.Options

// CollectResult counts what became of them.
type CollectResult = collect.Result

// Collect stores a run for each file, commit or Scrapyd job that has none yet and is not still running.
func (r *Reporter) Collect(ctx context.Context, options CollectOptions) (CollectResult, error) {
	return collect.Collect(ctx, r.inner, options, time.Now())
}

// RecordEnded measures a job that has ended by its feed, its log or both, stores it as Record does, and returns its run.
// Whatever the report states outranks them.
func (r *Reporter) RecordEnded(ctx context.Context, report crawl.Run, feed, logFile string) (crawl.Run, error) {
	source := r.inner.Measuring(ctx, report.Source)
	runs, err := measure.Ended(ctx, source, report, measure.Left{Feed: feed, LogFile: logFile})
	if err != nil {
		return crawl.Run{}, err
	}
	return runs[0], r.inner.Record(ctx, runs...)
}
