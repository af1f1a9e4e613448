package outbox

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
)

// digestShare is how many lines a source gets before the others have had theirs. The smallest chat has room for about 10.
const digestShare = 3

func (q *queue) deliverDigest(ctx context.Context) error {
	message, events := digestInTurns(q.entries)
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

// digestInTurns moves the lines past each source's share to the end, where a chat's limit cuts them off first.
func digestInTurns(entries []entry) (notice.Message, []notice.Event) {
	message, events := notice.Digest(noticesOf(entries))
	type row struct {
		line  notice.Line
		event notice.Event
		lap   int
	}
	rows, turns := make([]row, len(events)), map[string]int{}
	for i, e := range events {
		rows[i] = row{line: message.Lines[i+1], event: e, lap: turns[e.Alert.Source] / digestShare}
		turns[e.Alert.Source]++
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.lap, b.lap) })
	for i, r := range rows {
		message.Lines[i+1], events[i] = r.line, r.event
	}
	return message, events
}
