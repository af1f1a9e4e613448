package outbox

import (
	"context"
	"slices"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

// threadAfter says how a thread stands after some of its news, which is all that is left of a forgotten alert.
func (q *queue) threadAfter(ctx context.Context, ref string, events []notice.Event) (channel.Thread, error) {
	thread := channel.Thread{Ref: ref}
	if q.outlet.Service.Manner != channel.Threaded {
		return thread, nil
	}
	alerts, err := q.db.ThreadAlerts(ctx, q.outlet.Name, ref)
	thread.Over = !slices.ContainsFunc(alerts, (*store.Alert).Open)
	thread.Recovered = allRecovered(events) && !slices.ContainsFunc(alerts, closedUnrecovered)
	return thread, err
}

func allRecovered(events []notice.Event) bool {
	return !slices.ContainsFunc(events, func(e notice.Event) bool { return closedUnrecovered(&e.Alert) })
}

func closedUnrecovered(alert *store.Alert) bool {
	return !alert.Open() && alert.ClosedBy != finding.Recovered && alert.ClosedBy != finding.Mended
}

// endedThreads returns the threads that an incident's events end, of alerts that were told on their own at first.
func (q *queue) endedThreads(ctx context.Context, events []notice.Event) (ended []channel.Thread, err error) {
	if q.outlet.Service.Manner != channel.Threaded {
		return nil, nil
	}
	endings := slices.DeleteFunc(slices.Clone(events), func(e notice.Event) bool { return !e.Kind.Ends() })
	byThread, err := q.divide(ctx, &notice.Notice{Events: endings})
	if err != nil {
		return nil, err
	}
	for _, post := range byThread {
		if post.Ref == "" {
			continue
		}
		thread, err := q.threadAfter(ctx, post.Ref, post.Events)
		if err != nil {
			return nil, err
		}
		if thread.Over {
			ended = append(ended, thread)
		}
	}
	return ended, nil
}
