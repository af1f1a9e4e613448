package web

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

const (
	runsListed   = 50
	crawlsListed = 10 // at least, however many parts they have
	runChanges   = 100
)

type runsPage struct {
	Source string
	Runs   []runRow
	// Older links to the next page, if there is one.
	Older  string
	Latest bool
}

func runsView(f *report.Fleet, r *http.Request) (content, error) {
	ctx := r.Context()
	status, source, err := lookAtSource(f, r, "source")
	if err != nil {
		return content{}, err
	}
	before, _ := text.ParseTime(r.FormValue("before")) // without one, the list starts at the latest
	runs, more, err := pageOfRuns(ctx, f, source.Name, before, max(runsListed, crawlsListed*report.PartsOf(&source.State)))
	if err != nil {
		return content{}, err
	}
	p := &runsPage{Source: source.Name, Latest: before.IsZero()}
	if more {
		p.Older = linkWith(r, "before", runs[len(runs)-1].At().Format(time.RFC3339Nano))
	}
	if len(runs) > 0 {
		history, err := f.Between(ctx, source.Name, runs[len(runs)-1].At(), runs[0].At(), "")
		if err != nil {
			return content{}, err
		}
		// A crawl that straddles two pages stands whole on the first.
		isListed := func(part report.Part) bool { return !p.Latest && !part.At().Before(before) }
		p.Runs = slices.DeleteFunc(runRows(runs, history), func(row runRow) bool { return slices.ContainsFunc(row.Parts, isListed) })
	}
	return content{title: "Runs · " + source.Name, data: p, status: status}, nil
}

// pageOfRuns takes in every run that shares the last one's time, since the next page begins before that.
func pageOfRuns(
	ctx context.Context, f *report.Fleet, source string, before time.Time, listed int,
) (runs []crawl.Run, more bool, err error) {
	for limit := listed + 1; ; limit *= 2 {
		runs, err = f.DB.RunsBefore(ctx, source, before, limit)
		if err != nil || len(runs) <= listed {
			return runs, false, err
		}
		last := runs[listed-1].At()
		end := slices.IndexFunc(runs, func(run crawl.Run) bool { return run.At().Before(last) })
		if end >= 0 {
			return runs[:end], true, nil
		}
		if len(runs) < limit {
			return runs, false, nil
		}
	}
}

type runPage struct {
	*crawl.Run
	// Whole is the run's crawl, which the verdict and the comparisons are of. Part is nil if that is the run itself.
	Whole        runRow
	Part         *report.Part
	Problems     []dashboard.Problem
	MoreProblems int
	Offenders    []dashboard.Offender
	Progress     []*report.Progress // its own, while it lasts
	Comparison   *dashboard.Comparison
	Diff         *report.Diff
	Stages       []dashboard.Stage
}

// ReadFrom says where the figures were read: "the feed: items, nulls; Scrapy stats: errors".
func (p *runPage) ReadFrom() string {
	figures := map[string][]string{}
	for _, figure := range slices.Sorted(maps.Keys(p.Origins)) {
		figures[p.Origins[figure]] = append(figures[p.Origins[figure]], figure)
	}
	var parts []string
	for _, origin := range slices.Sorted(maps.Keys(figures)) {
		parts = append(parts, origin+": "+strings.Join(figures[origin], ", "))
	}
	return strings.Join(parts, "; ")
}

func runView(f *report.Fleet, r *http.Request) (content, error) {
	ctx := r.Context()
	run, err := f.Run(ctx, parameter(r, "id"))
	if err != nil {
		return content{}, err
	}
	assessment, good, assessErr := f.Assess(ctx, &run)
	phases, phasesErr := f.DB.Phases(ctx, run.ID)
	progress, progressErr := f.Progress(ctx, &run)
	live, liveErr := foundInProgress(ctx, f, &run)
	status, err := f.LookAtSelf(ctx, f.Clock())

	failed := slices.Clone(assessment.Failed)
	for _, found := range live {
		failed = addFinding(failed, found)
	}
	whole := report.CrawlOf(&run, assessment)
	p := &runPage{
		Run: &run, Whole: newRunRow(whole, assessment, run.Counts()), Part: whole.Part(run.ID),
		MoreProblems: max(len(failed)-sourceProblems, 0),
		Offenders:    dashboard.Offenders(whole.Run, assessment.Measures),
		Stages:       dashboard.Stages(phases, run.StartedAt, cmp.Or(run.FinishedAt, f.Clock())),
	}
	// Accepting is left to the source's page, which shows what has come since.
	never := func(finding.Finding) bool { return false }
	p.Problems = dashboard.Problems(failed[:len(failed)-p.MoreProblems], never)
	p.Whole.Current = run.ID
	if progress != nil {
		p.Progress = []*report.Progress{progress}
	} else if whole.Waiting == nil { // some parts are no match for all
		p.Comparison = dashboard.Compare(whole, good, assessment, runChanges)
		p.Diff = report.DiffOf(whole, good, assessment)
	}
	return content{title: "Run " + run.ID, data: p, status: status}, errors.Join(assessErr, phasesErr, progressErr, liveErr, err)
}
