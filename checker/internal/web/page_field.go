package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"crawlwatch/checker/internal/fleet"
	"crawlwatch/checker/internal/web/dashboard"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

const (
	fieldValues     = 10
	fieldCategories = 12
)

type fieldPage struct {
	Source, Name string
	Problems     []dashboard.Problem
	Passed       []rules.Finding
	// Run is the latest that says anything about its fields, and Good the last good one if that is another.
	Run, Good    *crawl.Run
	Now, Before  dashboard.Field
	OffendingRun *crawl.Run
	Offenders    []dashboard.Offender
	Windows      []window
	Charts       []*dashboard.Chart
	Steady       []string
	Segments     *dashboard.Segments
}

func fieldView(f *fleet.Fleet, r *http.Request) (content, error) {
	ctx := r.Context()
	report, source, err := lookAtSource(f, r, "source")
	if err != nil {
		return content{}, err
	}
	p := &fieldPage{Source: source.Name, Name: parameter(r, "name")}
	var runs int
	runs, p.Windows = chooseWindow(r, source, shortWindow, usualWindow)
	history, err := f.Latest(ctx, source, runs, p.Name)
	if err != nil {
		return content{}, err
	}
	isOther := func(finding rules.Finding) bool { return !dashboard.AboutField(finding) || finding.Field != p.Name }
	hasField := func(run crawl.Run) bool {
		_, listed := run.Nulls[p.Name]
		return listed
	}
	findings := slices.DeleteFunc(slices.Clone(source.Findings), isOther)
	if len(findings) == 0 && !slices.ContainsFunc(history.Runs, hasField) {
		return content{}, fmt.Errorf("the field %q of %s: %w", p.Name, source.Name, store.ErrNotFound)
	}
	p.Problems = dashboard.Problems(slices.DeleteFunc(source.Problems(), isOther), source.Acceptable)
	for _, problem := range p.Problems {
		for i := range problem.Parts {
			problem.Parts[i].OfField = false // it would link to this page
		}
	}
	p.Passed = slices.DeleteFunc(findings, func(finding rules.Finding) bool { return finding.State.Weight() >= rules.Pending.Weight() })
	p.Charts, p.Steady = dashboard.FieldCharts(history)
	p.Segments = dashboard.NewSegments(history.Runs, p.Name, fieldCategories)

	var goodErr error
	p.Run = dashboard.LatestWithFields(history.Runs)
	if p.Run != nil {
		p.Now = dashboard.DescribeField(p.Run, p.Name, fieldValues)
	}
	if len(p.Problems) > 0 {
		p.Good, goodErr = f.StoredRun(ctx, source.State.Good().ID)
	}
	if p.Good != nil {
		p.Before = dashboard.DescribeField(p.Good, p.Name, fieldValues)
	}
	for i := len(history.Runs) - 1; i >= 0 && p.OffendingRun == nil; i-- {
		assessment := history.Assessments[history.Runs[i].ID]
		failed := slices.DeleteFunc(slices.Clone(assessment.Failed), isOther)
		if len(failed) > 0 {
			var good *crawl.Run
			good, err = f.StoredRun(ctx, assessment.LastGood)
			p.OffendingRun = &history.Runs[i]
			p.Offenders = dashboard.Offenders(p.OffendingRun, good, failed)
		}
	}
	return content{title: p.Name + " · " + source.Name, data: p, report: report}, errors.Join(goodErr, err)
}
