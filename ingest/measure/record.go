package measure

import (
	"context"

	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/crawl"
)

// Record measures a job that has ended by its feed, its log or both, and stores and returns its run.
// Of a log that was recorded before, it reads only what is new.
func Record(ctx context.Context, r *reporter.Reporter, report crawl.Run, feed, logFile string) (crawl.Run, error) {
	report.Work = []string{PathWord("feed", feed), PathWord("log", logFile)}
	left := Left{Feed: feed, LogFile: logFile}
	if logFile != "" {
		left.Bookmark = OpenBookmark(r.Setup.StateDir, report.Source, logFile)
	}
	runs, err := Ended(ctx, r.Measuring(ctx, report.Source), report, left)
	if err != nil {
		return crawl.Run{}, err
	}
	err = r.Record(ctx, runs...)
	if err == nil && left.Bookmark != nil {
		if err := left.Bookmark.Save(); err != nil {
			r.Log.Warn("the log will be read from its start next time", "error", err)
		}
	}
	return runs[0], err
}
