package web

import (
	"context"
	"net/http"
	"slices"

	"crawlwatch/alerts/plan"
	"crawlwatch/checker/report"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

const alertsListed = 50

// alertRow is an alert as it stands now, which the next pass has yet to record if it is Coming or Ending.
type alertRow struct {
	*store.Alert
	Coming, Ending bool
	Deliveries     []store.Delivery
}

// openRows makes the stored alerts, oldest first, agree with a report, and puts the latest first.
func openRows(status *report.Report, stored []*store.Alert) (rows []alertRow) {
	unjudged := map[string][]*store.Alert{}
	for _, alert := range stored {
		unjudged[alert.Source] = append(unjudged[alert.Source], alert)
	}
	var coming []alertRow
	for i := range status.Sources {
		source := &status.Sources[i]
		open := unjudged[source.Name]
		delete(unjudged, source.Name)
		for _, alert := range plan.Preview(source.Name, source.Result(), open, status.Now)[len(open):] {
			if alert.Open() {
				coming = append(coming, alertRow{Alert: alert, Coming: true})
			}
		}
	}
	// What is left is crawlwatch itself, and the sources that are no longer watched.
	for source, open := range unjudged {
		var result rules.Result
		if source == "" {
			result.Findings = status.Faults
		}
		plan.Preview(source, &result, open, status.Now)
	}
	for _, alert := range stored {
		rows = append(rows, alertRow{Alert: alert, Ending: !alert.Open()})
	}
	rows = append(rows, coming...)
	slices.Reverse(rows)
	return rows
}

func closedRows(stored []*store.Alert) (rows []alertRow) {
	for _, alert := range stored {
		rows = append(rows, alertRow{Alert: alert})
	}
	return rows
}

func addDeliveries(ctx context.Context, f *report.Fleet, lists ...[]alertRow) (err error) {
	for _, rows := range lists {
		for i := 0; i < len(rows) && err == nil; i++ {
			if !rows[i].Coming {
				rows[i].Deliveries, err = f.DB.DeliveriesOf(ctx, rows[i].Alert)
			}
		}
	}
	return err
}

type alertsPage struct {
	Query, Source        string
	Open, Past           []alertRow
	OpenCount            int
	OpenPager, PastPager pager
}

func alertsView(f *report.Fleet, r *http.Request) (content, error) {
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
