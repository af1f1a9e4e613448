// Package ingest turns what a scraper did into stored runs and heartbeats. It holds only the entry points.
package ingest

import (
	"context"
	"log/slog"

	"crawlwatch/ingest/measure"
	"crawlwatch/ingest/reporter"
	"crawlwatch/ingest/wrapper"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/spool"
)

// What the wrapper tells its child, for crawl-ingest beat.
const (
	EnvRunID  = measure.EnvRunID
	EnvSource = measure.EnvSource
)

// Job is one call of crawl-ingest run. What it leaves unset comes from the source's config.
type Job = wrapper.Job

// Reporter sends runs to the database or to a server, by way of the spool.
type Reporter struct{ inner *reporter.Reporter }

// NewReporter reports to the server, if one is given here or in the environment, and else to the database.
func NewReporter(setup *config.Setup, server string, log *slog.Logger) *Reporter {
	return &Reporter{inner: reporter.New(setup, server, log)}
}

// Run wraps a scraper and returns the code to exit with. Whatever else goes wrong, the scraper runs.
// It takes over the process's signals, children and working folder, so a process calls it once.
func (r *Reporter) Run(job Job) int { return wrapper.Run(r.inner, job) }

// Record stores a prepared run that happened elsewhere. One that has to wait in the spool is no error.
func (r *Reporter) Record(ctx context.Context, run crawl.Run) error {
	r.inner.Measuring(ctx, run.Source)
	return r.inner.Record(ctx, run)
}

// Beat stores a prepared heartbeat. Inside a wrapped run a failure is only a warning.
func (r *Reporter) Beat(ctx context.Context, beat crawl.Heartbeat) error {
	return wrapper.Beat(ctx, r.inner, beat)
}

// Flush stores the runs that wait in the spool, each where it was meant to go.
func (r *Reporter) Flush(ctx context.Context) spool.Result { return r.inner.Flush(ctx) }

// Setup is the installation that the reporter works for.
func (r *Reporter) Setup() *config.Setup { return r.inner.Setup }

// Close releases the database, unless it is still being waited for.
func (r *Reporter) Close() { r.inner.Close() }

// Profile counts the items in a file, folder or glob, and describes their fields. The notes say what was left out.
// The path - is standard input, and an empty one stands for the source's own feed or feed_command.
func Profile(ctx context.Context, path string, source *config.Source) (reading crawl.Reading, notes []string, err error) {
	return measure.Profile(ctx, path, source)
}
