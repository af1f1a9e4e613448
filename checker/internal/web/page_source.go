package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"crawlwatch/checker/internal/fleet"
	"crawlwatch/checker/internal/web/dashboard"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

type sourcePage struct {
	*fleet.SourceReport
	Config        *config.Source
	Acceptable    bool
	Window        int
	Windows       []int
	Charts        *dashboard.Charts
	Coverage      *fleet.Coverage
	CoverageError error
	Rules         []rules.Finding
	Alerts        []alertRow
	Runs          []crawl.Run
	Older         string
}

func sourceView(f *fleet.Fleet, r *http.Request) (string, any, *fleet.Report, error) {
	const runsListed, alertsListed, rulesListed = 30, 10, 100
	ctx, name := r.Context(), parameter(r, "name")
	report, err := f.Look(ctx, true, name)
	if err != nil {
		return "", nil, nil, err
	}
	p := sourcePage{SourceReport: &report.Sources[0], Config: f.Setup.Config.Source(name), Windows: []int{30, 90, 365}}
	p.Window, _ = strconv.Atoi(r.FormValue("runs"))
	if !slices.Contains(p.Windows, p.Window) {
		p.Window = p.Windows[1]
	}
	p.Rules = slices.Clone(p.Findings)
	if len(p.Rules) > rulesListed { // the healthy fields make way
		slices.SortStableFunc(p.Rules, func(a, b rules.Finding) int {
			return cmp.Or(fleet.WorstFirst(a, b), min(len(a.Field), 1)-min(len(b.Field), 1))
		})
		p.Rules = p.Rules[:rulesListed]
	}
	p.Acceptable = slices.ContainsFunc(p.Problems(), rules.Acceptable)
	p.Coverage, p.CoverageError = f.Coverage(ctx, p.SourceReport, 0)

	before, _ := text.ParseTime(r.FormValue("before")) // without one, the list starts at the latest
	p.Runs, err = f.DB.RunsBefore(ctx, name, before, runsListed)
	if len(p.Runs) == runsListed {
		p.Older = p.Runs[runsListed-1].At().Format(time.RFC3339Nano)
	}
	rows, alertsErr := alertRows(ctx, f, name, alertsListed)
	latest, bands, chartsErr := f.Latest(ctx, p.SourceReport, p.Window)
	p.Alerts, p.Charts = rows, dashboard.NewCharts(latest.Runs, bands, latest.Episodes)
	return name, p, report, errors.Join(err, alertsErr, chartsErr)
}

func runView(f *fleet.Fleet, r *http.Request) (string, any, *fleet.Report, error) {
	ctx := r.Context()
	run, err := f.Run(ctx, parameter(r, "id"))
	if err != nil {
		return "", nil, nil, err
	}
	good, goodErr := f.LastGoodBefore(ctx, &run)
	phases, phasesErr := f.DB.Phases(ctx, run.ID)
	report, err := f.LookAtSelf(ctx, f.Clock())
	return "Run " + run.ID, dashboard.NewRunView(&run, good, phases, f.Clock()), report, errors.Join(goodErr, phasesErr, err)
}
