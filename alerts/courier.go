package alerts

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

// courier works through one channel's queue, in order.
type courier struct {
	sender
	db  *store.Store
	now time.Time

	ids     []int64
	notices []notice.Notice
}

func (c *courier) chat() bool {
	return c.outlet.service.Manner == channel.Chat || c.outlet.service.Manner == channel.Threaded
}

func (c *courier) flooded() bool {
	perSource := map[string]int{}
	for _, n := range c.notices {
		if perSource[n.Source]++; perSource[n.Source] > floodPerSource {
			return true
		}
	}
	return len(c.notices) > floodMessages
}

// finish records a delivery even if the pass is out of time, since the message has gone.
func (c *courier) finish(ctx context.Context, fate store.Fate, ids ...int64) error {
	return c.db.Finish(context.WithoutCancel(ctx), ids, fate, c.now)
}

func (c *courier) deliver(ctx context.Context) error {
	flooded := c.flooded()
	if flooded && c.chat() {
		return c.deliverDigest(ctx)
	}
	if flooded && c.outlet.service.Manner == channel.Tracker {
		c.condense()
	}
	return c.deliverEach(ctx)
}

// deliverEach goes on past a message that the service refuses. Only later news of the same alerts waits behind it.
func (c *courier) deliverEach(ctx context.Context) (firstErr error) {
	held, failures := map[string]bool{}, 0
	for i := range c.notices {
		n := &c.notices[i]
		if slices.ContainsFunc(n.Events, func(e notice.Event) bool { return held[e.Alert.ID] }) {
			hold(held, n)
			continue
		}
		fate, err := c.deliverNotice(ctx, n)
		if err == nil {
			failures = 0
			if err := c.finish(ctx, fate, c.ids[i]); err != nil {
				return err
			}
			continue
		}
		firstErr = cmp.Or(firstErr, err)
		hold(held, n)
		if !errors.Is(err, channel.ErrContent) {
			failures++
		}
		if failures >= mostFailures || !mayConcernOnlyThis(err) {
			break
		}
	}
	return firstErr
}

func hold(held map[string]bool, n *notice.Notice) {
	for _, e := range n.Events {
		held[e.Alert.ID] = true
	}
}

// mayConcernOnlyThis reports whether the service answered, and did not ask us to slow down.
func mayConcernOnlyThis(err error) bool {
	status, answered := errors.AsType[*outbound.StatusError](err)
	return errors.Is(err, channel.ErrContent) || answered && !throttled(status)
}

func (c *courier) deliverDigest(ctx context.Context) error {
	message, events := notice.Digest(c.notices)
	_, short, err := c.post(ctx, channel.Post{Message: message, Events: events})
	if err != nil {
		return err
	}
	shown := c.outlet.service.LinesShown(message) - 1 // the first line has the totals
	if short {
		shown = min(len(events), notice.ShortEvents)
	}
	named := map[string]bool{}
	for _, e := range events[:shown] {
		named[e.Alert.ID] = true
	}
	fates := map[store.Fate][]int64{}
	for i, n := range c.notices {
		fate := store.Counted
		if slices.ContainsFunc(n.Events, func(e notice.Event) bool { return named[e.Alert.ID] }) {
			fate = store.Summarised
		}
		fates[fate] = append(fates[fate], c.ids[i])
	}
	return errors.Join(c.finish(ctx, store.Summarised, fates[store.Summarised]...), c.finish(ctx, store.Counted, fates[store.Counted]...))
}

// condense keeps a tracker from paging anyone for the incidents that came and went during an outage.
// Those at the head of the queue stay, since the service may have seen them.
func (c *courier) condense() {
	over := map[string]bool{}
	for _, e := range notice.Latest(c.notices) {
		over[e.Alert.ID] = e.Kind == notice.Blip
	}
	for _, e := range c.notices[0].Events {
		delete(over, e.Alert.ID)
	}
	for i := range c.notices {
		c.notices[i].Events = slices.DeleteFunc(c.notices[i].Events, func(e notice.Event) bool { return over[e.Alert.ID] })
	}
}

// divide splits a notice into the posts that this channel wants.
func (c *courier) divide(ctx context.Context, n *notice.Notice) (posts []channel.Post, err error) {
	manner := c.outlet.service.Manner
	for _, e := range n.Events {
		var ref string
		if manner != channel.Chat {
			if ref, err = c.db.Thread(ctx, e.Alert.ID, c.outlet.Name); err != nil {
				return nil, err
			}
		}
		i := slices.IndexFunc(posts, func(p channel.Post) bool { return c.chat() && p.Ref == ref })
		if i < 0 {
			i, posts = len(posts), append(posts, channel.Post{Notice: n, Ref: ref})
		}
		posts[i].Events = append(posts[i].Events, e)
	}
	return posts, nil
}

func (c *courier) deliverNotice(ctx context.Context, n *notice.Notice) (store.Fate, error) {
	if len(n.Events) == 0 {
		return store.Outdated, nil
	}
	posts, err := c.divide(ctx, n)
	fate := store.Sent
	for i := 0; i < len(posts) && err == nil; i++ {
		var short bool
		if short, err = c.deliverPost(ctx, posts[i], len(posts) > 1); short {
			fate = store.SentShort
		}
	}
	return fate, err
}

// deliverPost leaves a receipt for one of several posts, so that a failure of a later one does not repeat it.
func (c *courier) deliverPost(ctx context.Context, post channel.Post, withReceipt bool) (short bool, err error) {
	first := post.Events[0]
	receipt := c.outlet.Name + "\n" + first.ID
	if withReceipt {
		if sent, err := c.db.Thread(ctx, first.Alert.ID, receipt); err != nil || sent != "" {
			return false, err
		}
	}
	if post.Ref != "" && slices.ContainsFunc(post.Events, func(e notice.Event) bool { return e.Kind.Ends() }) {
		if post.Over, err = c.db.ThreadIsOver(ctx, c.outlet.Name, post.Ref); err != nil {
			return false, err
		}
	}
	post.Message = post.Notice.Message(post.Events)
	ref, short, err := c.post(ctx, post)
	ctx = context.WithoutCancel(ctx)
	for i := 0; i < len(post.Events) && err == nil && ref != "" && ref != post.Ref; i++ {
		err = c.db.SetThread(ctx, post.Events[i].Alert.ID, c.outlet.Name, ref)
	}
	if withReceipt && err == nil {
		err = c.db.SetThread(ctx, first.Alert.ID, receipt, string(store.Sent))
	}
	return short, err
}
