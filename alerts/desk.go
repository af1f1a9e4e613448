package alerts

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"crawlwatch/alerts/internal/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// Desk turns one pass's judgements into alerts and queued messages.
type Desk struct {
	*Dispatcher
	db       *store.Store
	now      time.Time
	silences []store.Silence
	open     map[string][]*store.Alert
}

// NewDesk reads the open alerts and the silences.
func (d *Dispatcher) NewDesk(ctx context.Context, db *store.Store, now time.Time) (*Desk, error) {
	desk := &Desk{Dispatcher: d, db: db, now: now, open: map[string][]*store.Alert{}}
	open, err := db.OpenAlerts(ctx)
	if err != nil {
		return nil, err
	}
	for _, alert := range open {
		desk.open[alert.Source] = append(desk.open[alert.Source], alert)
	}
	desk.silences, err = db.Silences(ctx, now)
	return desk, err
}

// Plan adds to a batch what follows from a source's judgement. The empty source is crawlwatch itself.
func (d *Desk) Plan(ctx context.Context, batch *store.Batch, source string, result *rules.Result) error {
	c := caseFile{Desk: d, source: source, state: &result.State, alerts: d.open[source]}
	for _, change := range result.Changes {
		c.apply(change)
	}
	c.match(result.Findings)
	if len(c.alerts) == 0 {
		return nil
	}
	c.silenced = Silenced(d.config, d.silences, source, d.now) != ""
	slices.SortStableFunc(c.alerts, func(a, b *store.Alert) int { return rules.Rank(a.Rule) - rules.Rank(b.Rule) })
	for _, alert := range c.alerts {
		c.route(alert)
	}
	d.open[source] = slices.DeleteFunc(slices.Clone(c.alerts), func(a *store.Alert) bool { return !a.Open() })
	for _, alert := range c.alerts {
		if c.touched[alert] {
			batch.Alerts = append(batch.Alerts, alert)
		}
	}
	if len(c.news) == 0 {
		return nil
	}
	return c.enqueue(ctx, batch)
}

// caseFile is one source's alerts while they are being planned.
type caseFile struct {
	*Desk
	source   string
	state    *rules.State
	silenced bool
	alerts   []*store.Alert
	touched  map[*store.Alert]bool
	fresh    []*store.Alert // opened in this pass
	news     map[string][]notice.Event
}

func (c *caseFile) touch(alert *store.Alert) {
	if c.touched == nil {
		c.touched = map[*store.Alert]bool{}
	}
	c.touched[alert] = true
}

func (c *caseFile) find(finding rules.Finding) *store.Alert {
	for _, alert := range c.alerts {
		if alert.Open() && alert.Rule == finding.Rule && alert.Field == finding.Field {
			return alert
		}
	}
	return nil
}

func (c *caseFile) apply(change rules.Change) {
	alert := c.find(change.Finding)
	switch {
	case alert == nil && change.Kind == rules.Fired:
		alert = &store.Alert{ID: crawl.NewID(), Source: c.source, Finding: change.Finding, OpenedAt: change.At}
		c.alerts, c.fresh = append(c.alerts, alert), append(c.fresh, alert)
	case alert == nil:
		return
	case change.Kind == rules.Worsened:
		alert.Finding = change.Finding
		worsen(alert)
	case change.Kind == rules.Closed:
		alert.State, alert.ClosedBy, alert.Ending = rules.OK, change.ClosedBy, change.Message
		alert.Message, alert.LastFailure = cmp.Or(alert.LastFailure, alert.Message), ""
		alert.ClosedAt = crawl.Latest(change.At, alert.OpenedAt)
	}
	c.touch(alert)
}

// worsen also ends an acknowledgement, which was given for something milder.
func worsen(alert *store.Alert) {
	alert.Untold = true
	if !alert.AckedAt.IsZero() {
		alert.LapsedAck, alert.AckedAt = alert.AckedAt, time.Time{}
	}
}

// match makes the open alerts agree with the findings, for crawlwatch's own faults and after a lost state.
func (c *caseFile) match(findings []rules.Finding) {
	var firing []*store.Alert
	for _, finding := range findings {
		if finding.State != rules.Firing {
			continue
		}
		if c.find(finding) == nil {
			c.apply(rules.Change{Kind: rules.Fired, At: cmp.Or(finding.FiredAt, finding.Since, c.now), Finding: finding})
		}
		alert := c.find(finding)
		if firing = append(firing, alert); alert.Message != finding.Message || alert.Severity != finding.Severity {
			if finding.Severity == rules.Critical && alert.Severity != rules.Critical {
				worsen(alert)
			}
			alert.Finding = finding
			c.touch(alert)
		}
	}
	by := rules.Corrected
	if c.source == "" {
		by = rules.Mended
	}
	for _, alert := range c.alerts {
		if alert.Open() && !slices.Contains(firing, alert) {
			c.apply(rules.Change{Kind: rules.Closed, ClosedBy: by, At: c.now, Finding: rules.Finding{Rule: alert.Rule, Field: alert.Field}})
		}
	}
}

func (c *caseFile) enqueue(ctx context.Context, batch *store.Batch) error {
	n := notice.Notice{Source: c.source}
	runs, err := c.describe(ctx, &n.Context)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c.news)) {
		n.Events = c.news[name]
		delivery := store.Delivery{Channel: name, Source: c.source, CreatedAt: c.now}
		for i := range n.Events {
			e := &n.Events[i]
			e.Run = runs[e.Alert.RunID].tell(&e.Alert)
			delivery.AlertIDs, delivery.EventIDs = append(delivery.AlertIDs, e.Alert.ID), append(delivery.EventIDs, e.ID)
		}
		if delivery.Body, err = json.Marshal(n); err != nil {
			return err
		}
		batch.Deliveries = append(batch.Deliveries, delivery)
	}
	return nil
}
