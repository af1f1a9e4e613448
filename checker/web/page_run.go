package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	"crawlwatch/rules"
)

const (
	runsListed = 50
	runChanges = 100
)

// runRow is a run with the titles of the findings that it failed.
type runRow struct {
	*crawl.Run
	Faults []string
	Judged bool
}

func newRunRow(run *crawl.Run, assessment rules.Assessment, judged bool) runRow {
	row := runRow{Run: run, Judged: judged}
	for _, f := range assessment.Failed {
		if !slices.Contains(row.Faults, f.Title) {
			row.Faults = append(row.Faults, f.Title)
		}
	}
	return row
}

// Headline names the first few faults.
func (r runRow) Headline() string {
	const named = 2
	if len(r.Faults) > named {
		return fmt.Sprintf("%s; and %d more", strings.Join(r.Faults[:named], "; "), len(r.Faults)-named)
	}
	return strings.Join(r.Faults, "; ")
}

// ReadFrom says where the figures were read: "the feed: items, nulls; Scrapy stats: errors".
func (r runRow) ReadFrom() string {
	figures := map[string][]string{}
	for _, figure := range slices.Sorted(maps.Keys(r.Origins)) {
		figures[r.Origins[figure]] = append(figures[r.Origins[figure]], figure)
	}
	var parts []string
	for _, origin := range slices.Sorted(maps.Keys(figures)) {
		parts = append(parts, origin+": "+strings.Join(figures[origin], ", "))
	}
	return strings.Join(parts, "; ")
}

func runRows(runs []crawl.Run, history *report.History) (rows []runRow) {
	for i := range runs {
		assessment, judged := history.Assessments[runs[i].ID]
		rows = append(rows, newRunRow(&runs[i], assessment, judged))
	}
	return rows
}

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
	runs, more, err := pageOfRuns(ctx, f, source.Name, before)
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
		p.Runs = runRows(runs, history)
	}
	return content{title: "Runs · " + source.Name, data: p, status: status}, nil
}

// pageOfRuns takes in every run that shares the last one's time, since the next page begins before that.
func pageOfRuns(ctx context.Context, f *report.Fleet, source string, before time.Time) (runs []crawl.Run, more bool, err error) {
	for limit := runsListed + 1; ; limit *= 2 {
		runs, err = f.DB.RunsBefore(ctx, source, before, limit)
		if err != nil || len(runs) <= runsListed {
			return runs, false, err
		}
		last := runs[runsListed-1].At()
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
	runRow
	Problems     []dashboard.Problem
	MoreProblems int
	Offenders    []dashboard.Offender
	Progress     []*report.Progress // its own, while it lasts
	Comparison   *dashboard.Comparison
	Diff         *report.Diff
	Stages       []dashboard.Stage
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
	status, err := f.LookAtSelf(ctx, f.Clock())

	p := &runPage{
		runRow:       newRunRow(&run, assessment, run.Counts()),
		MoreProblems: max(len(assessment.Failed)-sourceProblems, 0),
		Offenders:    dashboard.Offenders(&run, assessment.Measures),
		Stages:       dashboard.Stages(phases, run.StartedAt, cmp.Or(run.FinishedAt, f.Clock())),
	}
	// Accepting is left to the source's page, which shows what has come since.
	never := func(finding.Finding) bool { return false }
	p.Problems = dashboard.Problems(assessment.Failed[:len(assessment.Failed)-p.MoreProblems], never)
	if progress == nil {
		p.Comparison = dashboard.Compare(&run, good, assessment, runChanges)
		p.Diff = report.DiffOf(&run, good, assessment)
	} else {
		p.Progress = []*report.Progress{progress}
	}
	return content{title: "Run " + run.ID, data: p, status: status}, errors.Join(assessErr, phasesErr, progressErr, err)
}
