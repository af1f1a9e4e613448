package alerts

import (
	"context"
	"errors"
	"slices"
	"strings"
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
	// Chat services allow a short burst, and then one message a second.
	burst = 4

	maxTries       = 4
	firstRetryWait = 250 * time.Millisecond
	longestWait    = time.Minute
)

// courier works through one channel's queue, in order, and stops at the first failure.
type courier struct {
	*Dispatcher
	outlet *outlet
	db     *store.Store
	now    time.Time

	ids     []int64
	notices []notice.Notice
	posts   int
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
		if _, _, err := c.post(ctx, channel.Post{Message: notice.Digest(c.notices), Events: notice.Latest(c.notices)}); err != nil {
			return err
		}
		return c.finish(ctx, store.Summarised, c.ids...)
	}
	if flooded && c.outlet.service.Manner == channel.Tracker {
		c.condense()
	}
	for i := range c.notices {
		fate, err := c.deliverNotice(ctx, &c.notices[i])
		if err == nil {
			err = c.finish(ctx, fate, c.ids[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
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

// post sends one message, with retries, and in short form if its content is refused.
func (c *courier) post(ctx context.Context, post channel.Post) (ref string, short bool, err error) {
	if c.posts >= burst && c.chat() && c.outlet.Type != fallback.Type && !c.Wait(ctx, time.Second) {
		return "", false, ctx.Err()
	}
	for try, pause := 1, firstRetryWait; ; try, pause = try+1, 2*pause {
		if ref, err = c.outlet.service.Send(ctx, post); err == nil {
			c.posts++
			return ref, post.Short, nil
		}
		c.log.Warn("delivery failed", "channel", c.outlet.Name, "try", try, "error", err)
		if errors.Is(err, channel.ErrContent) && !post.Short {
			post.Message, post.Short = notice.Short(post.Events), true
			continue
		}
		// A request that got no answer may have been posted, so it waits for the next pass.
		status, answered := errors.AsType[*outbound.StatusError](err)
		if !answered || !status.Temporary() || try >= maxTries || status.RetryAfter > longestWait || !c.Wait(ctx, max(pause, status.RetryAfter)) {
			return "", false, errors.New(strings.ReplaceAll(err.Error(), "\n", " "))
		}
	}
}
