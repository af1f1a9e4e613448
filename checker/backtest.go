package checker

import (
	"context"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
)

// Replay is what the rules would have said about one source's stored runs.
type Replay struct {
	Source   string
	Runs     []crawl.Run // those that count, oldest first
	Episodes []rules.Episode
}

// Backtest replays the named source, or each in turn. It sends and changes nothing.
func (c *Checker) Backtest(ctx context.Context, only string, visit func(Replay) error) error {
	names, err := c.DB.Sources(ctx)
	if err != nil {
		return err
	}
	if only != "" {
		if !slices.Contains(names, only) {
			return c.noSuchSource(ctx, only)
		}
		names = []string{only}
	}
	for _, name := range names {
		runs, err := c.DB.Runs(ctx, name, 0)
		if err != nil {
			return err
		}
		replay := Replay{Source: name, Runs: slices.DeleteFunc(runs, func(run crawl.Run) bool { return !run.Counts() })}
		if len(replay.Runs) == 0 {
			continue
		}
		slices.Reverse(replay.Runs)
		replay.Episodes, _ = rules.Backtest(&c.Setup.Config.Source(name).Rules, replay.Runs, c.now())
		if err := visit(replay); err != nil {
			return err
		}
	}
	return nil
}

// During reports whether a run fell inside an episode of one of these rules, or of any if none is named.
func (r *Replay) During(run *crawl.Run, ruleNames ...string) bool {
	return slices.ContainsFunc(r.Episodes, func(e rules.Episode) bool {
		return (len(ruleNames) == 0 || slices.Contains(ruleNames, e.Rule)) && !run.At().Before(e.FiredAt) && (e.ClosedAt == nil || run.At().Before(*e.ClosedAt))
	})
}
