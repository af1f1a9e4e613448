package report

import (
	"context"
	"slices"

	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Waiting describes a run that was asked for and that no scheduler has taken up. It is empty if there is none.
func (f *Fleet) Waiting(ctx context.Context, name string) (string, error) {
	const waiting = "A run was asked for, and is waiting for a scheduler."
	asked, err := f.DB.Triggered(ctx)
	if err != nil || !slices.Contains(asked, name) {
		return "", err
	}
	schedulers, err := f.DB.Schedulers(ctx)
	schedulers = slices.DeleteFunc(schedulers, func(s store.Scheduler) bool { return !slices.Contains(s.Sources, name) })
	if len(schedulers) == 0 {
		return waiting + " None is running; start crawl-ingest schedule.", err
	}
	latest := slices.MaxFunc(schedulers, func(a, b store.Scheduler) int { return a.BeatAt.Compare(b.BeatAt) })
	if latest.Silence > 2*store.SchedulerBeatInterval {
		return waiting + " Its last sign of life was " + text.Span(latest.Silence) + " ago, so it may be down.", err
	}
	return waiting, err
}
