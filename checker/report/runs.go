package report

import (
	"context"

	"crawlwatch/internal/crawl"
)

// Run returns a run as it may be shown: one that was stored before private_fields was set is held to that too.
// One that is in progress has its totals so far.
func (f *Fleet) Run(ctx context.Context, id string) (crawl.Run, error) {
	run, err := f.DB.Run(ctx, id)
	if err != nil {
		return run, err
	}
	run = f.Setup.Config.Privacy(run.Source).Withhold(run)
	err = f.readTotals(ctx, &run)
	return run, err
}

// Runs is like Run for a source's latest runs, newest first. An empty source means all, and so does a limit of 0.
func (f *Fleet) Runs(ctx context.Context, source string, limit int, withProfiles bool) ([]crawl.Run, error) {
	runs, err := f.DB.Runs(ctx, source, limit)
	if err != nil {
		return nil, err
	}
	for i := range runs {
		runs[i] = f.Setup.Config.Privacy(runs[i].Source).Withhold(runs[i])
		if !withProfiles {
			runs[i].Profile = nil
		}
		if err := f.readTotals(ctx, &runs[i]); err != nil {
			return nil, err
		}
	}
	return runs, nil
}
