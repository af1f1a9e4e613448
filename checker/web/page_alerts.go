package web

import (
	"context"
	"net/http"
	"slices"

	"crawlwatch/checker/report"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

const alertsListed = 50

// alertRow is an alert as it stands now, which the next pass has yet to record if it is Coming or Ending.
type alertRow struct {
	*store.Alert
	Coming, Ending bool
	Deliveries     []store.Delivery
}

type findingKey struct{ source, rule, field string }

func keyOf(source string, f *finding.Finding) findingKey {
	return findingKey{source: source, rule: f.Rule, field: f.Field}
}

func firingIn(status *report.Report) map[findingKey]bool {
	firing := map[findingKey]bool{}
	for i := range status.Sources {
		source := &status.Sources[i]
		for j := range source.Findings {
			if source.Findings[j].State == finding.Firing {
				firing[keyOf(source.Name, &source.Findings[j])] = true
			}
		}
	}
	for i := range status.Faults {
		firing[keyOf("", &status.Faults[i])] = true
	}
	return firing
}

// openRows makes the stored alerts, oldest first, agree with a report, and puts the latest first.
func openRows(status *report.Report, stored []*store.Alert) (rows []alertRow) {
	firing := firingIn(status)
	for _, alert := range stored {
		key := keyOf(alert.Source, &alert.Finding)
		rows = append(rows, alertRow{Alert: alert, Ending: !firing[key]})
		delete(firing, key)
	}
	for i := range status.Sources {
		source := &status.Sources[i]
		for _, f := range source.Findings {
			if firing[keyOf(source.Name, &f)] {
				rows = append(rows, alertRow{Alert: &store.Alert{Source: source.Name, Finding: f, OpenedAt: f.FiredAt}, Coming: true})
			}
		}
	}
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
