package ingest

import (
	"context"
	"time"

	"crawlwatch/ingest/collect"
	"crawlwatch/ingest/measure"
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
// Of a log that was recorded before, it reads only what is new.
func (r *Reporter) RecordEnded(ctx context.Context, report crawl.Run, feed, logFile string) (crawl.Run, error) {
	left := measure.Left{Feed: feed, LogFile: logFile}
	if logFile != "" {
		left.Bookmark = measure.OpenBookmark(r.inner.Setup.StateDir, report.Source, logFile)
	}
	runs, err := measure.Ended(ctx, r.inner.Measuring(ctx, report.Source), report, left)
	if err != nil {
		return crawl.Run{}, err
	}
	err = r.inner.Record(ctx, runs...)
	if err == nil && left.Bookmark != nil {
		if err := left.Bookmark.Save(); err != nil {
			r.inner.Log.Warn("the log will be read from its start next time", "error", err)
		}
	}
	return runs[0], err
}
