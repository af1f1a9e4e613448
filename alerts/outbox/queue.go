package outbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/store"
)

const (
	// More waiting messages than this, or than floodPerSource about one source, are a flood.
	floodMessages  = 10
	floodPerSource = 4
	// mostFailures in a row show that a source's messages are at fault, and as many failing sources that the channel is.
	mostFailures = 5
)

// queue is one channel's waiting messages, in order.
type queue struct {
	sender
	channels *channel.Set
	db       *store.Store
	now      time.Time
	// sharesOnly leaves what is past each source's share to a later delivery.
	sharesOnly bool

	entries []entry
	// issues is nil unless the channel is a tracker.
	issues *issues
}

func (q *queue) flooded() bool {
	perSource := map[string]int{}
	for _, n := range q.entries {
		perSource[n.Source]++
		if perSource[n.Source] > floodPerSource {
			return true
		}
	}
	return len(q.entries) > floodMessages
}

// finish records a delivery even if the pass is out of time, since the message has gone.
func (q *queue) finish(ctx context.Context, fate store.Fate, ids ...int64) error {
	return q.db.Finish(context.WithoutCancel(ctx), ids, fate, q.now)
}

func (q *queue) deliver(ctx context.Context) error {
	acks := q.takeAcks()
	incidents, err := q.sortOutIncidents(ctx)
	if err != nil {
		return err
	}
	if err := q.release(ctx); err != nil {
		return err
	}
	q.remove(incidents)
	q.entries = rejoin(q.entries)

	parcels, err := q.pack(ctx)
	if err != nil {
		return err
	}
	// An incident's message says how things stand now, so it must not come before older news of its sources.
	for _, i := range incidents {
		parcels = append(parcels, q.incidentParcel(i))
	}
	for _, entries := range acks {
		parcels = append(parcels, q.ackParcel(entries))
	}
	return q.send(ctx, inTurns(parcels))
}

// release makes the held endings that are about to be sent count as waiting, in case they do not get through.
func (q *queue) release(ctx context.Context) error {
	held := slices.DeleteFunc(slices.Clone(q.entries), func(e entry) bool { return !e.held })
	return q.db.Release(ctx, idsOf(held))
}

// pack divides the entries as this channel wants them.
func (q *queue) pack(ctx context.Context) (parcels []*parcel, err error) {
	if !q.outlet.IsChat() {
		return q.packEvents(ctx)
	}
	if q.flooded() {
		return []*parcel{chatParcel(notice.Latest(noticesOf(q.entries)), q.deliverDigest)}, nil
	}
	for _, e := range q.entries {
		parcels = append(parcels, chatParcel(e.Events, func(ctx context.Context) error { return q.deliverEntry(ctx, &e) }))
	}
	return parcels, nil
}

// send goes on past a message that the service refuses. Only later news of the same alerts waits behind it.
func (q *queue) send(ctx context.Context, parcels []*parcel) (firstErr error) {
	blocked, failures := map[string]bool{}, map[string]int{}
	for _, p := range parcels {
		// After a failure the channel gets no later delivery in this pass.
		if q.sharesOnly && p.lap() > 0 && firstErr == nil {
			break
		}
		source := p.sources[0]
		waits := failures[source] >= mostFailures || slices.ContainsFunc(p.alertIDs, func(id string) bool { return blocked[id] })
		if !waits {
			err := p.send(ctx)
			if err == nil {
				clear(failures)
				continue
			}
			firstErr = cmp.Or(firstErr, err)
			if !errors.Is(err, channel.ErrContent) {
				failures[source]++
			}
			if len(failures) >= mostFailures || !mayConcernOnlyThis(err) {
				break
			}
		}
		for _, id := range p.alertIDs {
			blocked[id] = true
		}
	}
	return firstErr
}

// mayConcernOnlyThis reports whether the service answered, and did not ask us to slow down.
func mayConcernOnlyThis(err error) bool {
	status, answered := errors.AsType[*outbound.StatusError](err)
	return errors.Is(err, channel.ErrContent) || answered && !throttled(status)
}
