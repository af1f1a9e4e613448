package report

import (
	"context"
	"errors"
	"slices"
	"time"

	"crawlwatch/checker/survey"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
	"crawlwatch/rules/batch"
)

// History is a stretch of a source's runs, with what today's rules make of each.
type History struct {
	Replay
	Assessments map[string]rules.Assessment // by run id
	// goodAtStart is the last good run before the stretch.
	goodAtStart rules.RunBrief
}

// stretch says which runs to replay.
type stretch struct {
	source string
	from   *rules.Memory // nil for the beginning
	until  time.Time     // included; zero for the latest
	field  string        // whose measures to take, if any
}

func (f *Fleet) replay(ctx context.Context, queue *store.Queue, s stretch) (*History, error) {
	h := &History{Replay: Replay{Source: s.source}}
	if s.from != nil {
		h.goodAtStart = s.from.Summary.Good()
	}
	privacy := f.Setup.Config.Privacy(s.source)
	var later int // a few of those may be parts of a batch that is wanted
	for runs, err := range f.DB.History(ctx, queue, survey.After(s.from)) {
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(runs) && later < batch.ReachRuns; i++ {
			if !runs[i].IsHistory() {
				continue
			}
			h.Runs = append(h.Runs, privacy.Withhold(runs[i]))
			if !s.until.IsZero() && runs[i].At().After(s.until) {
				later++
			}
		}
		if later == batch.ReachRuns {
			break
		}
	}
	scope := rules.Scope{Moment: batch.Moment{Now: f.Clock()}, Until: s.until, Field: s.field}
	for i := range queue.Unfinished {
		scope.Live = append(scope.Live, &queue.Unfinished[i].Run)
	}
	h.Episodes, h.Assessments = rules.BacktestFrom(&f.Setup.Config.Source(s.source).Rules, s.from, h.Runs, scope)
	h.Runs = h.Runs[:len(h.Runs)-later]
	h.joinParts()
	return h, nil
}

// Latest is the history of at most this many of a source's latest stored crawls, with the measures of a field, if any.
func (f *Fleet) Latest(ctx context.Context, source *SourceReport, runs int, field string) (*History, error) {
	queue, err := f.DB.Queue(ctx, source.Name, time.Time{})
	if err != nil {
		return nil, err
	}
	checkpoint, err := f.checkpoint(ctx, source.Name, queue, source.State.Last.At)
	for checkpoint != nil && source.State.Runs-checkpoint.Summary.Runs < runs {
		checkpoint, err = f.checkpoint(ctx, source.Name, queue, survey.After(checkpoint))
	}
	if err != nil {
		return nil, err
	}
	h, err := f.replay(ctx, queue, stretch{source: source.Name, from: checkpoint, field: field})
	if err != nil {
		return nil, err
	}
	h.Runs = slices.DeleteFunc(h.Runs[max(0, len(h.Runs)-runs):], func(run crawl.Run) bool { return run.Pruned })
	return h, nil
}

// Between is a history that takes in a source's runs from one time to another, and may begin earlier.
func (f *Fleet) Between(ctx context.Context, name string, from, until time.Time, field string) (*History, error) {
	queue, checkpoint, err := f.replayStart(ctx, name, from, time.Time{})
	if err != nil {
		return nil, err
	}
	return f.replay(ctx, queue, stretch{source: name, from: checkpoint, until: until, field: field})
}

// replayStart reads a source's queue, with the horizon of Store.Queue, and its last checkpoint before a time.
func (f *Fleet) replayStart(
	ctx context.Context, name string, before, horizon time.Time,
) (*store.Queue, *rules.Memory, error) {
	queue, err := f.DB.Queue(ctx, name, horizon)
	if err != nil {
		return nil, nil, err
	}
	checkpoint, err := f.checkpoint(ctx, name, queue, before)
	return queue, checkpoint, err
}

func (f *Fleet) checkpoint(ctx context.Context, name string, queue *store.Queue, before time.Time) (*rules.Memory, error) {
	return survey.Checkpoint(ctx, f.DB, &f.Setup.Config.Source(name).Rules, name, queue, before)
}

// Assess returns what the rules make of a run's crawl, and the last one before it that broke no rule, or nil if none is stored.
func (f *Fleet) Assess(ctx context.Context, run *crawl.Run) (assessment rules.Assessment, good *Crawl, err error) {
	h, err := f.Between(ctx, run.Source, run.At(), run.At(), rules.Overview)
	if err != nil {
		return assessment, nil, err
	}
	lastGood, from := h.goodAtStart, run.At()
	if parts := h.Assessments[run.ID].Crawl; parts != nil {
		from = parts.From()
	}
	for i := 0; i < len(h.Runs) && h.Runs[i].At().Before(from); i++ {
		if id := h.Assessments[h.Runs[i].ID].LastGood; id != lastGood.ID {
			lastGood = rules.RunBrief{ID: id}
		}
	}
	good, err = f.StoredCrawl(ctx, h, lastGood)
	return h.Assessments[run.ID], good, err
}

// Review replays a source as far as a run, from the last checkpoint before it. It is nil for a run that is not judged yet.
func (f *Fleet) Review(ctx context.Context, run *crawl.Run) (*rules.Review, error) {
	queue, checkpoint, err := f.replayStart(ctx, run.Source, run.At(), f.Clock())
	if err != nil {
		return nil, err
	}
	history := survey.UntilError(f.DB.History(ctx, queue, survey.After(checkpoint)), &err)
	review := rules.ReviewOf(&f.Setup.Config.Source(run.Source).Rules, checkpoint, history, run.ID)
	return review, err
}

// StoredRun is like Run, but gives nil for an empty id, and for a run that has been pruned.
func (f *Fleet) StoredRun(ctx context.Context, id string) (*crawl.Run, error) {
	if id == "" {
		return nil, nil
	}
	run, err := f.Run(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return &run, err
}
