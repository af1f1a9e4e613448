package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"crawlwatch/alerts"
	"crawlwatch/checker/internal/fleet"
	"crawlwatch/checker/internal/web/dashboard"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// pageSize keeps a page's weight the same however large the fleet.
const pageSize = 100

// vitals is the top of every page.
type vitals struct {
	*fleet.Report
	Channels     string
	ChannelState rules.Condition
}

// view gathers one page's data. Its report says how the checker stands.
type view func(*fleet.Fleet, *http.Request) (title string, data any, report *fleet.Report, err error)

func (s *service) pageRoutes() map[string]http.HandlerFunc {
	page := func(name string, gather view) http.HandlerFunc {
		return s.answer(dashboard.Refuse, func(f *fleet.Fleet, w http.ResponseWriter, r *http.Request) error {
			title, data, report, err := gather(f, r)
			if err != nil {
				return err
			}
			healthy := !report.Overdue() && report.Pass.Error == ""
			page := dashboard.Page{Title: title, Healthy: healthy, Checker: vitalsOf(f, report), Data: data}
			return dashboard.Render(w, r, http.StatusOK, name, page)
		})
	}
	return map[string]http.HandlerFunc{
		"GET /{$}": page("fleet", fleetView), "GET /source": page("source", sourceView), "GET /run": page("run", runView),
		"GET /alerts": page("alerts", alertsView), "POST /action": s.answer(dashboard.Refuse, act),
	}
}

func vitalsOf(f *fleet.Fleet, report *fleet.Report) vitals {
	const namesBytes = 80
	var names []string
	for _, channel := range alerts.Channels(f.Setup.Config) {
		isItsFault := func(fault rules.Finding) bool { return fault.Rule == alerts.RuleChannel && fault.Field == channel.Name }
		if slices.ContainsFunc(report.Faults, isItsFault) {
			return vitals{Report: report, Channels: "Channel " + channel.Name + " is failing", ChannelState: rules.Firing}
		}
		if channel.Type != "stdout" {
			names = append(names, channel.Name)
		}
	}
	if len(names) == 0 {
		return vitals{Report: report, Channels: "No channel: alerts are only printed", ChannelState: rules.Pending}
	}
	working := "No failed delivery to " + text.Clip(strings.Join(names, ", "), namesBytes)
	return vitals{Report: report, Channels: working, ChannelState: rules.OK}
}

func parameter(r *http.Request, name string) string { return text.Clean(r.FormValue(name)) }

type fleetPage struct {
	Query, State, Database string
	States                 []string
	Counts                 map[string]int
	Total, Previous, Next  int
	Rows                   []*fleet.SourceReport
}

func fleetView(f *fleet.Fleet, r *http.Request) (string, any, *fleet.Report, error) {
	report, err := f.Look(r.Context(), false)
	if err != nil {
		return "", nil, nil, err
	}
	p := fleetPage{
		Query: parameter(r, "q"), State: parameter(r, "state"),
		Database: f.DB.Name(), Total: len(report.Sources), Counts: map[string]int{},
		States: []string{string(rules.Firing), string(rules.Pending), string(rules.Unknown), string(rules.OK)},
	}
	for i := range report.Sources {
		source := &report.Sources[i]
		state := string(source.Condition())
		p.Counts[state]++
		if (p.State == "" || p.State == state) && matches(f, source, p.Query) {
			p.Rows = append(p.Rows, source)
		}
	}
	number, _ := strconv.Atoi(r.FormValue("page"))
	pages := max(len(p.Rows)-1, 0)/pageSize + 1
	number = min(max(number, 1), pages)
	p.Rows, p.Previous = p.Rows[(number-1)*pageSize:], number-1
	if len(p.Rows) > pageSize {
		p.Rows, p.Next = p.Rows[:pageSize], number+1
	}
	return "Fleet", p, report, nil
}

func matches(f *fleet.Fleet, source *fleet.SourceReport, query string) bool {
	query = strings.TrimSpace(query)
	if query == "" {
		return true
	}
	text := source.Name + "\n" + f.Setup.Config.Source(source.Name).Owner
	if source.Unchecked != nil {
		text += "\n" + source.Unchecked.Reason
	}
	for _, problem := range source.Problems() {
		text += "\n" + problem.Rule + "\n" + problem.Title
	}
	return strings.Contains(strings.ToLower(text), strings.ToLower(query))
}

type alertRow struct {
	*store.Alert
	Deliveries []store.Delivery
}

func alertRows(ctx context.Context, f *fleet.Fleet, source string, limit int) (rows []alertRow, err error) {
	found, err := f.DB.Alerts(ctx, source, limit)
	for i := 0; i < len(found) && err == nil; i++ {
		row := alertRow{Alert: found[i]}
		row.Deliveries, err = f.DB.DeliveriesOf(ctx, row.Alert)
		rows = append(rows, row)
	}
	return rows, err
}

func alertsView(f *fleet.Fleet, r *http.Request) (string, any, *fleet.Report, error) {
	var p struct {
		Open, Past []alertRow
		More       bool
	}
	rows, err := alertRows(r.Context(), f, "", pageSize)
	for _, row := range rows {
		if row.Open() {
			p.Open = append(p.Open, row)
		} else {
			p.Past = append(p.Past, row)
		}
	}
	p.More = len(p.Open) == pageSize
	report, lookErr := f.LookAtSelf(r.Context(), f.Clock())
	return "Alerts", p, report, errors.Join(err, lookErr)
}
