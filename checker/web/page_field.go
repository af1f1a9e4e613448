package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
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
	Passed       []finding.Finding
	// Run is the latest that says anything about its fields, and Good the last good one if the field is in trouble.
	Run, Good    *report.Crawl
	Now, Before  dashboard.Field
	OffendingRun *report.Crawl
	Offenders    []dashboard.Offender
	// Items are those of the offending run in which the field has changed, with no other value.
	Items    []report.ItemDiff
	Windows  []window
	Charts   []*dashboard.Chart
	Steady   []string
	Segments *dashboard.Segments
}

func fieldView(f *report.Fleet, r *http.Request) (content, error) {
	ctx := r.Context()
	status, source, err := lookAtSource(f, r, "source")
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
	hasField := func(run crawl.Run) bool {
		_, listed := run.Nulls[p.Name]
		return listed
	}
	if len(p.own(source.Findings)) == 0 && !slices.ContainsFunc(history.Runs, hasField) {
		return content{}, fmt.Errorf("the field %q of %s: %w", p.Name, source.Name, store.ErrNotFound)
	}
	p.listFindings(source)
	p.Charts, p.Steady = dashboard.FieldCharts(history, p.Name)
	p.Segments = dashboard.NewSegments(history, p.Name, fieldCategories)
	p.listOffenders(history)
	err = errors.Join(p.describe(ctx, f, source, history), p.compareItems(ctx, f, history))
	return content{title: p.Name + " · " + source.Name, data: p, status: status}, err
}

// own keeps the findings that are about this field.
func (p *fieldPage) own(findings []finding.Finding) []finding.Finding {
	isOther := func(found finding.Finding) bool { return !dashboard.AboutField(found) || found.Field != p.Name }
	return slices.DeleteFunc(slices.Clone(findings), isOther)
}

func (p *fieldPage) listFindings(source *report.SourceReport) {
	p.Problems = dashboard.Problems(p.own(source.Problems()), source.Acceptable)
	for _, problem := range p.Problems {
		for i := range problem.Parts {
			problem.Parts[i].OfField = false // it would link to this page
		}
	}
	for _, found := range p.own(source.Findings) {
		if found.State.Weight() < finding.Pending.Weight() {
			found.Field = "" // the heading has it
			p.Passed = append(p.Passed, found)
		}
	}
}

// describe sets a field in trouble beside what it was in the last good run.
func (p *fieldPage) describe(ctx context.Context, f *report.Fleet, source *report.SourceReport, h *report.History) (err error) {
	if run := dashboard.LatestWithFields(h.Runs); run != nil {
		p.Run = h.Crawl(run)
		p.Now = dashboard.DescribeField(h, p.Run, p.Name, fieldValues)
	}
	if len(p.Problems) > 0 {
		p.Good, err = f.StoredCrawl(ctx, h, source.State.Good())
	}
	if p.Good != nil {
		p.Before = dashboard.DescribeField(h, p.Good, p.Name, fieldValues)
	}
	return err
}

// listOffenders takes them from the latest run in which the field broke a rule.
func (p *fieldPage) listOffenders(h *report.History) {
	for i := len(h.Runs) - 1; i >= 0; i-- {
		assessment := h.Assessments[h.Runs[i].ID]
		if len(p.own(assessment.Failed)) > 0 {
			p.OffendingRun = h.Crawl(&h.Runs[i])
			p.Offenders = dashboard.Offenders(&h.Runs[i], assessment.Measures)
			return
		}
	}
}

func (p *fieldPage) compareItems(ctx context.Context, f *report.Fleet, h *report.History) error {
	if p.OffendingRun == nil {
		return nil
	}
	assessment := h.Assessments[p.OffendingRun.ID]
	good, err := f.StoredCrawl(ctx, h, rules.RunBrief{ID: assessment.LastGood, Parts: len(p.OffendingRun.Parts)})
	if err != nil {
		return err
	}
	for _, item := range report.DiffOf(p.OffendingRun, good, assessment).Examples() {
		item.Values = slices.DeleteFunc(item.Shown(), func(v report.ValueDiff) bool { return v.Field != p.Name })
		if len(item.Values) > 0 {
			p.Items = append(p.Items, item)
		}
	}
	return nil
}
