package web

import (
	"net/http"
	"slices"

	"crawlwatch/checker/report"
)

const alertsListed = 50

type alertsPage struct {
	Query, Source        string
	Open, Past           []alertRow
	OpenCount            int
	OpenPager, PastPager pager
	// Incident, if it is set, is shown in place of the rest.
	Incident *incidentPage
}

func alertsView(f *report.Fleet, r *http.Request) (content, error) {
	if parameter(r, "incident") != "" {
		return incidentView(f, r)
	}
	ctx := r.Context()
	p := alertsPage{Query: parameter(r, "q"), Source: parameter(r, "source")}
	stored, err := f.DB.OpenAlerts(ctx)
	if err != nil {
		return content{}, err
	}
	status, err := f.Look(ctx, false)
	if err != nil {
		return content{}, err
	}
	open := slices.DeleteFunc(openRows(status, stored), func(row alertRow) bool {
		return p.Source != "" && row.Source != p.Source || !row.Matches(p.Query)
	})
	p.OpenCount = len(open)
	p.Open, p.OpenPager = paginate(r, "open", open, alertsListed)

	number := pageNumber(r, "past")
	past, err := f.DB.ClosedAlerts(ctx, p.Source, p.Query, (number-1)*alertsListed, alertsListed+1)
	if err != nil {
		return content{}, err
	}
	p.Past = closedRows(past[:min(len(past), alertsListed)])
	p.PastPager = newPager(r, "past", number, len(past) > alertsListed)
	return content{title: "Alerts", data: p, status: status}, addDeliveries(ctx, f, p.Open, p.Past)
}
