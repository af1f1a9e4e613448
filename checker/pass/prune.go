package pass

import (
	"context"
	"errors"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/checker/survey"
	"crawlwatch/internal/crawl"
)

// tidyLimit is how long a pass spends on tidying. What it has no time for is left for the next.
const tidyLimit = 30 * time.Second

// Pruned is what a pruning removed.
type Pruned struct {
	Runs, Alerts int
	// KeptAdopted says that crawl_runs was left alone because another program made it.
	KeptAdopted bool
}

// Prune deletes what is older than the retention, apart from the runs that a baseline, an open alert
// or the last good run rests on. An adopted crawl_runs is pruned only if that is asked for, here or in the config.
func Prune(ctx context.Context, f *report.Fleet, adoptedToo bool) (Pruned, error) {
	release, err := f.DB.ExcludeEdits(ctx)
	if err != nil {
		return Pruned{}, err
	}
	defer release()
	return prune(ctx, f, adoptedToo)
}

// prune must not overlap a rename, or it would file figures under a name that is gone. A pass's lead sees to that.
func prune(ctx context.Context, f *report.Fleet, adoptedToo bool) (pruned Pruned, err error) {
	cfg := f.Setup.Config
	if cfg.Retention == 0 {
		return pruned, nil
	}
	cutoff := f.Clock().Add(-cfg.Retention)
	adopted, err := f.DB.Adopted(ctx)
	if err != nil {
		return pruned, err
	}
	pruned.KeptAdopted = adopted && !adoptedToo && !cfg.PruneAdopted
	loaded, err := survey.Load(ctx, f.DB, cfg, survey.Options{})
	if err != nil {
		return pruned, err
	}
	for _, source := range loaded.Sources {
		state, before := &source.State, cutoff
		if state.Fingerprint == "" {
			continue // a damaged state does not say what it needs
		}
		if state.Last.ID != "" && state.KeepFrom.Before(before) {
			before = state.KeepFrom
		}
		count := 0
		if pruned.KeptAdopted {
			err = f.DB.PruneOutput(ctx, source.Name, before)
		} else {
			count, err = f.DB.PruneRuns(ctx, source.Name, before)
		}
		pruned.Runs += count
		if err != nil {
			return pruned, err
		}
	}
	pruned.Alerts, err = f.DB.PruneAlerts(ctx, cutoff)
	return pruned, errors.Join(err, f.DB.PruneCheckpoints(ctx, cutoff))
}

// tidy does the chores that no verdict depends on, so their failure is only a warning.
func (p *pass) tidy(ctx context.Context, complete bool) {
	ctx, cancel := context.WithTimeout(ctx, tidyLimit)
	defer cancel()
	if err := p.DB.DeleteSentFarewells(ctx); err != nil && ctx.Err() == nil {
		p.log.Warn("the last messages about a forgotten source were not deleted", "error", err)
	}
	err := p.DB.UndoAbandonedImport(ctx)
	if err == nil && complete {
		err = p.pruneIfDue(ctx)
	}
	if err != nil && ctx.Err() == nil {
		p.log.Warn("old runs were not pruned", "error", err)
	}
}

// pruneIfDue prunes once a day, beginning a day after the first pass.
func (p *pass) pruneIfDue(ctx context.Context) error {
	last, err := p.DB.PrunedAt(ctx)
	if err != nil || p.Clock().Sub(last).Abs() < crawl.Day {
		return err
	}
	if !last.IsZero() {
		if _, err := prune(ctx, p.Fleet, false); err != nil {
			return err
		}
	}
	return p.DB.SetPrunedAt(ctx, p.Clock())
}
