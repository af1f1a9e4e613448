package outbox

import (
	"context"
	"slices"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

// A tracker has one issue for an incident. The first alert opens it, the others join it, and the last to end closes it.
// An alert keeps its issue even if it leaves the incident, so that no issue is left without an alert to close it.

// issues is what a tracker has, and has yet to get, in one delivery.
type issues struct {
	// heard holds the open alerts that it has heard of, by incident and source.
	heard      map[string]map[string][]*store.Alert
	byIncident map[string]issue
	// unended holds the alerts that are open, or whose ending is still to be sent.
	unended map[string]bool
	// alertsOf holds the ids of each issue's alerts, as far as they are unended.
	alertsOf map[string][]string
}

type issue struct {
	ref      string
	severity finding.Severity
}

func (q *queue) loadIssues(ctx context.Context, receipts map[string]receipt) (*issues, error) {
	t := &issues{
		heard: map[string]map[string][]*store.Alert{}, byIncident: map[string]issue{},
		unended: map[string]bool{}, alertsOf: map[string][]string{},
	}
	alerts, err := q.db.OpenAlerts(ctx)
	if err != nil {
		return nil, err
	}
	alerts = slices.DeleteFunc(alerts, func(alert *store.Alert) bool { return !q.channels.HasHeard(q.outlet.Name, alert) })
	for _, e := range eventsOf(q.entries) {
		if e.Kind == notice.Closed && receipts[e.ID] != sent {
			alerts = append(alerts, &e.Alert)
		}
	}
	for _, alert := range alerts {
		ref, err := q.db.Thread(ctx, alert.ID, q.outlet.Name)
		if err != nil {
			return nil, err
		}
		t.unended[alert.ID] = true
		t.note(alert, ref)
		if id := alert.Incident.ID; id != "" && alert.Open() {
			if t.heard[id] == nil {
				t.heard[id] = map[string][]*store.Alert{}
			}
			t.heard[id][alert.Source] = append(t.heard[id][alert.Source], alert)
		}
	}
	return t, nil
}

// note takes in that an alert is in an issue, if it has one.
func (t *issues) note(alert *store.Alert, ref string) {
	if ref == "" {
		return
	}
	t.alertsOf[ref] = append(t.alertsOf[ref], alert.ID)
	known := t.byIncident[alert.Incident.ID]
	if alert.Incident.ID != "" && (known.ref == "" || known.ref == ref && notice.MoreSevere(alert.Severity, known.severity)) {
		t.byIncident[alert.Incident.ID] = issue{ref: ref, severity: alert.Severity}
	}
}

func (t *issues) goesOnWithout(ref, alertID string) bool {
	return slices.ContainsFunc(t.alertsOf[ref], func(id string) bool { return id != alertID && t.unended[id] })
}

func (q *queue) deliverToTracker(ctx context.Context, post channel.Post) (fate store.Fate, err error) {
	t, e := q.issues, &post.Events[0]
	alert, shared := &e.Alert, t.byIncident[e.Alert.Incident.ID]
	opens := e.Kind == notice.Fired || e.Kind == notice.Escalated
	joins := post.Ref == "" && (opens && t.goesOnWithout(shared.ref, alert.ID) || e.Kind == notice.Blip && shared.ref != "")
	if joins {
		post.Ref = shared.ref
	}
	endsOnlyItself := e.Kind.Ends() && t.goesOnWithout(post.Ref, alert.ID)
	if endsOnlyItself || joins && !notice.MoreSevere(alert.Severity, shared.severity) {
		fate = store.Joined
	} else if fate, err = q.tellTracker(ctx, post); err != nil {
		return fate, err
	}

	ctx = context.WithoutCancel(ctx) // the message may have gone
	if joins {
		err = q.db.SetThread(ctx, alert.ID, q.outlet.Name, post.Ref)
	} else if post.Ref == "" {
		post.Ref, err = q.db.Thread(ctx, alert.ID, q.outlet.Name)
	}
	t.note(alert, post.Ref)
	t.unended[alert.ID] = !e.Kind.Ends()
	return fate, err
}

// tellTracker speaks of the whole incident, if there is one.
func (q *queue) tellTracker(ctx context.Context, post channel.Post) (store.Fate, error) {
	e := post.Events[0]
	if err := q.setReceipt(ctx, &e, tried); err != nil {
		return "", err
	}
	if failing := q.issues.heard[e.Alert.Incident.ID]; len(failing) > 1 && !e.Kind.Ends() {
		only := *post.Notice
		only.Events = post.Events
		words := notice.Incident{Incident: e.Alert.Incident, Notices: []notice.Notice{only}, Failing: failing}
		post.Message = words.Message()
	}
	return q.deliverPost(ctx, post)
}
