// Package report is what status, gate, the API and the pages read. It changes nothing.
package report

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/plan"
	"crawlwatch/checker/survey"
	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// Fleet is one installation's sources.
type Fleet struct {
	Setup *config.Setup
	DB    *store.Store
	Clock func() time.Time
	// Failure is a pass of this process that failed, which the database may not have been able to record.
	Failure *store.PassRecord
}

// Open returns the fleet with its database open, and the way to close what it had to open.
func (f *Fleet) Open(ctx context.Context) (opened *Fleet, closeDB func(), err error) {
	if f.DB != nil {
		return f, func() {}, nil
	}
	own := *f
	own.DB, err = store.Open(ctx, f.Setup.Database)
	return &own, func() { _ = own.DB.Close() }, err // everything has been committed
}

// Look reports on the named sources, or on all, worst first. It takes in the runs that no pass
// has seen yet, but stores nothing, runs no probe and adds to no count of failures.
func (f *Fleet) Look(ctx context.Context, allFindings bool, names ...string) (*Report, error) {
	now := f.Clock()
	options := survey.Options{Now: now, Clock: now, Only: names, AllFindings: allFindings, BetweenPasses: true}
	report, err := f.Survey(ctx, options)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(report.Sources, func(source SourceReport) bool { return source.Name == name }) {
			return nil, f.NoSuchSource(ctx, name)
		}
	}
	if err := f.addAcks(ctx, report); err != nil {
		return nil, err
	}
	silences, err := f.DB.Silences(ctx, now)
	holds := HoldsAt(f.Setup.Config, silences, now)
	for i := range report.Sources {
		source := &report.Sources[i]
		source.Silenced = plan.Silenced(f.Setup.Config, silences, source.Name, now)
		source.Holds = DescribeHolds(holds.On(source.Name))
		source.NextExpected = rules.NextExpected(&f.Setup.Config.Source(source.Name).Rules, &source.State)
	}
	slices.SortStableFunc(report.Sources, func(a, b SourceReport) int {
		return b.Condition().Weight() - a.Condition().Weight()
	})
	return report, err
}

// Survey judges the sources as a pass would, and stores nothing.
func (f *Fleet) Survey(ctx context.Context, options survey.Options) (*Report, error) {
	s, err := survey.Load(ctx, f.DB, f.Setup.Config, options)
	if err != nil {
		return nil, err
	}
	report, err := f.LookAtSelf(ctx, options.Now)
	if err != nil {
		return nil, err
	}
	report.Sources = slices.Grow(report.Sources, len(s.Sources))
	for judged, err := range s.Judge(ctx, s.Sources) {
		if err != nil {
			return nil, err
		}
		Add(report, judged, options.AllFindings)
	}
	return report, nil
}

// JudgeOne is Look for one source, without the look at the checker itself, whose cost grows with the fleet.
func (f *Fleet) JudgeOne(ctx context.Context, name string, now time.Time) (*survey.Judgement, error) {
	options := survey.Options{Now: now, Clock: now, Only: []string{name}, AllFindings: true, BetweenPasses: true}
	s, err := survey.Load(ctx, f.DB, f.Setup.Config, options)
	if err != nil {
		return nil, err
	}
	for judged, err := range s.Judge(ctx, s.Sources) {
		return judged, err
	}
	return nil, errors.Join(ctx.Err(), fmt.Errorf("source %q: %w", name, store.ErrNotFound))
}

// Add puts a source that is watched into a report.
func Add(report *Report, j *survey.Judgement, allFindings bool) {
	if !j.Watched {
		return
	}
	source := SourceReport{
		Name: j.Source.Name, State: j.State, Findings: j.Findings, Changes: j.Changes, Live: j.Live,
		Unchecked: j.State.Unchecked(&j.Source.Config.Rules), AllProgress: allProgress(j),
	}
	if !allFindings { // or thousands of new runs would take hundreds of megabytes
		source.Findings = rules.WithoutSoundFields(j.Findings)
	}
	if len(source.AllProgress) > 0 {
		source.Progress = source.AllProgress[len(source.AllProgress)-1]
	}
	report.Sources = append(report.Sources, source)
}

// LookAtSelf reports on no source, only on the checker.
func (f *Fleet) LookAtSelf(ctx context.Context, now time.Time) (*Report, error) {
	unopened, err := f.unopenedChannels(ctx)
	if err != nil {
		return nil, err
	}
	health, err := f.Health(ctx, now, unopened)
	if err != nil {
		return nil, err
	}
	report := &Report{Now: now, Sources: []SourceReport{}, Faults: health.Faults}
	last, err := f.DB.LastPass(ctx)
	if f.Failure != nil && f.Failure.At.After(last.At) {
		completeAt := last.CompleteAt
		last = *f.Failure
		last.CompleteAt = completeAt
	}
	if !last.At.IsZero() {
		report.Pass = &last
	}
	return report, err
}

// SourceNames lists the sources that are configured or recorded.
func (f *Fleet) SourceNames(ctx context.Context) ([]string, error) {
	names, err := f.DB.Sources(ctx)
	names = append(names, f.Setup.Config.SourceNames()...)
	slices.Sort(names)
	return slices.Compact(names), err
}

// Channels lists where alerts go: the config's channels, else ALERT_WEBHOOK_URL, else standard output.
// A channel with several recipients is listed once for each.
func (f *Fleet) Channels() (channels []*config.Channel) {
	set, _ := channel.OpenAll(f.Setup.Config, io.Discard) // one that cannot be opened is listed too
	for _, outlet := range set.Routed {
		channels = append(channels, outlet.Channel)
	}
	return channels
}

// ErrNothingToWatch says that a fleet has no source.
var ErrNothingToWatch = errors.New("nothing to watch")

// NothingToWatch is ErrNothingToWatch with advice.
func (f *Fleet) NothingToWatch() error {
	return fmt.Errorf("%w: no source is configured or recorded in %s; is that the database that crawl-ingest writes to?",
		ErrNothingToWatch, f.DB.Name())
}

// NoSuchSource is store.ErrNotFound with the name that may have been meant.
func (f *Fleet) NoSuchSource(ctx context.Context, name string) error {
	missing := fmt.Errorf("source %q: %w", name, store.ErrNotFound)
	names, err := f.SourceNames(ctx)
	if err != nil || len(names) == 0 {
		return errors.Join(missing, err)
	}
	nearest := config.Nearest(name, names)
	if nearest != name {
		return fmt.Errorf("%w; did you mean %q?", missing, nearest)
	}
	return fmt.Errorf("%w; it is retired, or has no runs", missing)
}
