package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"crawlwatch/alerts/internal/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

const (
	// RuleChannel is the rule of a finding about a failing channel, whose name is its field.
	RuleChannel = "channel"
	// channelLimit is how long a pass spends on one channel. The rest waits for the next pass.
	channelLimit = 3 * time.Minute
)

// Deliver works through every channel's queue at once, apart from the channels named in skip.
// A channel that fails is no error here: it shows in Faults and Unheard.
func (d *Desk) Deliver(ctx context.Context, skip ...string) error {
	waiting, err := d.db.Waiting(ctx)
	if err != nil {
		return err
	}
	couriers := map[string]*courier{}
	for _, delivery := range waiting {
		var n notice.Notice
		if err := json.Unmarshal(delivery.Body, &n); err != nil || len(n.Events) == 0 {
			n = unreadableNotice(delivery)
		}
		if d.outlets[delivery.Channel] == nil {
			if delivery.Channel, err = d.rehome(ctx, delivery, &n); err != nil {
				return err
			}
		}
		if delivery.Channel == "" || slices.Contains(skip, delivery.Channel) {
			continue
		}
		if couriers[delivery.Channel] == nil {
			couriers[delivery.Channel] = &courier{sender: sender{Dispatcher: d.Dispatcher, outlet: d.outlets[delivery.Channel]}, db: d.db, now: d.now}
		}
		c := couriers[delivery.Channel]
		c.ids, c.notices = append(c.ids, delivery.ID), append(c.notices, n)
	}

	failures := make(chan error, len(couriers))
	var running sync.WaitGroup
	for name, c := range couriers {
		running.Go(func() {
			limited, cancel := context.WithTimeout(ctx, channelLimit)
			defer cancel()
			err := c.deliver(limited)
			if outOfTime := limited.Err() != nil && c.posts > 0; err != nil && !outOfTime {
				failures <- d.db.NoteFailure(ctx, name, text.Clip(text.Line(secret.Scrub(err.Error())), 300))
			}
		})
	}
	running.Wait()
	for len(failures) > 0 {
		err = errors.Join(err, <-failures)
	}
	return err
}

func unreadableNotice(delivery store.Delivery) notice.Notice {
	alert := store.Alert{ID: crawl.NewID(), Source: delivery.Source, OpenedAt: delivery.CreatedAt, Finding: rules.Finding{
		Rule: "outbox", Severity: rules.Warning, Title: "a queued message was damaged", Message: "See crawl-checker status for how this source stands.",
	}}
	return notice.Notice{Source: delivery.Source, Events: []notice.Event{{ID: alert.ID, Kind: notice.Fired, Alert: alert}}}
}

// rehome handles a message for a channel that the config no longer has. Today's channels have
// been told of every open alert, so only news of an alert that is over is passed on.
func (d *Desk) rehome(ctx context.Context, delivery store.Delivery, n *notice.Notice) (channel string, err error) {
	if i := slices.IndexFunc(n.Events, func(e notice.Event) bool { return e.Kind.Ends() }); i >= 0 {
		if names := (&caseFile{Desk: d, source: n.Source}).firstToHear(&n.Events[i].Alert); len(names) > 0 {
			return names[0], d.db.Redirect(ctx, delivery.ID, names[0])
		}
	}
	return "", d.db.Finish(ctx, []int64{delivery.ID}, store.Outdated, d.now)
}

// Unheard is an error if any piece of news has reached none of its channels.
func (d *Desk) Unheard(ctx context.Context) error {
	waiting, err := d.db.Waiting(ctx)
	if err != nil || len(waiting) == 0 {
		return err
	}
	heard, err := d.db.HeardEvents(ctx)
	if err != nil {
		return err
	}
	unheard, cause := 0, "there was no time left in this pass"
	for _, delivery := range waiting {
		if slices.ContainsFunc(delivery.EventIDs, func(id string) bool { return !heard[id] }) {
			if unheard++; delivery.LastError != "" {
				cause = "channel " + delivery.Channel + ": " + delivery.LastError
			}
		}
	}
	if unheard == 0 {
		return nil
	}
	return fmt.Errorf("%s could not be delivered and will be tried again; %s", text.Plural(unheard, "message"), cause)
}

// ChannelFaults describes each channel whose queue is stuck, as a finding about crawlwatch itself.
func ChannelFaults(ctx context.Context, db *store.Store) (faults []rules.Finding, err error) {
	backlogs, err := db.Backlogs(ctx)
	for _, b := range backlogs {
		if b.LastError != "" {
			message := fmt.Sprintf("%s waiting since %s; the last error was: %s.", text.Plural(b.Waiting, "message"), text.Moment(b.Since), b.LastError)
			faults = append(faults, channelFault(b.Channel, b.Waiting, message))
		}
	}
	return faults, err
}

// Unopened describes each channel that cannot be used in this environment, whether or not a message waits for it.
func (d *Desk) Unopened() (faults []rules.Finding) {
	for _, o := range d.routed {
		if o.openErr != nil {
			faults = append(faults, channelFault(o.Name, 0, text.Clip(secret.Scrub(o.openErr.Error()), 300)+"."))
		}
	}
	return faults
}

func channelFault(name string, waiting int, message string) rules.Finding {
	return rules.Finding{
		Rule: RuleChannel, Field: name, State: rules.Firing, Severity: rules.Warning, Value: new(float64(waiting)),
		Title: "channel " + name + " is failing", Message: message, Advice: "Check its URL and credentials with crawl-checker test-alert.",
	}
}
