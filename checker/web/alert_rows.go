package web

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"crawlwatch/alerts/notice"
	"crawlwatch/alerts/plan"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// alertRow is an alert as it stands now, which the next pass has yet to record if it is Coming or Ending.
type alertRow struct {
	*store.Alert
	Coming, Ending bool
	// InIncident says that it is shown on its incident's page.
	InIncident bool
	Deliveries []delivery
}

// Acknowledgements are oldest first. There are none once the latest has lapsed.
func (r alertRow) Acknowledgements() []store.Ack { return acksOf(r.Ack()) }

func acksOf(latest store.Ack) []store.Ack {
	if latest.At.IsZero() {
		return nil
	}
	return append(slices.Clone(latest.Earlier), latest)
}

// Fields are the first few that its findings are about.
func (r alertRow) Fields() (names []string) {
	const most = 5
	for _, part := range r.Findings() {
		if dashboard.AboutField(part.Finding) && !slices.Contains(names, part.Field) && len(names) < most {
			names = append(names, part.Field)
		}
	}
	return names
}

// delivery is a message, with what it told of one alert.
type delivery struct {
	store.Delivery
	Event string
}

func addDeliveries(ctx context.Context, f *report.Fleet, lists ...[]alertRow) error {
	for _, rows := range lists {
		for i, row := range rows {
			if row.Coming {
				continue
			}
			stored, err := f.DB.DeliveriesOf(ctx, row.Alert)
			if err != nil {
				return err
			}
			for _, d := range stored {
				rows[i].Deliveries = append(rows[i].Deliveries, delivery{Delivery: d, Event: eventIn(d.Body, row.ID)})
			}
		}
	}
	return nil
}

func eventIn(body []byte, alertID string) string {
	var n notice.Notice
	_ = json.Unmarshal(body, &n) // a damaged message is listed without its event
	var kinds []string
	for _, event := range n.Events {
		if event.Alert.ID == alertID {
			kinds = append(kinds, string(event.Kind))
		}
	}
	return strings.Join(kinds, ", ")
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
