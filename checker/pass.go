// Package checker makes passes: it loads what is new, has the rules judge it, and has the alerts sent.
package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"crawlwatch/alerts"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

const (
	// leadPatience is how long a checker waits for another's pass before it stands by.
	leadPatience = 30 * time.Second
	// passLimit ends a pass that hangs, before the next one is due.
	passLimit = 14 * time.Minute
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

	// failure is a pass of this process that failed, which the database may not have been able to record.
	failure *store.PassRecord
}

func (c *Checker) now() time.Time {
	if c.Clock != nil {
		return c.Clock()
	}
	return crawl.Now()
}

// PassOptions vary one pass.
type PassOptions struct {
	Now    time.Time // for drills; zero means the clock
	DryRun bool      // judge, but store and send nothing
	// AllFindings also loads the healthy findings of sources with no new run.
	AllFindings bool
	// Interval is the time to the next pass, if this process will make it.
	Interval time.Duration
}

// Pass checks every source, delivers what is due and, if all of that worked, pings the dead-man URL.
// If the database is not open, it opens it for the pass. A checker that stands by returns store.ErrStandby.
func (c *Checker) Pass(ctx context.Context, options PassOptions) (*Report, error) {
	ctx, cancel := context.WithTimeout(ctx, passLimit)
	defer cancel()
	if options.DryRun {
		return c.dryRun(ctx, options)
	}
	// A channel or dead-man URL that is misconfigured fails when its turn comes, and holds up nothing else.
	dispatcher, _ := alerts.NewDispatcher(c.Setup.Config, c.Out, c.Log)
	if c.Wait != nil {
		dispatcher.Wait = c.Wait
	}
	fail := func(err error) (*Report, error) {
		_, _ = dispatcher.Ping(context.WithoutCancel(ctx), false) // the cause says more than a failed fail URL would
		return nil, err
	}
	if err := cmp.Or(c.Setup.Err, dispatcher.Unusable()); err != nil {
		return fail(err)
	}
	c, closeDB, err := c.opened(ctx)
	if err != nil {
		return fail(err)
	}
	defer closeDB()
	lead, err := c.DB.TakeLead(ctx, leadPatience)
	if errors.Is(err, store.ErrStandby) {
		return nil, err
	} else if err != nil {
		return fail(err)
	}
	defer lead.Release()
	return c.act(ctx, lead, dispatcher, options)
}

func (c *Checker) opened(ctx context.Context) (_ *Checker, closeDB func(), err error) {
	if c.DB != nil {
		return c, func() {}, nil
	}
	own := *c
	own.DB, err = store.Open(ctx, c.Setup.Database)
	return &own, func() { _ = own.DB.Close() }, err // everything has been committed
}

func (c *Checker) dryRun(ctx context.Context, options PassOptions) (*Report, error) {
	if c.Setup.Err != nil {
		return nil, c.Setup.Err
	}
	c, closeDB, err := c.opened(ctx)
	if err != nil {
		return nil, err
	}
	defer closeDB()
	s := &survey{Checker: c, now: cmp.Or(options.Now, c.now()), probing: true, allFindings: true}
	report, err := s.run(ctx)
	if err == nil && len(report.Sources) == 0 {
		err = c.nothingToWatch()
	}
	return report, err
}

func (c *Checker) nothingToWatch() error {
	return fmt.Errorf("nothing to watch: no source is configured or recorded in %s; is that the database that crawl-ingest writes to?", c.DB.Name())
}

// act is the part of a pass that only the leading checker does.
func (c *Checker) act(ctx context.Context, lead *store.Lead, dispatcher *alerts.Dispatcher, options PassOptions) (*Report, error) {
	began := time.Now()
	textfile, _ := c.Setup.Config.Checker.Textfile.Path() // writeTextfile reports a bad value
	s := &survey{Checker: c, now: cmp.Or(options.Now, c.now()), probing: true, allFindings: options.AllFindings || textfile != "", lead: lead}
	report, err := s.judgeAndDeliver(ctx, dispatcher)

	// A pass that ran out of time must still say so.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	record := store.PassRecord{At: c.now(), CompleteAt: s.previous.CompleteAt, Interval: options.Interval}
	if err == nil {
		record.CompleteAt = record.At
	}
	var pingErr error
	record.Ping, pingErr = dispatcher.Ping(ctx, err == nil)
	if err = errors.Join(err, pingErr); err != nil {
		record.Error = describeFailure(err)
	}
	if report == nil || len(report.Sources) == 0 {
		if !s.previous.At.IsZero() { // a record would make the first pass that judges anything look like a later one
			_ = c.DB.SetLastPass(ctx, record) // the database may be what failed
		}
		return nil, err
	}
	record.Took, report.Pass = time.Since(began), &record
	err = errors.Join(err, c.DB.SetLastPass(ctx, record), c.writeTextfile(ctx, report))
	if pruneErr := c.pruneIfDue(ctx); pruneErr != nil {
		c.Log.Warn("old runs were not pruned", "error", pruneErr)
	}
	c.Log.Info("pass finished", "sources", len(report.Sources), "firing", report.Firing(), "ping", record.Ping, "duration", record.Took.Round(time.Millisecond))
	return report, err
}

func describeFailure(err error) string { return text.Clip(secret.Scrub(err.Error()), 500) }

func (s *survey) judgeAndDeliver(ctx context.Context, dispatcher *alerts.Dispatcher) (report *Report, err error) {
	if err := s.DB.EnsureWatched(ctx); err != nil {
		return nil, err
	}
	flushed := spool.FlushInto(ctx, s.Setup, s.DB)
	if flushed.Err() != nil {
		s.Log.Warn("the spool was not emptied", "waiting", flushed.Left, "error", flushed.Err())
	}
	if s.desk, err = dispatcher.NewDesk(ctx, s.DB, s.now); err != nil {
		return nil, err
	}
	if report, err = s.run(ctx); err != nil {
		return nil, errors.Join(err, s.desk.Deliver(ctx)) // what has been committed is still worth sending
	}
	if len(report.Sources) == 0 {
		return nil, errors.Join(s.nothingToWatch(), s.desk.Deliver(ctx))
	}
	if err := s.desk.Deliver(ctx); err != nil {
		return report, err
	}

	// Only now is it known which channels are failing, for the others to be told.
	if report.Faults, err = s.ownFaults(ctx, true); err != nil {
		return report, err
	}
	var failing []string
	for _, fault := range report.Faults {
		if fault.Rule == alerts.RuleChannel {
			failing = append(failing, fault.Field)
		}
	}
	if err := s.desk.Plan(ctx, &s.batch, "", &rules.Result{Findings: report.Faults}); err != nil {
		return report, err
	}
	news := len(s.batch.Deliveries) > 0
	if err = s.lead.Commit(ctx, &s.batch); err == nil && news {
		err = s.desk.Deliver(ctx, failing...)
	}
	return report, errors.Join(err, s.desk.Unheard(ctx), flushed.Waiting[spool.DestinationOf(s.Setup)])
}
