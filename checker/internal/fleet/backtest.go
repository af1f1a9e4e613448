package fleet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"crawlwatch/checker/internal/survey"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// Replay is what the rules would have said about one source's runs.
type Replay struct {
	Source   string
	Runs     []crawl.Run // those that count, oldest first
	Episodes []rules.Episode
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
			return f.noSuchSource(ctx, only)
		}
		names = []string{only}
	}
	for _, name := range names {
		queue, err := f.DB.Queue(ctx, name, time.Time{})
		if err != nil {
			return err
		}
		replay, _, err := f.replay(ctx, name, queue, nil)
		if err == nil && len(replay.Runs) > 0 {
			err = visit(replay)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Fleet) replay(ctx context.Context, name string, queue *store.Queue, checkpoint *rules.Memory) (r Replay, bands map[string]rules.Band, err error) {
	r.Source = name
	for runs, err := range f.DB.History(ctx, queue, survey.After(checkpoint)) {
		if err != nil {
			return r, nil, err
		}
		r.Runs = append(r.Runs, slices.DeleteFunc(runs, func(run crawl.Run) bool { return !run.Counts() })...)
	}
	r.Episodes, bands = rules.BacktestFrom(&f.Setup.Config.Source(name).Rules, checkpoint, r.Runs, f.Clock())
	return r, bands, nil
}

// Latest is the backtest of at most this many of a source's latest stored runs, with the volume band of each.
func (f *Fleet) Latest(ctx context.Context, source *SourceReport, runs int) (Replay, map[string]rules.Band, error) {
	queue, err := f.DB.Queue(ctx, source.Name, time.Time{})
	if err != nil {
		return Replay{}, nil, err
	}
	checkpoint, err := f.checkpoint(ctx, source.Name, queue, source.State.Last.At)
	for checkpoint != nil && source.State.Runs-checkpoint.Summary.Runs < runs {
		checkpoint, err = f.checkpoint(ctx, source.Name, queue, survey.After(checkpoint))
	}
	if err != nil {
		return Replay{}, nil, err
	}
	r, bands, err := f.replay(ctx, source.Name, queue, checkpoint)
	r.Runs = slices.DeleteFunc(r.Runs[max(0, len(r.Runs)-runs):], func(run crawl.Run) bool { return run.Pruned })
	return r, bands, err
}

// checkpoint returns the latest from before a time that no change in the queue has made untrue, or nil.
func (f *Fleet) checkpoint(ctx context.Context, name string, queue *store.Queue, before time.Time) (*rules.Memory, error) {
	before = slices.MinFunc([]time.Time{before, cmp.Or(queue.ChangedFrom, before)}, time.Time.Compare)
	encoded, err := f.DB.Checkpoint(ctx, name, before)
	return rules.DecodeMemory(&f.Setup.Config.Source(name).Rules, encoded), err
}

// LastGoodBefore returns the last run before this one that broke no rule, or nil if none is stored.
func (f *Fleet) LastGoodBefore(ctx context.Context, run *crawl.Run) (*crawl.Run, error) {
	queue, err := f.DB.Queue(ctx, run.Source, time.Time{})
	if err != nil {
		return nil, err
	}
	checkpoint, err := f.checkpoint(ctx, run.Source, queue, run.At())
	if err != nil {
		return nil, err
	}
	earlier := func(yield func([]crawl.Run) bool) {
		for runs := range survey.UntilError(f.DB.History(ctx, queue, survey.After(checkpoint)), &err) {
			end, _ := slices.BinarySearchFunc(runs, run.At(), func(other crawl.Run, at time.Time) int { return other.At().Compare(at) })
			if !yield(runs[:end]) || end < len(runs) {
				return
			}
		}
	}
	seen := &rules.Observation{Replay: true, Checkpoint: checkpoint, Pages: earlier}
	result := rules.Judge(&f.Setup.Config.Source(run.Source).Rules, rules.State{}, seen, run.At())
	id := result.State.Good().ID
	if err != nil || id == "" {
		return nil, err
	}
	good, err := f.Run(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return &good, err
}
