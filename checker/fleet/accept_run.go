package fleet

import (
	"cmp"
	"context"
	"errors"

	"crawlwatch/checker/survey"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// This file finds the run that an accept or an undo is about, and what the rules say of it.

func (f *Fleet) lookAtSource(ctx context.Context, name string) (*SourceReport, error) {
	report, err := f.Look(ctx, false, name)
	if err != nil {
		return nil, err
	}
	return &report.Sources[0], nil
}

func (f *Fleet) runOfSource(ctx context.Context, source, id string) (crawl.Run, error) {
	run, err := f.DB.Run(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return run, refuse("there is no run %q, or it has been pruned; crawl-checker runs lists the stored ones", id)
	case err != nil:
		return run, err
	case run.Source != source:
		return run, refuse("run %s belongs to %s, not to %s; name that source, or another run", id, run.Source, source)
	}
	return run, nil
}

func (f *Fleet) runToAccept(ctx context.Context, source *SourceReport, id string) (crawl.Run, error) {
	id = cmp.Or(id, source.State.LastOK.ID)
	if id == "" {
		return crawl.Run{}, refuse("%s has no successful run whose level could be accepted", source.Name)
	}
	run, err := f.runOfSource(ctx, source.Name, id)
	switch {
	case err != nil:
		return run, err
	case run.Status == crawl.Running:
		return run, refuse("run %s has not finished; accept it once it has", id)
	case run.Status != crawl.OK:
		return run, refuse("the status of run %s is %s, so it sets no level; name a run whose status is ok",
			id, run.Status)
	case run.Excluded:
		return run, refuse("run %s is ad hoc or excluded, so no rule judges it; "+
			"name another run, or first have it count with crawl-checker exclude --undo", id)
	}
	return run, nil
}

// reviewRun replays the source as far as the run, from the last checkpoint before it.
func (f *Fleet) reviewRun(ctx context.Context, run *crawl.Run) (*rules.Review, error) {
	queue, checkpoint, err := f.replayStart(ctx, run.Source, run.At(), f.Clock())
	if err != nil {
		return nil, err
	}
	history := survey.UntilError(f.DB.History(ctx, queue, survey.After(checkpoint)), &err)
	review := rules.ReviewOf(&f.Setup.Config.Source(run.Source).Rules, checkpoint, history, run.ID)
	if err == nil && review == nil {
		return nil, refuse("run %s is not yet among those that are judged; try again after the next pass", run.ID)
	}
	return review, err
}
