package report

import (
	"context"
	"slices"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/rules"
)

// Replay is what the rules would have said about one source's runs.
type Replay struct {
	Source   string
	Runs     []crawl.Run // those that count, oldest first
	Episodes []rules.Episode
	// replayed has the skipped runs too.
	replayed []crawl.Run
}

func (r *Replay) setSkippedAside() {
	skipped := func(run crawl.Run) bool { return !run.Counts() }
	r.replayed = r.Runs
	if slices.ContainsFunc(r.Runs, skipped) {
		r.Runs = slices.DeleteFunc(slices.Clone(r.Runs), skipped)
	}
}

// During reports whether a run fell inside an episode of one of these rules, or of any if none is named.
func (r *Replay) During(run *crawl.Run, ruleNames ...string) bool {
	return slices.ContainsFunc(r.Episodes, func(e rules.Episode) bool {
		named := len(ruleNames) == 0 || slices.Contains(ruleNames, e.Rule)
		over := e.ClosedAt != nil && !run.At().Before(*e.ClosedAt)
		return named && !run.At().Before(e.FiredAt) && !over
	})
}

// Backtest replays the named source, or each in turn. It sends and changes nothing.
func (f *Fleet) Backtest(ctx context.Context, only string, visit func(Replay) error) error {
	names, err := f.DB.Sources(ctx)
	if err != nil {
		return err
	}
	if only != "" {
		if !slices.Contains(names, only) {
			return f.NoSuchSource(ctx, only)
		}
		names = []string{only}
	}
	for _, name := range names {
		queue, err := f.DB.Queue(ctx, name, time.Time{})
		if err != nil {
			return err
		}
		history, err := f.replay(ctx, queue, stretch{source: name})
		if err == nil && len(history.Runs) > 0 {
			err = visit(history.Replay)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
