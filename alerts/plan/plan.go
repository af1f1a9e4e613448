// Package plan turns one pass's judgements into alerts and queued messages. It sends and stores nothing.
package plan

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// Planner holds what a pass knows of the alerts.
type Planner struct {
	db        *store.Store
	config    *config.Config
	channels  *channel.Set
	now       time.Time
	silences  []store.Silence
	open      map[string][]*store.Alert     // by source
	acks      map[string][]store.FindingAck // by source
	incidents map[likeness]store.Incident
	// undelivered lists, by alert, the channels that left the config while news of it waited for them.
	undelivered map[string][]string
	unrouted    []*store.Alert
}

// Load reads the open alerts, the acknowledgements that wait for a pass, and the silences.
func Load(ctx context.Context, db *store.Store, cfg *config.Config, channels *channel.Set, now time.Time) (*Planner, error) {
	p := &Planner{
		db: db, config: cfg, channels: channels, now: now,
		open: map[string][]*store.Alert{}, incidents: map[likeness]store.Incident{},
	}
	open, err := db.OpenAlerts(ctx)
	if err != nil {
		return nil, err
	}
	for _, alert := range open {
		p.open[alert.Source] = append(p.open[alert.Source], alert)
		p.noteIncident(alert.Incident)
	}
	if err := p.loadUndelivered(ctx); err != nil {
		return nil, err
	}
	p.acks, err = db.FindingAcks(ctx)
	if err != nil {
		return nil, err
	}
	p.silences, err = db.Silences(ctx, now)
	return p, err
}

// Plan adds to a batch what follows from a source's judgement. The empty source is crawlwatch itself.
func (p *Planner) Plan(ctx context.Context, batch *store.Batch, source string, result *rules.Result) error {
	s := sourcePlan{Planner: p, source: source, state: &result.State, alerts: p.open[source]}
	s.follow(result)
	s.settleAcks(batch, result.Findings)
	if len(s.alerts) == 0 {
		return nil
	}

	s.silenced = Silenced(p.config, p.silences, source, p.now) != ""
	slices.SortStableFunc(s.alerts, func(a, b *store.Alert) int { return rules.Rank(a.Rule) - rules.Rank(b.Rule) })
	for _, alert := range s.alerts {
		if err := s.regroup(ctx, alert); err != nil {
			return err
		}
	}
	for _, alert := range s.alerts {
		s.route(alert)
	}
	p.open[source] = slices.DeleteFunc(slices.Clone(s.alerts), func(a *store.Alert) bool { return !a.Open() })
	for _, alert := range s.alerts {
		if s.changed[alert] {
			batch.Alerts = append(batch.Alerts, alert)
		}
	}
	if len(s.news) == 0 {
		return nil
	}
	return s.enqueue(ctx, batch)
}

// sourcePlan is one source's alerts while they are being planned.
type sourcePlan struct {
	*Planner
	source   string
	state    *rules.State
	silenced bool
	alerts   []*store.Alert
	changed  map[*store.Alert]bool
	fresh    []*store.Alert            // opened in this pass
	ended    []*store.Part             // closed in this pass
	news     map[string][]notice.Event // by channel
}

func (s *sourcePlan) noteChanged(alert *store.Alert) {
	if s.changed == nil {
		s.changed = map[*store.Alert]bool{}
	}
	s.changed[alert] = true
}

func (s *sourcePlan) enqueue(ctx context.Context, batch *store.Batch) error {
	runs, err := s.runsBehind(ctx, batch)
	if err != nil {
		return err
	}
	n := notice.Notice{Source: s.source, Context: s.context(runs), RemindEvery: s.config.Source(s.source).RemindEvery}
	for _, name := range slices.Sorted(maps.Keys(s.news)) {
		n.Events = s.news[name]
		for i := range n.Events {
			e := &n.Events[i]
			run := runs[e.Alert.RunID]
			e.Run = s.describeRun(run, &e.Alert)
			e.QuotesError = quotesError(&e.Alert, run)
		}
		parts := []notice.Notice{n}
		if s.channels.Named(name).IsChat() {
			parts = splitByIncident(n)
		}
		for _, part := range parts {
			delivery, err := s.delivery(name, part)
			if err != nil {
				return err
			}
			batch.Deliveries = append(batch.Deliveries, delivery)
		}
	}
	return nil
}

func (s *sourcePlan) delivery(name string, n notice.Notice) (delivery store.Delivery, err error) {
	delivery = store.Delivery{Channel: name, Source: s.source, CreatedAt: s.now}
	for _, e := range n.Events {
		delivery.AlertIDs = append(delivery.AlertIDs, e.Alert.ID)
		delivery.EventIDs = append(delivery.EventIDs, e.ID)
	}
	delivery.Body, err = json.Marshal(n)
	return delivery, err
}
