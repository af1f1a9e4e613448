package web

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/rules"
)

// How much of each list a source's page has. The rest is a link away.
const (
	sourceProblems   = 12
	sourceChanges    = 8
	sourceRuns       = 10
	sourceAlerts     = 5
	sourceSegments   = 3
	sourceCategories = 6
)

type sourcePage struct {
	*report.SourceReport
	Config *config.Source

	Problems     []dashboard.Problem
	MoreProblems int
	// Bad is the run FirstBadID, unless that lies before the runs that the page has judged.
	Bad        *dashboard.Comparison
	FirstBadID string
	Waiting    string
	Holds      []report.Hold
	// Shown names what is firing, for the form that acknowledges it.
	Shown string
	// JustAccepted is the part of Accepted that is of the runs listed.
	Accepted, JustAccepted []action.Accepted

	Windows       []window
	Items         *dashboard.Chart
	Figures       *dashboard.Figures
	Fields        *dashboard.FieldTable
	FieldQuery    string
	Segments      []*dashboard.Segments
	Coverage      *report.Coverage
	CoverageError error
	Checks        checks
	Alerts        []alertRow
	Runs          []runRow
}

func sourceView(f *report.Fleet, r *http.Request) (content, error) {
	ctx := r.Context()
	status, shown, err := action.LookToAck(ctx, f, parameter(r, "name"))
	if err != nil {
		return content{}, err
	}
	source := &status.Sources[0]
	p := &sourcePage{
		SourceReport: source, Config: f.Setup.Config.Source(source.Name), FieldQuery: parameter(r, "field"),
		Checks: checksOf(source.Findings), Shown: shown,
	}
	var runs int
	runs, p.Windows = chooseWindow(r, source, shortWindow, usualWindow, longWindow)
	history, err := f.Latest(ctx, source, runs, rules.Outline)
	if err != nil {
		return content{}, err
	}
	p.draw(history)
	p.Coverage, p.CoverageError = f.Coverage(ctx, source, 0)
	err = errors.Join(
		p.readProblems(ctx, f, history), p.readRuns(ctx, f, history), p.readAlerts(ctx, f, status), p.readActions(ctx, f),
	)
	return content{title: source.Name, data: p, status: status}, err
}

func (p *sourcePage) draw(history *report.History) {
	p.Items, p.Figures = dashboard.ItemsChart(history), dashboard.NewFigures(history)
	p.Fields = dashboard.NewFieldTable(history, p.SourceReport.Problems(), p.FieldQuery)
	for _, field := range dashboard.SegmentedFields(p.Findings, p.Config.Rules.Profiling.SegmentBy != nil) {
		if len(p.Segments) == sourceSegments {
			break
		}
		segments := dashboard.NewSegments(history, field, sourceCategories)
		if segments != nil {
			p.Segments = append(p.Segments, segments)
		}
	}
}

// readProblems also sets the first run that broke any of the worst beside what was expected.
func (p *sourcePage) readProblems(ctx context.Context, f *report.Fleet, history *report.History) error {
	problems := p.SourceReport.Problems()
	p.MoreProblems = max(len(problems)-sourceProblems, 0)
	p.Problems = dashboard.Problems(problems[:len(problems)-p.MoreProblems], p.Acceptable)

	problems = slices.DeleteFunc(problems, func(problem finding.Finding) bool { return problem.SinceRunID == "" })
	if len(problems) == 0 {
		return nil
	}
	first := problems[0]
	for _, problem := range problems {
		if problem.State == first.State && problem.Since.Before(first.Since) {
			first = problem
		}
	}
	p.FirstBadID = first.SinceRunID
	shown := first.SinceRunID
	if _, judged := history.Assessments[shown]; !judged { // it would take a replay of its own
		shown = first.RunID
	}
	bad, err := f.StoredRun(ctx, shown)
	if bad == nil || err != nil || !bad.Counts() { // one in progress has its own place
		return err
	}
	good, err := f.StoredCrawl(ctx, history, p.State.Good())
	p.Bad = dashboard.Compare(history.Crawl(bad), good, history.Assessments[shown], sourceChanges).Brief()
	return err
}

func (p *sourcePage) readRuns(ctx context.Context, f *report.Fleet, history *report.History) error {
	runs, err := f.DB.Runs(ctx, p.Name, sourceRuns*report.PartsOf(&p.State))
	p.Runs = runRows(runs, history)
	p.Runs = p.Runs[:min(len(p.Runs), sourceRuns)]
	return err
}

func (p *sourcePage) readAlerts(ctx context.Context, f *report.Fleet, status *report.Report) error {
	open, err := f.DB.OpenAlertsOf(ctx, p.Name)
	if err != nil {
		return err
	}
	past, err := f.DB.ClosedAlerts(ctx, p.Name, "", 0, sourceAlerts)
	if err != nil {
		return err
	}
	rows := append(openRows(status, open), closedRows(past)...)
	p.Alerts = rows[:min(len(rows), sourceAlerts)]
	return addDeliveries(ctx, f, p.Alerts)
}

// readActions reads what people have done and asked for. It needs the runs.
func (p *sourcePage) readActions(ctx context.Context, f *report.Fleet) error {
	var waitingErr, holdsErr, acceptedErr error
	p.Waiting, waitingErr = f.Waiting(ctx, p.Name)
	p.Holds, holdsErr = f.Holds(ctx, p.Name)
	p.Accepted, acceptedErr = action.ListAccepted(ctx, f, p.Name)
	for _, accepted := range p.Accepted {
		if slices.ContainsFunc(p.Runs, func(row runRow) bool { return row.ID == accepted.RunID || row.Part(accepted.RunID) != nil }) {
			p.JustAccepted = append(p.JustAccepted, accepted)
		}
	}
	return errors.Join(waitingErr, holdsErr, acceptedErr)
}

// checks are the findings that are not in trouble. Of the healthy fields only the number is told.
type checks struct {
	Listed            []finding.Finding
	Fields            map[string]int // by rule
	Passed, NotJudged int
}

func checksOf(findings []finding.Finding) checks {
	const listed = 60
	c := checks{Fields: map[string]int{}}
	for _, f := range findings {
		switch f.State {
		case finding.OK:
			c.Passed++
		case finding.Unknown:
			c.NotJudged++
		default:
			continue
		}
		if f.State == finding.OK && dashboard.AboutField(f) {
			c.Fields[f.Rule]++
		} else if len(c.Listed) < listed {
			c.Listed = append(c.Listed, f)
		}
	}
	return c
}
