package action

import (
	"cmp"
	"context"
	"errors"

	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// This file finds the run that an accept or an undo is about, and what the rules say of it.

func lookAtSource(ctx context.Context, f *report.Fleet, name string) (*report.SourceReport, error) {
	status, err := f.Look(ctx, false, name)
	if err != nil {
		return nil, err
	}
	return &status.Sources[0], nil
}

func runOfSource(ctx context.Context, f *report.Fleet, source, id string) (crawl.Run, error) {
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

func runToAccept(ctx context.Context, f *report.Fleet, source *report.SourceReport, id string) (crawl.Run, error) {
	id = cmp.Or(id, source.State.LastOK.ID)
	if id == "" {
		return crawl.Run{}, refuse("%s has no successful run whose level could be accepted", source.Name)
	}
	run, err := runOfSource(ctx, f, source.Name, id)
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

// crawlToAccept refuses one that has no level, whatever its run has.
func crawlToAccept(ctx context.Context, f *report.Fleet, run *crawl.Run) (*report.Crawl, error) {
	c, err := f.CrawlOf(ctx, run)
	switch {
	case err != nil:
		return nil, err
	case c.Waiting != nil:
		return nil, refuse("the crawl of run %s is %s; accept it once it is judged", run.ID, c.Awaited())
	case c.Status != crawl.OK:
		return nil, refuse("the crawl of run %s has failed in run %s, so it sets no level; name one whose parts are all ok", run.ID, c.ID)
	}
	return c, nil
}

func reviewRun(ctx context.Context, f *report.Fleet, run *crawl.Run) (*rules.Review, error) {
	review, err := f.Review(ctx, run)
	if err == nil && review == nil {
		return nil, refuse("run %s is not yet among those that are judged; try again after the next pass", run.ID)
	}
	return review, err
}
