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
)

// History is a stretch of a source's runs, with what today's rules make of each.
type History struct {
	Replay
	Assessments map[string]rules.Assessment // by run id
	// goodAtStart is the last good run before the stretch.
	goodAtStart rules.RunBrief
}

// Latest is the history of at most this many of a source's latest stored crawls, with the measures of a field, if any.
func (f *Fleet) Latest(ctx context.Context, source *SourceReport, runs int, field string) (*History, error) {
	r, err := f.replayOf(ctx, source.Name, time.Time{}, field)
	if err != nil {
		return nil, err
	}
	h, err := r.back(ctx, source.State.Last.At, func(s *rules.Summary) bool { return source.State.Runs-s.Runs >= runs })
	if err != nil {
		return nil, err
	}
	h.Runs = slices.DeleteFunc(h.Runs[max(0, len(h.Runs)-runs):], func(run crawl.Run) bool { return run.Pruned })
	h.Episodes = slices.DeleteFunc(h.Episodes, func(e rules.Episode) bool { return e.Rule == "stale" }) // no outline has those
	return h, nil
}

// Between is a history that takes in a source's runs from one time to another, and may begin earlier.
func (f *Fleet) Between(ctx context.Context, name string, from, until time.Time, field string) (*History, error) {
	r, err := f.replayOf(ctx, name, until, field)
	if err != nil {
		return nil, err
	}
	return r.back(ctx, until, func(s *rules.Summary) bool { return s.Through.Before(from) })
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
	queue, err := f.DB.Queue(ctx, run.Source, f.Clock())
	if err != nil {
		return nil, err
	}
	checkpoint, err := f.checkpoint(ctx, run.Source, queue, run.At())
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
