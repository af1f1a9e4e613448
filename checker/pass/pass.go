// Package pass makes passes: gather, load, judge, plan, commit, deliver, ping.
package pass

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/deadman"
	"crawlwatch/alerts/outbox"
	"crawlwatch/checker/metrics"
	"crawlwatch/checker/report"
	"crawlwatch/checker/survey"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const (
	// leadPatience is how long a checker waits for another's pass before it stands by.
	leadPatience = 30 * time.Second
	// Limit ends a pass that hangs, before the next one is due.
	Limit = 14 * time.Minute
	// wrapUpLimit is for the ping and what follows it, which a pass that ran out of time still needs.
	wrapUpLimit = time.Minute
	// firstSourcePoll is how often a checker with nothing to watch looks whether that has changed.
	firstSourcePoll = 2 * time.Second
)

// Runner makes an installation's passes.
type Runner struct {
	*report.Fleet
	Log *slog.Logger
	// Out takes the alerts that go to standard output.
	Out io.Writer
	// Wait, if it is set, stands in for the pauses between tries.
	Wait func(context.Context, time.Duration) bool
}

// Options vary one pass.
type Options struct {
	Now    time.Time // for drills; zero means the clock
	DryRun bool      // judge, but store and send nothing
	// AllFindings also loads the healthy findings of sources with no new run.
	AllFindings bool
	// Interval is the time to the next pass, if this process will make it.
	Interval time.Duration
}

// Repeat makes a pass at once and then every interval, each with the config as it then is, until the context ends.
func (r Runner) Repeat(ctx context.Context, options Options, after func(*report.Fleet, *report.Report, error)) {
	first := r.Setup
	ticks := time.Tick(options.Interval)
	for ctx.Err() == nil {
		r.Fleet = &report.Fleet{Setup: first.Reload(), DB: r.DB, Clock: r.Clock}
		status, err := r.Run(ctx, options)
		after(r.Fleet, status, err)
		r.awaitTurn(ctx, ticks, errors.Is(err, report.ErrNothingToWatch))
	}
}

// awaitTurn waits for the next tick. A new installation's first source does not wait for that.
func (r Runner) awaitTurn(ctx context.Context, ticks <-chan time.Time, empty bool) {
	var looks <-chan time.Time
	if empty {
		looks = time.Tick(firstSourcePoll)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			return
		case <-looks:
			if r.hasSource(ctx) {
				return
			}
		}
	}
}

// hasSource leaves any error to the next pass.
func (r Runner) hasSource(ctx context.Context) bool {
	f, closeDB, err := r.Open(ctx)
	if err != nil {
		return false
	}
	defer closeDB()
	status, err := f.Look(ctx, false)
	return err == nil && len(status.Sources) > 0
}

// Run checks every source, delivers what is due and, if all of that worked, pings the dead-man URL.
// If the database is not open, it opens it for the pass. A checker that stands by returns store.ErrStandby.
func (r Runner) Run(ctx context.Context, options Options) (*report.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, Limit)
	defer cancel()
	if options.DryRun {
		return r.dryRun(ctx, options)
	}
	// A channel or dead-man URL that is misconfigured fails when its turn comes, and holds up nothing else.
	channels, _ := channel.OpenAll(r.Setup.Config, r.Out)
	deadMan, _ := deadman.Open(&r.Setup.Config.Checker)
	fail := func(err error) (*report.Report, error) {
		_, _ = deadMan.Ping(context.WithoutCancel(ctx), false) // the cause says more than a failed fail URL would
		return nil, err
	}
	if err := cmp.Or(r.Setup.Err, channels.Unusable()); err != nil {
		return fail(err)
	}
	opened, closeDB, err := r.Open(ctx)
	if err != nil {
		return fail(err)
	}
	defer closeDB()
	lead, err := opened.DB.TakeLead(ctx, leadPatience)
	if errors.Is(err, store.ErrStandby) {
		return nil, err
	}
	if err != nil {
		return fail(err)
	}
	defer lead.Release()

	p := &pass{Fleet: opened, Options: options, log: r.Log, channels: channels, deadMan: deadMan, lead: lead, began: r.Clock()}
	p.pacing = r.pacing()
	p.Now = cmp.Or(options.Now, p.began)
	began := time.Now()
	status, err := p.check(ctx)
	if status != nil { // or else some alerts may not be stored yet
		err = errors.Join(err, p.sendReports(ctx))
	}
	status, err = p.wrapUp(ctx, began, status, err)
	p.tidy(ctx, status != nil)
	return status, err
}

func (r Runner) pacing() outbox.Pacing {
	if r.Wait == nil {
		return outbox.Pacing{Log: r.Log, Wait: bounded.Wait}
	}
	return outbox.Pacing{Log: r.Log, Wait: r.Wait}
}

func (r Runner) dryRun(ctx context.Context, options Options) (*report.Report, error) {
	if r.Setup.Err != nil {
		return nil, r.Setup.Err
	}
	f, closeDB, err := r.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer closeDB()
	now := cmp.Or(options.Now, f.Clock())
	probed, err := probeAll(ctx, f, now, false)
	if err != nil {
		return nil, err
	}
	status, err := f.Survey(ctx, survey.Options{Now: now, Clock: f.Clock(), AllFindings: true, Probed: probed})
	if err == nil && len(status.Sources) == 0 {
		err = f.NothingToWatch()
	}
	return status, err
}

// wrapUp pings, and records how the pass went.
func (p *pass) wrapUp(ctx context.Context, began time.Time, status *report.Report, checkErr error) (*report.Report, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wrapUpLimit)
	defer cancel()
	record := store.PassRecord{At: p.Clock(), Number: p.previous.Number + 1, CompleteAt: p.previous.CompleteAt, Interval: p.Interval}
	if checkErr == nil {
		record.CompleteAt = record.At
	}
	ping, err := p.deadMan.Ping(ctx, checkErr == nil)
	err = errors.Join(checkErr, err)
	record.Ping, record.Error = ping, Describe(err)

	if status == nil {
		// A record would make the next pass look like a later one, and the history that is left like news.
		if !p.previous.At.IsZero() {
			_ = p.DB.SetLastPass(ctx, record) // the database may be what failed
		}
		return nil, err
	}
	record.Took, status.Pass = time.Since(began), &record
	err = errors.Join(err, p.DB.SetLastPass(ctx, record), metrics.WriteTextfile(ctx, p.Fleet, status))
	p.log.Info("pass finished", "sources", len(status.Sources), "firing", status.Firing(),
		"ping", record.Ping, "duration", record.Took.Round(time.Millisecond))
	return status, err
}

// Describe words a pass's failure for its record. It is empty for none.
func Describe(err error) string {
	const causeBytes = 500
	if err == nil {
		return ""
	}
	return text.Clip(secret.Scrub(err.Error()), causeBytes)
}
