package checker

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"crawlwatch/checker/internal/dashboard"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

type ruleRow struct {
	rules.Finding
	Basis string // "set", "learned" or "default"
}

type sourcePage struct {
	*SourceReport
	Config        *config.Source
	Acceptable    bool
	Window        int
	Windows       []int
	Charts        *dashboard.Charts
	Coverage      *Coverage
	CoverageError error
	Rules         []ruleRow
	Alerts        []alertRow
	Runs          []crawl.Run
	Older         string
}

func sourceView(c *Checker, r *http.Request) (string, any, *Report, error) {
	const runsListed, alertsListed, rulesListed = 30, 10, 100
	ctx, name := r.Context(), parameter(r, "name")
	report, err := c.Look(ctx, true, name)
	if err != nil {
		return "", nil, nil, err
	}
	p := sourcePage{SourceReport: &report.Sources[0], Config: c.Setup.Config.Source(name), Windows: []int{30, 90, 365}}
	if p.Window, _ = strconv.Atoi(r.FormValue("runs")); !slices.Contains(p.Windows, p.Window) {
		p.Window = p.Windows[1]
	}
	for _, finding := range p.Findings[:min(len(p.Findings), rulesListed)] {
		p.Rules = append(p.Rules, ruleRow{finding, rules.Basis(&p.Config.Rules, finding)})
	}
	p.Acceptable = slices.ContainsFunc(p.Problems(), rules.Acceptable)
	p.Coverage, p.CoverageError = c.Coverage(ctx, p.SourceReport, 0)

	before, _ := text.ParseTime(r.FormValue("before")) // without one, the list starts at the latest
	var errs [3]error
	if p.Runs, errs[0] = c.DB.RunsBefore(ctx, name, before, runsListed); len(p.Runs) == runsListed {
		p.Older = p.Runs[runsListed-1].At().Format(time.RFC3339Nano)
	}
	p.Alerts, errs[1] = c.alertRows(ctx, name, alertsListed)
	p.Charts, errs[2] = c.charts(ctx, p.SourceReport, p.Window)
	return name, p, report, errors.Join(errs[:]...)
}

// charts replays the runs that the state rests on, so that the band is the one the rules used.
func (c *Checker) charts(ctx context.Context, source *SourceReport, window int) (*dashboard.Charts, error) {
	queued, err := c.DB.Queued(ctx, source.Name)
	if err != nil {
		return nil, err
	}
	history, err := c.DB.History(ctx, source.Name, source.State.KeepFrom)
	runs := slices.DeleteFunc(store.Merge(queued, history), func(run crawl.Run) bool { return !run.Counts() || run.Source != source.Name })
	episodes, bands := rules.Backtest(&c.Setup.Config.Source(source.Name).Rules, runs, c.now())
	return dashboard.NewCharts(runs[max(0, len(runs)-window):], bands, episodes), err
}

func runView(c *Checker, r *http.Request) (string, any, *Report, error) {
	ctx := r.Context()
	run, err := c.DB.Run(ctx, parameter(r, "id"))
	if err != nil {
		return "", nil, nil, err
	}
	earlier, err := c.DB.RunsBefore(ctx, run.Source, run.At(), 1000)
	if err != nil {
		return "", nil, nil, err
	}
	slices.Reverse(earlier)
	var good *crawl.Run
	id := rules.LastGood(&c.Setup.Config.Source(run.Source).Rules, earlier)
	if i := slices.IndexFunc(earlier, func(run crawl.Run) bool { return run.ID == id }); i >= 0 {
		good = &earlier[i]
	}
	phases, err := c.DB.Phases(ctx, run.ID)
	report, lookErr := c.lookAtSelf(ctx)
	return "Run " + run.ID, dashboard.NewRunView(&run, good, phases, c.now()), report, errors.Join(err, lookErr)
}
