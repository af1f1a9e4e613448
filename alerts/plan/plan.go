// Package plan turns one pass's judgements into alerts and queued messages. It sends and stores nothing.
package plan

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// Planner holds what a pass knows of the alerts.
type Planner struct {
	db        *store.Store
	config    *config.Config
	channels  *channel.Set
	now       time.Time
	pass      int64
	silences  []store.Silence
	open      map[string][]*store.Alert     // by source
	acks      map[string][]store.FindingAck // by source
	incidents map[likeness]store.Incident
	// undelivered lists, by alert, the channels that left the config while news of it waited for them.
	undelivered map[string][]string
	unrouted    []*store.Alert
	// plans are of the sources that have alerts. The first few have been routed.
	plans  []*sourcePlan
	routed int
}

// Load reads the open alerts, the acknowledgements that wait for a pass, and the silences.
func Load(ctx context.Context, db *store.Store, cfg *config.Config, channels *channel.Set, now time.Time) (*Planner, error) {
	p := &Planner{
		db: db, config: cfg, channels: channels, now: now,
		open: map[string][]*store.Alert{}, incidents: map[likeness]store.Incident{},
	}
	previous, err := db.LastPass(ctx)
	if err != nil {
		return nil, err
	}
	p.pass = previous.Number + 1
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

// Plan has a source's alerts follow its judgement. The empty source is crawlwatch itself.
func (p *Planner) Plan(batch *store.Batch, source string, result *rules.Result) {
	s := &sourcePlan{Planner: p, source: source, state: &result.State, alerts: p.open[source]}
	s.follow(result)
	s.settleAcks(batch, result.Findings)
	if len(s.alerts) == 0 {
		return
	}
	s.silenced = Silenced(p.config, p.silences, source, p.now) != ""
	slices.SortStableFunc(s.alerts, func(a, b *store.Alert) int { return rules.Rank(a.Rule) - rules.Rank(b.Rule) })
	p.open[source] = slices.DeleteFunc(slices.Clone(s.alerts), func(a *store.Alert) bool { return !a.Open() })
	p.plans = append(p.plans, s)
}

// Finish adds the alerts and their messages to a batch, which may then be committed.
// It takes many sources at once, since what one is told depends on which others broke with it.
func (p *Planner) Finish(ctx context.Context, batch *store.Batch) error {
	unrouted := p.plans[p.routed:]
	p.routed = len(p.plans)
	if err := p.group(ctx, unrouted); err != nil {
		return err
	}
	for _, s := range unrouted {
		for _, alert := range s.alerts {
			s.route(alert)
		}
		if err := errors.Join(s.enqueue(ctx, batch), s.enqueueAcks(batch)); err != nil {
			return err
		}
	}
	for _, s := range p.plans {
		for _, alert := range s.alerts {
			if s.changed[alert] {
				batch.Alerts = append(batch.Alerts, alert)
			}
		}
		clear(s.changed)
	}
	return nil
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
	acked    []alertAck                // taken in by this pass
	news     map[string][]notice.Event // by channel
}

func (s *sourcePlan) noteChanged(alert *store.Alert) {
	if s.changed == nil {
		s.changed = map[*store.Alert]bool{}
	}
	s.changed[alert] = true
}

func (s *sourcePlan) enqueue(ctx context.Context, batch *store.Batch) error {
	if len(s.news) == 0 {
		return nil
	}
	runs, err := s.runsBehind(ctx, batch)
	if err != nil {
		return err
	}
	n := notice.Notice{Source: s.source, Context: s.context(), RemindEvery: s.config.Source(s.source).RemindEvery}
	for _, name := range slices.Sorted(maps.Keys(s.news)) {
		n.Events = s.news[name]
		for i := range n.Events {
			e := &n.Events[i]
			if run := runs[e.Alert.RunID]; run != nil {
				e.Clue, e.HeldBack = clue(&e.Alert, run), run.HeldBack == crawl.HeldBad
			}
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
