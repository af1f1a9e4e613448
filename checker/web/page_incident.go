package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
)

type incidentPage struct {
	store.Incident
	// Sources counts all that have been in it, and Firing those that still are.
	Sources, Firing int
	// EndedAt is zero until it is over.
	Since, EndedAt time.Time
	// Acks are those of its open alerts, each once.
	Acks    []store.Ack
	Buttons *buttons
	Members []alertRow
	Pager   pager
}

func incidentView(f *report.Fleet, r *http.Request) (content, error) {
	group, err := action.LookAtMany(r.Context(), f, action.Many{Incident: parameter(r, "incident")})
	if err != nil {
		return content{}, err
	}
	p := &incidentPage{Incident: latestOf(group.Alerts), Buttons: buttonsOf(group)}
	p.sumUp(group.Alerts)
	var rows []alertRow
	for _, alert := range group.Alerts {
		rows = append(rows, alertRow{Alert: alert, Ending: group.Ending[alert.ID], InIncident: true})
	}
	slices.SortStableFunc(rows, func(a, b alertRow) int {
		return cmp.Or(openFirst(a.Alert)-openFirst(b.Alert), cmp.Compare(a.Source, b.Source))
	})
	p.Members, p.Pager = paginate(r, "page", rows, alertsListed)
	page := content{title: "Incident: " + p.Shared, data: alertsPage{Incident: p}, status: group.Status}
	return page, addDeliveries(r.Context(), f, p.Members)
}

// latestOf goes by an open alert if there is one, since an incident may gain a cause and a name after some have left it.
func latestOf(alerts []*store.Alert) store.Incident {
	return slices.MinFunc(alerts, func(a, b *store.Alert) int {
		return cmp.Or(openFirst(a)-openFirst(b), b.ClosedAt.Compare(a.ClosedAt))
	}).Incident
}

func openFirst(alert *store.Alert) int {
	if alert.Open() {
		return 0
	}
	return 1
}

func (p *incidentPage) sumUp(alerts []*store.Alert) {
	sources, firing := map[string]bool{}, map[string]bool{}
	for _, alert := range alerts {
		sources[alert.Source] = true
		p.EndedAt = crawl.Latest(p.EndedAt, alert.ClosedAt)
		p.Since = crawl.Earliest(p.Since, alert.Began())
		if alert.Open() {
			firing[alert.Source] = true
			p.Acks = append(p.Acks, acksOf(alert.Ack())...)
		}
	}
	p.Sources, p.Firing = len(sources), len(firing)
	if p.Firing > 0 {
		p.EndedAt = time.Time{}
	}
	slices.SortStableFunc(p.Acks, func(a, b store.Ack) int { return a.At.Compare(b.At) })
	p.Acks = slices.CompactFunc(p.Acks, func(a, b store.Ack) bool { return a.At.Equal(b.At) })
}
