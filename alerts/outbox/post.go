package outbox

import (
	"context"
	"errors"
	"slices"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
)

// receipt is how far one of an entry's posts has come, so that a failure of another does not repeat it.
type receipt string

const (
	tried receipt = "tried"
	sent  receipt = "sent"
)

func (q *queue) receiptKey(e *notice.Event) string { return q.outlet.Name + "\n" + e.ID }

func (q *queue) receipt(ctx context.Context, e *notice.Event) (receipt, error) {
	stored, err := q.db.Thread(ctx, e.Alert.ID, q.receiptKey(e))
	return receipt(stored), err
}

// setReceipt works even if the pass is out of time, since the message may have gone.
func (q *queue) setReceipt(ctx context.Context, e *notice.Event, r receipt) error {
	return q.db.SetThread(context.WithoutCancel(ctx), e.Alert.ID, q.receiptKey(e), string(r))
}

// divide splits a notice into one post for each of a chat's threads.
func (q *queue) divide(ctx context.Context, n *notice.Notice) (posts []channel.Post, err error) {
	for _, e := range n.Events {
		var ref string
		if q.outlet.Service.Manner == channel.Threaded {
			ref, err = q.db.Thread(ctx, e.Alert.ID, q.outlet.Name)
		}
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(posts, func(p channel.Post) bool { return p.Ref == ref })
		if i < 0 {
			i = len(posts)
			posts = append(posts, channel.Post{Notice: n, Thread: channel.Thread{Ref: ref}})
		}
		posts[i].Events = append(posts[i].Events, e)
	}
	return posts, nil
}

// deliverEntry sends a chat its news of one source.
func (q *queue) deliverEntry(ctx context.Context, e *entry) error {
	posts, err := q.divide(ctx, &e.Notice)
	if err != nil {
		return err
	}
	deliver := q.deliverPost
	if len(posts) > 1 {
		deliver = q.deliverOnce
	}
	fate := store.Sent
	for _, post := range posts {
		its, err := deliver(ctx, post)
		if err != nil {
			return err
		}
		if its != store.Sent {
			fate = its
		}
	}
	return q.finish(ctx, fate, e.ids...)
}

// deliverOnce is deliverPost with a receipt.
func (q *queue) deliverOnce(ctx context.Context, post channel.Post) (store.Fate, error) {
	first := &post.Events[0]
	earlier, err := q.receipt(ctx, first)
	if err != nil || earlier == sent {
		return store.Sent, err
	}
	fate, err := q.deliverPost(ctx, post)
	if err != nil {
		return fate, err
	}
	return fate, q.setReceipt(ctx, first, sent)
}

// deliverPost words a post that has no message yet, and remembers the thread that it starts.
func (q *queue) deliverPost(ctx context.Context, post channel.Post) (fate store.Fate, err error) {
	if post.Ref != "" && slices.ContainsFunc(post.Events, func(e notice.Event) bool { return e.Kind.Ends() }) {
		post.Thread, err = q.threadAfter(ctx, post.Ref, post.Events)
		if err != nil {
			return "", err
		}
	}
	if post.Message.Lines == nil {
		post.Message = post.Notice.Message(post.Events)
	}
	ref, short, err := q.post(ctx, post)
	fate = store.Sent
	if short {
		fate = store.SentShort
	}
	if err != nil || ref == "" || ref == post.Ref {
		return fate, err
	}
	ctx = context.WithoutCancel(ctx) // the message has gone
	for _, e := range post.Events {
		err = errors.Join(err, q.db.SetThread(ctx, e.Alert.ID, q.outlet.Name, ref))
	}
	return fate, err
}
