package outbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"crawlwatch/alerts/internal/channel"
	"crawlwatch/alerts/internal/notice"
	"crawlwatch/internal/outbound"
	"crawlwatch/internal/store"
)

const (
	// More waiting messages than this, or than floodPerSource about one source, are a flood.
	floodMessages  = 10
	floodPerSource = 4
	// mostFailures in a row show that the channel is at fault, and not the messages.
	mostFailures = 5
)

// queue is one channel's waiting messages, in order.
type queue struct {
	sender
	db  *store.Store
	now time.Time

	entries []entry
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
	incidents, err := q.sortOutIncidents(ctx)
	if err != nil {
		return err
	}
	if err := q.release(ctx); err != nil {
		return err
	}
	q.remove(incidents)
	q.entries = rejoin(q.entries)

	// An incident's message says how things stand now, so it must not come before older news of its sources.
	err = q.deliverSources(ctx)
	if err != nil && !mayConcernOnlyThis(err) {
		return err
	}
	return cmp.Or(err, q.deliverIncidents(ctx, incidents))
}

// release makes the held endings that are about to be sent count as waiting, in case they do not get through.
func (q *queue) release(ctx context.Context) error {
	held := slices.DeleteFunc(slices.Clone(q.entries), func(e entry) bool { return !e.held })
	return q.db.Release(ctx, idsOf(held))
}

func (q *queue) deliverSources(ctx context.Context) error {
	flooded := q.flooded()
	if flooded && q.outlet.IsChat() {
		return q.deliverDigest(ctx)
	}
	if flooded && q.outlet.Service.Manner == channel.Tracker {
		q.condense()
	}
	return q.deliverEach(ctx)
}

// deliverEach goes on past a message that the service refuses. Only later news of the same alerts waits behind it.
func (q *queue) deliverEach(ctx context.Context) (firstErr error) {
	blocked, failures := map[string]bool{}, 0
	for i := range q.entries {
		n := &q.entries[i].Notice
		if slices.ContainsFunc(n.Events, func(e notice.Event) bool { return blocked[e.Alert.ID] }) {
			block(blocked, n)
			continue
		}
		fate, err := q.deliverNotice(ctx, n)
		if err == nil {
			failures = 0
			if err := q.finish(ctx, fate, q.entries[i].ids...); err != nil {
				return err
			}
			continue
		}
		firstErr = cmp.Or(firstErr, err)
		block(blocked, n)
		if !errors.Is(err, channel.ErrContent) {
			failures++
		}
		if failures >= mostFailures || !mayConcernOnlyThis(err) {
			break
		}
	}
	return firstErr
}

func block(blocked map[string]bool, n *notice.Notice) {
	for _, e := range n.Events {
		blocked[e.Alert.ID] = true
	}
}

// mayConcernOnlyThis reports whether the service answered, and did not ask us to slow down.
func mayConcernOnlyThis(err error) bool {
	status, answered := errors.AsType[*outbound.StatusError](err)
	return errors.Is(err, channel.ErrContent) || answered && !throttled(status)
}

func (q *queue) deliverDigest(ctx context.Context) error {
	message, events := notice.Digest(noticesOf(q.entries))
	_, short, err := q.post(ctx, channel.Post{Message: message, Events: events})
	if err != nil {
		return err
	}
	shown := q.outlet.Service.LinesShown(message) - 1 // the first line has the totals
	if short {
		shown = min(len(events), notice.ShortEvents)
	}
	named := map[string]bool{}
	for _, e := range events[:shown] {
		named[e.Alert.ID] = true
	}
	fates := map[store.Fate][]int64{}
	for _, n := range q.entries {
		fate := store.Counted
		if slices.ContainsFunc(n.Events, func(e notice.Event) bool { return named[e.Alert.ID] }) {
			fate = store.Summarised
		}
		fates[fate] = append(fates[fate], n.ids...)
	}
	for fate, ids := range fates {
		err = errors.Join(err, q.finish(ctx, fate, ids...))
	}
	return err
}

// condense keeps a tracker from paging anyone for the incidents that came and went during an outage.
// Those at the head of the queue stay, since the service may have seen them.
func (q *queue) condense() {
	over := map[string]bool{}
	for _, e := range notice.Latest(noticesOf(q.entries)) {
		over[e.Alert.ID] = e.Kind == notice.Blip
	}
	for _, e := range q.entries[0].Events {
		delete(over, e.Alert.ID)
	}
	for i := range q.entries {
		q.entries[i].Events = slices.DeleteFunc(q.entries[i].Events, func(e notice.Event) bool { return over[e.Alert.ID] })
	}
}

// divide splits a notice into the posts that this channel wants.
func (q *queue) divide(ctx context.Context, n *notice.Notice) (posts []channel.Post, err error) {
	manner := q.outlet.Service.Manner
	for _, e := range n.Events {
		var ref string
		if manner != channel.Chat {
			ref, err = q.db.Thread(ctx, e.Alert.ID, q.outlet.Name)
		}
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(posts, func(p channel.Post) bool { return q.outlet.IsChat() && p.Ref == ref })
		if i < 0 {
			i = len(posts)
			posts = append(posts, channel.Post{Notice: n, Thread: channel.Thread{Ref: ref}})
		}
		posts[i].Events = append(posts[i].Events, e)
	}
	return posts, nil
}

func (q *queue) deliverNotice(ctx context.Context, n *notice.Notice) (store.Fate, error) {
	if len(n.Events) == 0 {
		return store.Outdated, nil
	}
	if err := q.bequeathThreads(ctx, n.Events); err != nil {
		return "", err
	}
	posts, err := q.divide(ctx, n)
	if err != nil {
		return "", err
	}
	fate := store.Sent
	for _, post := range posts {
		short, err := q.deliverPost(ctx, post, len(posts) > 1)
		if err != nil {
			return "", err
		}
		if short {
			fate = store.SentShort
		}
	}
	return fate, nil
}

// deliverPost leaves a receipt for one of several posts, so that a failure of a later one does not repeat it.
func (q *queue) deliverPost(ctx context.Context, post channel.Post, withReceipt bool) (short bool, err error) {
	first := post.Events[0]
	receipt := q.outlet.Name + "\n" + first.ID
	if withReceipt {
		sent, err := q.db.Thread(ctx, first.Alert.ID, receipt)
		if err != nil || sent != "" {
			return false, err
		}
	}
	if post.Ref != "" && slices.ContainsFunc(post.Events, func(e notice.Event) bool { return e.Kind.Ends() }) {
		post.Thread, err = q.threadAfter(ctx, post.Ref, post.Events)
		if err != nil {
			return false, err
		}
	}
	post.Message = post.Notice.Message(post.Events)
	ref, short, err := q.post(ctx, post)
	if err != nil {
		return false, err
	}

	ctx = context.WithoutCancel(ctx) // the message has gone
	if ref != "" && ref != post.Ref {
		for _, e := range post.Events {
			err = errors.Join(err, q.db.SetThread(ctx, e.Alert.ID, q.outlet.Name, ref))
		}
	}
	if withReceipt && err == nil {
		err = q.db.SetThread(ctx, first.Alert.ID, receipt, string(store.Sent))
	}
	return short, err
}
