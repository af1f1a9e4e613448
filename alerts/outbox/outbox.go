// Package outbox delivers the queued messages.
// Each is marked sent only after it has gone, so a crash repeats it and never loses it.
package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

const (
	// channelLimit is how long a delivery spends on one channel. The rest waits for the next.
	channelLimit = 3 * time.Minute
	causeBytes   = 300
)

// Outbox is every channel's queue.
type Outbox struct {
	db       *store.Store
	channels *channel.Set
	pacing   Pacing
	now      time.Time
}

// New returns the outbox of a database.
func New(db *store.Store, channels *channel.Set, pacing Pacing, now time.Time) *Outbox {
	return &Outbox{db: db, channels: channels, pacing: pacing, now: now}
}

// Deliver works through every channel's queue at once, apart from the channels named in skip.
// A channel that fails is no error here: it shows in Stuck and Unheard.
func (o *Outbox) Deliver(ctx context.Context, skip ...string) error {
	return o.DeliverWithin(ctx, channelLimit, skip...)
}

// DeliverWithin is Deliver for a caller that may have less time.
func (o *Outbox) DeliverWithin(ctx context.Context, limit time.Duration, skip ...string) error {
	return o.deliver(ctx, min(limit, channelLimit), false, skip)
}

// DeliverShares is Deliver for each source's first few messages, so that a flood holds up no news that is still to be found.
func (o *Outbox) DeliverShares(ctx context.Context, skip ...string) error {
	return o.deliver(ctx, channelLimit, true, skip)
}

func (o *Outbox) deliver(ctx context.Context, limit time.Duration, sharesOnly bool, skip []string) error {
	queues, err := o.queues(ctx)
	if err != nil {
		return err
	}
	errs := make([]error, len(queues))
	var running sync.WaitGroup
	for i, q := range queues {
		q.sharesOnly = sharesOnly
		if !slices.Contains(skip, q.outlet.Name) {
			running.Go(func() { errs[i] = o.drain(ctx, q, limit) })
		}
	}
	running.Wait()
	return errors.Join(errs...)
}

func (o *Outbox) drain(ctx context.Context, q *queue, limit time.Duration) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := q.deliver(limited)
	onlySlow := limited.Err() != nil && q.posts > 0
	if err == nil || onlySlow {
		return o.db.ClearFailure(ctx, q.outlet.Name)
	}
	return o.db.NoteFailure(ctx, q.outlet.Name, text.Clip(text.Line(secret.Scrub(err.Error())), causeBytes))
}

// queues sorts the unsent messages by channel.
func (o *Outbox) queues(ctx context.Context) (queues []*queue, err error) {
	unsent, err := o.readdressed(ctx)
	if err != nil {
		return nil, err
	}
	for _, delivery := range unsent {
		outlet := o.channels.Named(delivery.Channel)
		if outlet == nil {
			continue // it has been queued since, by a program with another config
		}
		i := slices.IndexFunc(queues, func(q *queue) bool { return q.outlet.Name == outlet.Name })
		if i < 0 {
			i = len(queues)
			queues = append(queues, &queue{sender: sender{Pacing: o.pacing, outlet: outlet}, channels: o.channels, db: o.db, now: o.now})
		}
		queues[i].entries = append(queues[i].entries, entry{
			Notice: noticeOf(delivery), ids: []int64{delivery.ID}, queuedAt: delivery.CreatedAt, held: delivery.Fate == store.Held,
		})
	}
	return queues, nil
}

// noticeOf stands in for a message that is damaged, so that it is not lost in silence.
func noticeOf(delivery store.Delivery) (n notice.Notice) {
	if json.Unmarshal(delivery.Body, &n) == nil && len(n.Events) > 0 {
		n.Rename(delivery.Source)
		return n
	}
	alert := store.Alert{ID: crawl.NewID(), Source: delivery.Source, OpenedAt: delivery.CreatedAt, Finding: finding.Finding{
		Rule: "outbox", Severity: finding.Warning,
		Title: "a queued message was damaged", Message: "See crawl-checker status for how this source stands.",
	}}
	return notice.Notice{Source: delivery.Source, Events: []notice.Event{{ID: alert.ID, Kind: notice.Fired, Alert: alert}}}
}

// Unheard is an error if any piece of news has reached none of its channels.
func (o *Outbox) Unheard(ctx context.Context) error {
	waiting, err := o.db.Waiting(ctx)
	if err != nil || len(waiting) == 0 {
		return err
	}
	heard, err := o.db.HeardEvents(ctx)
	if err != nil {
		return err
	}
	if err := o.addPastFaults(ctx, waiting, heard); err != nil {
		return err
	}
	unheard, cause := 0, "there was no time left in this pass"
	for _, delivery := range waiting {
		if !slices.ContainsFunc(delivery.EventIDs, func(id string) bool { return !heard[id] }) {
			continue
		}
		unheard++
		if delivery.LastError != "" {
			cause = "channel " + delivery.Channel + ": " + delivery.LastError
		}
	}
	if unheard == 0 {
		return nil
	}
	return fmt.Errorf("%s could not be delivered and will be tried again; %s", text.Plural(unheard, "message"), cause)
}

// addPastFaults counts as heard the news of a channel's fault that is over. That channel was never to be told,
// so beside one that is dead for good, the news would withhold every ping.
func (o *Outbox) addPastFaults(ctx context.Context, waiting []store.Delivery, heard map[string]bool) error {
	open, err := o.db.OpenAlertsOf(ctx, "")
	for _, delivery := range waiting {
		if delivery.Source != "" {
			continue
		}
		for _, e := range noticeOf(delivery).Events {
			goesOn := slices.ContainsFunc(open, func(alert *store.Alert) bool { return alert.ID == e.Alert.ID })
			if e.Alert.Rule == channel.FaultRule && !goesOn {
				heard[e.ID] = true
			}
		}
	}
	return err
}

// Stuck describes each channel whose queue is stuck, as a finding about crawlwatch itself.
func Stuck(ctx context.Context, db *store.Store) (faults []finding.Finding, err error) {
	backlogs, err := db.Backlogs(ctx)
	for _, b := range backlogs {
		if b.LastError != "" {
			message := fmt.Sprintf("%s waiting since %s; the last error was: %s.",
				text.Plural(b.Waiting, "message"), text.Moment(b.Since), b.LastError)
			faults = append(faults, fault(b.Channel, b.Waiting, message))
		}
	}
	return faults, err
}

// Unopened describes each channel that cannot be used in this environment, whether or not a message waits for it.
func (o *Outbox) Unopened() (faults []finding.Finding) {
	for _, outlet := range o.channels.Routed {
		if outlet.Err != nil {
			faults = append(faults, fault(outlet.Name, 0, text.Clip(secret.Scrub(outlet.Err.Error()), causeBytes)+"."))
		}
	}
	return faults
}

func fault(name string, waiting int, message string) finding.Finding {
	return finding.Finding{
		Rule: channel.FaultRule, Field: name, State: finding.Firing, Severity: finding.Warning, Value: new(float64(waiting)),
		Title: "channel " + name + " is failing", Message: message,
		Advice: "Check its URL and credentials with crawl-checker test-alert.",
	}
}
