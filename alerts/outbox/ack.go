package outbox

import (
	"cmp"
	"context"
	"slices"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
)

// takeAcks takes the acknowledgements out of the queue. The entries of one, which may be of many sources, stay together.
func (q *queue) takeAcks() (acks [][]entry) {
	q.entries = slices.DeleteFunc(q.entries, func(e entry) bool {
		if !e.has(notice.Acknowledged) {
			return false
		}
		i := slices.IndexFunc(acks, func(same []entry) bool { return same[0].Events[0].Alert.AckedAt.Equal(e.Events[0].Alert.AckedAt) })
		if i < 0 {
			i, acks = len(acks), append(acks, nil)
		}
		acks[i] = append(acks[i], e)
		return true
	})
	return acks
}

func (q *queue) ackParcel(entries []entry) *parcel {
	p := parcelOf(eventsOf(entries), func(ctx context.Context) error { return q.deliverAck(ctx, entries) })
	p.urgent = false // it must not pass the alerts whose threads it goes into
	return p
}

// deliverAck posts once to each thread. It is too late for an alert that has ended while it waited.
func (q *queue) deliverAck(ctx context.Context, entries []entry) error {
	open, err := q.db.OpenAlerts(ctx)
	if err != nil {
		return err
	}
	shared, err := q.incidentThreads(ctx, open)
	if err != nil {
		return err
	}
	current := map[string]*store.Alert{}
	for _, alert := range open {
		current[alert.ID] = alert
	}
	var refs []string
	var outdated []int64
	byRef := map[string][]entry{}
	for _, e := range entries {
		alert := current[e.Events[0].Alert.ID]
		if alert == nil {
			outdated = append(outdated, e.ids...)
			continue
		}
		own, err := q.db.Thread(ctx, alert.ID, q.outlet.Name)
		if err != nil {
			return err
		}
		ref := cmp.Or(shared[alert.Incident.ID], own)
		if ref == "" && !q.outlet.IsChat() { // there is no issue to say it in
			outdated = append(outdated, e.ids...)
			continue
		}
		if byRef[ref] == nil {
			refs = append(refs, ref)
		}
		byRef[ref] = append(byRef[ref], e)
	}
	for _, ref := range refs {
		events := eventsOf(byRef[ref])
		if _, _, err := q.post(ctx, channel.Post{Message: notice.Acknowledgement(events), Events: events, Thread: channel.Thread{Ref: ref}}); err != nil {
			return err
		}
		if err := q.finish(ctx, store.Sent, idsOf(byRef[ref])...); err != nil {
			return err
		}
	}
	return q.finish(ctx, store.Outdated, outdated...)
}

// incidentThreads maps the incidents that have a thread of their own to that.
func (q *queue) incidentThreads(ctx context.Context, open []*store.Alert) (map[string]string, error) {
	threads := map[string]string{}
	for _, alert := range open {
		if id := alert.Incident.ID; id != "" && threads[id] == "" && q.outlet.Service.Manner == channel.Threaded {
			receipt, err := q.db.IncidentReceipt(ctx, alert, q.outlet.Name)
			if err != nil {
				return nil, err
			}
			threads[id] = receipt.Thread
		}
	}
	return threads, nil
}

func eventsOf(entries []entry) (events []notice.Event) {
	for _, e := range entries {
		events = append(events, e.Events...)
	}
	return events
}
