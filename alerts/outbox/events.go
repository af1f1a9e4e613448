package outbox

import (
	"context"
	"slices"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
)

// packEvents makes a parcel of each unsent event, for a channel that is no chat. An entry ends with its last one.
func (q *queue) packEvents(ctx context.Context) (parcels []*parcel, err error) {
	receipts := map[string]receipt{}
	for _, waiting := range q.entries {
		for _, e := range waiting.Events {
			receipts[e.ID], err = q.receipt(ctx, &e)
			if err != nil {
				return nil, err
			}
		}
	}
	if q.outlet.Service.Manner == channel.Tracker && q.flooded() {
		q.condense(receipts)
	}
	if q.outlet.Service.Manner == channel.Tracker {
		q.issues, err = q.loadIssues(ctx, receipts)
		if err != nil {
			return nil, err
		}
	}
	for _, waiting := range q.entries {
		events := slices.DeleteFunc(slices.Clone(waiting.Events), func(e notice.Event) bool { return receipts[e.ID] == sent })
		progress := &progress{entry: waiting, left: len(events), fate: store.Sent}
		if len(waiting.Events) == 0 {
			progress.fate = store.Outdated
		}
		if len(events) == 0 {
			if err := q.finish(ctx, progress.fate, waiting.ids...); err != nil {
				return nil, err
			}
		}
		for one := range slices.Chunk(events, 1) {
			parcels = append(parcels, parcelOf(one, func(ctx context.Context) error { return q.deliverEvent(ctx, progress, one[0]) }))
		}
	}
	return parcels, nil
}

// progress is an entry whose events go one by one, between those of others.
type progress struct {
	entry
	left int
	fate store.Fate
}

func (q *queue) deliverEvent(ctx context.Context, p *progress, e notice.Event) error {
	ref, err := q.db.Thread(ctx, e.Alert.ID, q.outlet.Name)
	if err != nil {
		return err
	}
	post, deliver := channel.Post{Notice: &p.Notice, Events: []notice.Event{e}, Thread: channel.Thread{Ref: ref}}, q.deliverPost
	if q.issues != nil && q.outlet.Err == nil {
		deliver = q.deliverToTracker
	}
	fate, err := deliver(ctx, post)
	if err != nil {
		return err
	}
	if fate != store.Sent {
		p.fate = fate
	}
	p.left--
	if p.left > 0 {
		return q.setReceipt(ctx, &e, sent)
	}
	return q.finish(ctx, p.fate, p.ids...)
}

// condense keeps a tracker from paging anyone for the incidents that came and went during an outage.
// Those that the service may have seen stay: the ones that were tried, and those at the head of the queue.
func (q *queue) condense(receipts map[string]receipt) {
	over := map[string]bool{}
	for _, e := range notice.Latest(noticesOf(q.entries)) {
		over[e.Alert.ID] = e.Kind == notice.Blip
	}
	for i, waiting := range q.entries {
		for _, e := range waiting.Events {
			if i == 0 || receipts[e.ID] != "" {
				delete(over, e.Alert.ID)
			}
		}
	}
	for i := range q.entries {
		q.entries[i].Events = slices.DeleteFunc(q.entries[i].Events, func(e notice.Event) bool { return over[e.Alert.ID] })
	}
}
