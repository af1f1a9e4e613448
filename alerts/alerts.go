// Package alerts decides who hears what, once; delivers it; and pings the dead-man URL.
package alerts

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/outbox"
	"crawlwatch/alerts/plan"
	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// RuleChannel is the rule of a finding about a failing channel, whose name is its field.
const RuleChannel = channel.FaultRule

// Channels returns where alerts go: the config's channels, else ALERT_WEBHOOK_URL, else standard output.
// A channel with several recipients is listed once for each.
func Channels(cfg *config.Config) (channels []*config.Channel) {
	set, _ := channel.OpenAll(cfg, io.Discard) // one that cannot be opened is listed too
	for _, outlet := range set.Routed {
		channels = append(channels, outlet.Channel)
	}
	return channels
}

// Silenced says why a source's alerts are held back, or "" if they are not.
func Silenced(cfg *config.Config, silences []store.Silence, source string, now time.Time) string {
	return plan.Silenced(cfg, silences, source, now)
}

// Acks lists a source's firing findings, each with the acknowledgement that a pass would now leave it with, if any.
// It is given the source's open alerts, which it changes, and the acknowledgements that wait for a pass.
func Acks(result *rules.Result, open []*store.Alert, waiting []store.FindingAck, now time.Time) []store.FindingAck {
	return plan.Acks(result, open, waiting, now)
}

// Farewells returns the messages that end the alerts of a source that is being forgotten, wherever they were told.
// They take the place of its unsent ones.
func Farewells(source string, open []*store.Alert, unsent []store.Delivery, now time.Time) ([]store.Delivery, error) {
	return plan.Farewells(source, open, unsent, now)
}

// ChannelFaults describes each channel whose queue is stuck, as a finding about crawlwatch itself.
func ChannelFaults(ctx context.Context, db *store.Store) ([]finding.Finding, error) {
	return outbox.Stuck(ctx, db)
}

// Dispatcher holds an installation's channels and dead-man URLs.
type Dispatcher struct {
	config   *config.Config
	log      *slog.Logger
	channels *channel.Set
	deadMan  deadMan
	// Wait pauses between tries. It reports false if the context ends first.
	Wait func(context.Context, time.Duration) bool
}

// NewDispatcher resolves every channel's secrets, and makes no request. A channel of type stdout writes to out.
// Beside an error, it returns a dispatcher in which only the parts that the error names fail.
func NewDispatcher(cfg *config.Config, out io.Writer, log *slog.Logger) (*Dispatcher, error) {
	channels, err := channel.OpenAll(cfg, out)
	d := &Dispatcher{config: cfg, log: log, channels: channels, deadMan: newDeadMan(&cfg.Checker), Wait: bounded.Wait}
	return d, errors.Join(d.deadMan.err, err)
}

// Unusable is an error if not one channel could be opened.
func (d *Dispatcher) Unusable() error { return d.channels.Unusable() }

// Test sends a test message to the named channels, or to all, and reports on each.
func (d *Dispatcher) Test(ctx context.Context, names []string, report func(channel string, err error)) error {
	return outbox.Test(ctx, d.channels, d.pacing(), names, report)
}

type (
	// Planner turns one pass's judgements into alerts and queued messages.
	Planner = plan.Planner
	// Outbox delivers the queued messages.
	Outbox = outbox.Outbox
)

// NewPlanner reads the open alerts and the silences.
func (d *Dispatcher) NewPlanner(ctx context.Context, db *store.Store, now time.Time) (*Planner, error) {
	return plan.Load(ctx, db, d.config, d.channels, now)
}

// NewOutbox returns the outbox of a database.
func (d *Dispatcher) NewOutbox(db *store.Store, now time.Time) *Outbox {
	return outbox.New(db, d.channels, d.pacing(), now)
}

func (d *Dispatcher) pacing() outbox.Pacing { return outbox.Pacing{Log: d.log, Wait: d.Wait} }

// Desk is a Planner and an Outbox in one.
type Desk struct {
	*Dispatcher
	*Planner
	*Outbox
}

// NewDesk reads the open alerts and the silences.
func (d *Dispatcher) NewDesk(ctx context.Context, db *store.Store, now time.Time) (*Desk, error) {
	planner, err := d.NewPlanner(ctx, db, now)
	return &Desk{Dispatcher: d, Planner: planner, Outbox: d.NewOutbox(db, now)}, err
}
