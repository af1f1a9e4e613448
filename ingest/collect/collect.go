// Package collect makes runs of what jobs have left on disk: old files, a file's git history, or Scrapyd's folders.
package collect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"crawlwatch/ingest/measure"
	"crawlwatch/ingest/reporter"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// Options say what to collect: Feed and LogFile, which are globs, or else Git or Scrapyd.
type Options struct {
	Source        string
	Feed, LogFile string
	Git, Scrapyd  string
	// FeedKey outranks the config's.
	FeedKey string
	// Progress, if it is set, is told how many files or commits have been dealt with.
	Progress func(done, total int)
}

// Result counts what became of the runs that were found.
type Result struct {
	Collected, AlreadyThere, StillRunning int
	// From and To span the runs that were collected.
	From, To time.Time
	Warnings []string
	Advice   string
}

// job is a file, a pair of files or a commit. Nearly always it is one run.
type job struct {
	source string
	// id is empty if it is not known until the job has been read.
	id string
	// changed, if it is set, shows whether another run has used that id since.
	changed time.Time
	read    func(context.Context) ([]found, error)
}

// found is a run, followed by those of its sites or spiders.
type found struct {
	runs []crawl.Run
	// running says that the job may not have ended.
	running bool
	// byStamp says that nothing but a modification time tells when it ran.
	byStamp bool
}

// collector is the state of one call.
type collector struct {
	*reporter.Reporter
	options Options
	now     time.Time
	writers openFiles
	stored  map[string]*stored  // by source
	folders map[string][]string // that have a file of some name and time

	waiting     []reporter.Kept
	waitingRuns int
	unreadable  []found
	byStamp     int
	result      Result
}

// Collect stores the runs that are not stored yet. What it has stored before an error stays.
func Collect(ctx context.Context, r *reporter.Reporter, options Options, now time.Time) (Result, error) {
	c := &collector{Reporter: r, options: options, now: now, stored: map[string]*stored{}, folders: map[string][]string{}}
	var jobs []job
	var err error
	switch {
	case options.Git != "":
		jobs, err = c.commits(ctx)
	case options.Scrapyd != "":
		jobs, err = c.scrapydJobs(ctx)
	default:
		jobs, err = c.files()
	}
	if err == nil {
		err = c.collectAll(ctx, jobs)
	}
	return c.result, err
}

func (c *collector) source(ctx context.Context, name string) *config.Source {
	source := c.Measuring(ctx, name)
	if c.options.FeedKey != "" {
		source.FeedKey = c.options.FeedKey
	}
	return source
}

// collectAll takes the jobs from the newest back, so that a pass in the meantime does not take an old run for the latest.
func (c *collector) collectAll(ctx context.Context, jobs []job) error {
	for i, j := range slices.Backward(jobs) {
		err := c.collect(ctx, j)
		if err != nil {
			return err
		}
		if c.options.Progress != nil {
			c.options.Progress(len(jobs)-i, len(jobs))
		}
	}
	err := c.settleUnreadable(ctx)
	if c.byStamp > 0 {
		c.warn("%s timed by a modification time, which copying or cloning resets; a date in the name would be surer",
			text.Plural(c.byStamp, "run"))
	}
	return err
}

func (c *collector) collect(ctx context.Context, j job) error {
	before, err := c.storedRuns(ctx, j.source)
	if err != nil {
		return err
	}
	if before.covers(j) {
		c.result.AlreadyThere++
		return nil
	}
	all, err := j.read(ctx)
	err = cmp.Or(ctx.Err(), err) // a feed that was not read to its end is not unreadable
	for _, f := range slices.Backward(all) {
		switch run := &f.runs[0]; {
		case err != nil:
		case before.holds(run):
			c.result.AlreadyThere++
		case f.running:
			c.result.StillRunning++
		case len(run.Blind) > 0 && run.Items == nil:
			c.unreadable = append(c.unreadable, f)
		default:
			err = c.keep(ctx, f)
		}
	}
	return err
}

// settleUnreadable stores the runs that could not be read, for the rule blind, unless most could not.
// Then a setting is wrong, and the runs should still be there to collect once it is mended.
func (c *collector) settleUnreadable(ctx context.Context) error {
	err := c.flush(ctx)
	if err != nil || len(c.unreadable) == 0 {
		return err
	}
	blind := c.unreadable[0].runs[0].Blind
	count, cause := text.Plural(len(c.unreadable), "run"), cmp.Or(blind[crawl.PlaceFeed], blind[crawl.PlaceLog])
	if len(c.unreadable) > c.result.Collected+c.result.AlreadyThere {
		return fmt.Errorf("left out %s that could not be read; the latest: %s", count, cause)
	}
	c.warn("stored %s that could not be read, with no count; the latest: %s", count, cause)
	for _, f := range c.unreadable {
		err = c.keep(ctx, f)
		if err != nil {
			return err
		}
	}
	return c.flush(ctx)
}

func (c *collector) warn(format string, args ...any) {
	c.result.Warnings = append(c.result.Warnings, fmt.Sprintf(format, args...))
}

func (c *collector) keep(ctx context.Context, f found) error {
	// A batch is a short transaction, and fits a server's limit on a request.
	const batchRuns = 100
	at := f.runs[0].At()
	c.result.From = crawl.Earliest(c.result.From, at)
	c.result.To = crawl.Latest(c.result.To, at)
	c.result.Collected++
	// The same run may be there in another format.
	c.stored[f.runs[0].Source].runs[withoutSource(f.runs[0].ID)] = storedRun{id: f.runs[0].ID, span: measure.Span{From: f.runs[0].StartedAt, To: at}}
	if f.byStamp {
		c.byStamp++
	}
	c.waiting = append(c.waiting, c.Keep(f.runs...))
	c.waitingRuns += len(f.runs)
	if c.waitingRuns < batchRuns {
		return nil
	}
	return c.flush(ctx)
}

func (c *collector) flush(ctx context.Context) error {
	if len(c.waiting) == 0 {
		return nil
	}
	jobs := c.waiting
	c.waiting, c.waitingRuns = nil, 0
	return c.Save(ctx, jobs...)
}
