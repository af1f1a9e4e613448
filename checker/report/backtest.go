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
	Source string
	// Runs are those that have been judged, oldest first, with each batch as one.
	Runs     []crawl.Run
	Episodes []rules.Episode
	// replayed has their parts instead, and the skipped runs too.
	replayed []crawl.Run
	hasParts bool
}

// Noun is what to call its Runs.
func (r *Replay) Noun() string {
	if r.hasParts {
		return "crawl"
	}
	return "run"
}

func isSkipped(run crawl.Run) bool { return !run.Counts() }

// During reports whether a run fell inside an episode.
func (r *Replay) During(run *crawl.Run) bool {
	return slices.ContainsFunc(r.Episodes, func(e rules.Episode) bool {
		over := e.ClosedAt != nil && !run.At().Before(*e.ClosedAt)
		return !run.At().Before(e.FiredAt) && !over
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
		r, err := f.replayOf(ctx, name, time.Time{}, "")
		if err != nil {
			return err
		}
		history, err := r.judge(ctx, r.stretch(ctx, nil, nil))
		if err == nil && len(history.Runs) > 0 {
			err = visit(history.Replay)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
