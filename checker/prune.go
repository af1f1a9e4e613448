package checker

import (
	"context"
	"errors"
	"time"

	"crawlwatch/internal/crawl"
)

// Pruned is what a pruning removed.
type Pruned struct {
	Runs, Alerts int
	// KeptAdopted says that crawl_runs was left alone because another program made it.
	KeptAdopted bool
}

// Prune deletes what is older than the retention, apart from the runs that a baseline, an open alert
// or the last good run needs. An adopted crawl_runs is pruned only if that is asked for, here or in the config.
func (c *Checker) Prune(ctx context.Context, adoptedToo bool) (pruned Pruned, err error) {
	retention := c.Setup.Config.Retention
	if retention == 0 {
		return pruned, nil
	}
	cutoff := c.now().Add(-retention)
	adopted, err := c.DB.Adopted(ctx)
	if err != nil {
		return pruned, err
	}
	pruned.KeptAdopted = adopted && !adoptedToo && !c.Setup.Config.PruneAdopted
	states, err := c.DB.States(ctx)
	if err != nil {
		return pruned, err
	}
	for name, stored := range states {
		state, before := stored.State, cutoff
		if state.Fingerprint == "" {
			continue // a damaged state does not say what it needs
		}
		if state.Last.ID != "" && state.KeepFrom.Before(before) {
			before = state.KeepFrom
		}
		if window := c.Setup.Config.Source(name).Rules.CoverageWindow; window > retention && c.now().Add(-window).Before(before) {
			before = c.now().Add(-window)
		}
		count, err := c.DB.PruneRuns(ctx, name, before, pruned.KeptAdopted)
		if pruned.Runs += count; err != nil {
			return pruned, err
		}
	}
	pruned.Alerts, err = c.DB.PruneAlerts(ctx, cutoff)
	return pruned, err
}

// pruneIfDue prunes once a day, beginning a day after the first pass. What it has no time for is left for the next pass.
func (c *Checker) pruneIfDue(ctx context.Context) error {
	last, err := c.DB.PrunedAt(ctx)
	if err != nil || c.now().Sub(last).Abs() < crawl.Day {
		return err
	}
	if !last.IsZero() {
		limited, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		if _, err := c.Prune(limited, false); errors.Is(limited.Err(), context.DeadlineExceeded) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return c.DB.SetPrunedAt(ctx, c.now())
}
