// Package checker makes passes, and reports on the sources between them. It holds only the entry points.
package checker

import (
	"context"
	"io"
	"log/slog"
	"time"

	"crawlwatch/checker/doctor"
	"crawlwatch/checker/fleet"
	"crawlwatch/checker/parity"
	"crawlwatch/checker/pass"
	"crawlwatch/checker/web"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
)

// Checker works on one installation.
type Checker struct {
	Setup *config.Setup
	DB    *store.Store
	Log   *slog.Logger
	// Out takes the alerts that go to standard output.
	Out io.Writer
	// Clock and Wait stand in for the wall clock and for pauses between tries, if they are set.
	Clock func() time.Time
	Wait  func(context.Context, time.Duration) bool
	// EnvironmentErr says why this process lacks the variables that the checker's unit has.
	EnvironmentErr error
}

func (c *Checker) fleet() *fleet.Fleet {
	f := &fleet.Fleet{Setup: c.Setup, DB: c.DB, Clock: c.Clock}
	if f.Clock == nil {
		f.Clock = crawl.Now
	}
	return f
}

func (c *Checker) runner() pass.Runner {
	return pass.Runner{Fleet: c.fleet(), Log: c.Log, Out: c.Out, Wait: c.Wait}
}

// Pass checks every source, delivers what is due and, if all of that worked, pings the dead-man URL.
// If the database is not open, it opens it for the pass. A checker that stands by returns store.ErrStandby.
func (c *Checker) Pass(ctx context.Context, options PassOptions) (*Report, error) {
	return c.runner().Run(ctx, pass.Options(options))
}

// Repeat makes a pass at once and then every interval, each with the config as it then is, until the context ends.
func (c *Checker) Repeat(ctx context.Context, options PassOptions, after func(*Checker, *Report, error)) {
	c.runner().Repeat(ctx, pass.Options(options), func(f *fleet.Fleet, report *Report, err error) {
		current := *c
		current.Setup = f.Setup
		after(&current, report, err)
	})
}

// Serve makes passes and serves the dashboard, the JSON API, metrics and the health routes until the context ends.
func (c *Checker) Serve(ctx context.Context, options ServeOptions) error {
	return web.Serve(ctx, c.runner(), options.Options, options.Interval)
}

// Prune deletes what is older than the retention. An adopted crawl_runs is pruned only if that is asked for.
func (c *Checker) Prune(ctx context.Context, adoptedToo bool) (Pruned, error) {
	return pass.Prune(ctx, c.fleet(), adoptedToo)
}

// Look reports on the named sources, or on all, worst first. It stores nothing and runs no probe.
func (c *Checker) Look(ctx context.Context, allFindings bool, names ...string) (*Report, error) {
	return c.fleet().Look(ctx, allFindings, names...)
}

// SourceNames lists the sources that are configured or recorded.
func (c *Checker) SourceNames(ctx context.Context) ([]string, error) {
	return c.fleet().SourceNames(ctx)
}

// Run returns one run, without the values of its source's private fields.
func (c *Checker) Run(ctx context.Context, id string) (crawl.Run, error) {
	return c.fleet().Run(ctx, id)
}

// Runs is like Run for a source's latest runs, newest first. An empty source means all, and so does a limit of 0.
func (c *Checker) Runs(ctx context.Context, source string, limit int, withProfiles bool) ([]crawl.Run, error) {
	return c.fleet().Runs(ctx, source, limit, withProfiles)
}

// Progress is nil for a run that is not in progress, or counts for nothing.
func (c *Checker) Progress(ctx context.Context, run *crawl.Run) (*Progress, error) {
	return c.fleet().Progress(ctx, run)
}

// Gate judges a source's latest run, for which one failure is enough. It sends and changes nothing.
// Unless within is 0, the run must have ended no longer ago than that.
func (c *Checker) Gate(ctx context.Context, name string, within time.Duration) (*GateResult, error) {
	return c.fleet().Gate(ctx, name, within)
}

// LastGoodBefore returns the last run before another that broke no rule, or nil.
func (c *Checker) LastGoodBefore(ctx context.Context, run *crawl.Run) (*crawl.Run, error) {
	_, good, err := c.fleet().Assess(ctx, run)
	return good, err
}

// Backtest replays the named source, or each in turn. It sends and changes nothing.
func (c *Checker) Backtest(ctx context.Context, only string, visit func(Replay) error) error {
	return c.fleet().Backtest(ctx, only, visit)
}

// Coverage is nil for a source that neither reports ranges nor has a window. A window of 0 means the source's own.
func (c *Checker) Coverage(ctx context.Context, report *SourceReport, window time.Duration) (*Coverage, error) {
	return c.fleet().Coverage(ctx, report, window)
}

// Stop asks each running wrapper of a source to stop its scraper.
func (c *Checker) Stop(ctx context.Context, name string) (string, error) {
	return c.fleet().Stop(ctx, name, "")
}

// Silence holds back the alerts of a source, or of those that a pattern matches.
func (c *Checker) Silence(ctx context.Context, pattern string, length time.Duration, reason string) (string, error) {
	return c.fleet().Silence(ctx, pattern, length, reason)
}

// RemoveSilences removes those with an id or a pattern. It says what still holds alerts back, even beside an error.
func (c *Checker) RemoveSilences(ctx context.Context, idOrPattern string) (string, error) {
	return c.fleet().RemoveSilences(ctx, idOrPattern)
}

// Parity counts the rows in each of a source's sinks and, with verify, compares every id and hash.
func (c *Checker) Parity(ctx context.Context, name string, verify bool) (*Parity, error) {
	return parity.Of(ctx, c.Setup, name, verify)
}

// Doctor examines the installation as this process's environment shows it. It sends nothing.
func (c *Checker) Doctor(ctx context.Context, scraperUser string) []Mistake {
	return doctor.Examine(ctx, c.fleet(), scraperUser, c.EnvironmentErr)
}
