package outbox

import (
	"context"
	"slices"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
)

// readdressed returns the unsent messages, once those for a channel that has changed or gone are in today's queues.
func (o *Outbox) readdressed(ctx context.Context) ([]store.Delivery, error) {
	unsent, err := o.db.Unsent(ctx)
	if err != nil {
		return nil, err
	}
	moves, passedOn := map[int64][]string{}, map[string]bool{}
	var outdated []int64
	for _, delivery := range unsent {
		if o.channels.Named(delivery.Channel) != nil {
			continue
		}
		names := o.channels.Current(delivery.Channel)
		if len(names) == 0 {
			names, err = o.heirs(ctx, &delivery, passedOn)
		}
		if err != nil {
			return nil, err
		}
		if len(names) == 0 {
			outdated = append(outdated, delivery.ID)
		} else {
			moves[delivery.ID] = names
		}
	}
	if len(moves) == 0 && len(outdated) == 0 {
		return unsent, nil
	}
	if err := o.db.Redirect(ctx, moves); err != nil {
		return nil, err
	}
	if err := o.db.Finish(ctx, outdated, store.Outdated, o.now); err != nil {
		return nil, err
	}
	return o.db.Unsent(ctx)
}

// heirs take a message for a channel that the config no longer has. Today's channels have been told of every
// open alert, so only news of an alert that is over is passed on, and only if none of them has a copy of it.
func (o *Outbox) heirs(ctx context.Context, delivery *store.Delivery, passedOn map[string]bool) ([]string, error) {
	events := noticeOf(*delivery).Events
	i := slices.IndexFunc(events, func(e notice.Event) bool { return e.Kind.Ends() })
	if i < 0 || passedOn[events[i].ID] {
		return nil, nil
	}
	passedOn[events[i].ID] = true
	copies, err := o.db.Copies(ctx, delivery)
	for _, other := range copies {
		if slices.Contains(other.EventIDs, events[i].ID) && len(o.channels.Current(other.Channel)) > 0 {
			return nil, nil
		}
	}
	return o.channels.FirstToHear(&events[i].Alert), err
}
