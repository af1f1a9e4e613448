package outbox

import (
	"context"
	"slices"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
)

// sortOutIncidents settles the news that a chat need not hear now, and returns the incidents that it must hear of.
func (q *queue) sortOutIncidents(ctx context.Context) (due []*incident, err error) {
	if !q.outlet.IsChat() || !slices.ContainsFunc(q.entries, func(e entry) bool { return e.IncidentID != "" }) {
		return nil, nil
	}
	open, err := q.db.OpenAlerts(ctx)
	if err != nil {
		return nil, err
	}
	var settled []*incident
	hasHeard := func(alert *store.Alert) bool { return q.channels.HasHeard(q.outlet.Name, alert) }
	for _, i := range incidentsIn(q.entries, open, hasHeard) {
		if err := i.recall(ctx, q.db, q.outlet.Name); err != nil {
			return nil, err
		}
		if !i.shared() {
			continue
		}
		if i.due(q.now) {
			due = append(due, i)
			continue
		}
		if err := q.settle(ctx, i); err != nil {
			return nil, err
		}
		settled = append(settled, i)
	}
	q.remove(settled)
	if len(due) > floodMessages {
		return nil, nil // their entries go into the digest
	}
	return due, nil
}

// remove takes the entries of incidents out of the queue.
func (q *queue) remove(incidents []*incident) {
	taken := map[int64]bool{}
	for _, i := range incidents {
		for _, id := range idsOf(i.entries) {
			taken[id] = true
		}
	}
	q.entries = slices.DeleteFunc(q.entries, func(e entry) bool { return taken[e.ids[0]] })
}

// settle holds what is for an incident's next message, and lets the one that the chat has had stand for the rest.
func (q *queue) settle(ctx context.Context, i *incident) error {
	var waiting, others []int64
	unnamed := map[string]bool{}
	for _, e := range i.entries {
		if !e.waits() {
			others = append(others, e.ids...)
		} else if !e.held {
			waiting = append(waiting, e.ids...)
		}
		unnamed[e.Source] = unnamed[e.Source] || e.isGuess()
	}
	if err := q.db.Hold(ctx, waiting); err != nil || len(others) == 0 {
		return err
	}
	told := slices.DeleteFunc(slices.Clone(i.members), func(alert *store.Alert) bool { return unnamed[alert.Source] })
	if err := q.db.SetIncidentReceipt(ctx, told, q.outlet.Name, i.told); err != nil {
		return err
	}
	return q.finish(ctx, store.Joined, others...)
}

// incidentParcel names no alert, since news that one source's refusal holds back must not hold back the others'.
func (q *queue) incidentParcel(i *incident) *parcel {
	p := chatParcel(notice.Latest(noticesOf(i.entries)), func(ctx context.Context) error { return q.deliverIncident(ctx, i) })
	p.alertIDs = nil
	return p
}

func (q *queue) deliverIncident(ctx context.Context, i *incident) error {
	events := notice.Latest(noticesOf(i.entries))
	ended, err := q.endedThreads(ctx, events)
	if err != nil {
		return err
	}
	own := channel.Thread{Ref: i.told.Thread, Over: len(i.failing) == 0, Recovered: allRecovered(events)}
	thread, short, err := q.post(ctx, channel.Post{Message: i.message(), Events: events, Thread: own, Ended: ended})
	if err != nil {
		return err
	}
	if short { // which names no incident, so the chat does not know of one by it
		return q.finish(ctx, store.SentShort, idsOf(i.entries)...)
	}

	// A crash between these two writes repeats the message, and never loses the next.
	if err := q.finish(ctx, store.Grouped, idsOf(i.entries)...); err != nil {
		return err
	}
	return q.db.SetIncidentReceipt(context.WithoutCancel(ctx), i.members, q.outlet.Name, i.receipt(q.now, thread))
}
