package outbox

import (
	"context"
	"fmt"
	"slices"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Test sends a test message to the named channels, or to all, and reports on each. It passes the queues by.
func Test(
	ctx context.Context, channels *channel.Set, pacing Pacing, names []string, report func(channel string, err error),
) error {
	for _, name := range names {
		if len(channels.Current(name)) == 0 {
			return config.Errorf("there is no channel %q", name)
		}
	}
	alert := store.Alert{ID: crawl.NewID(), OpenedAt: crawl.Now(), Finding: finding.Finding{
		Rule: "test", Severity: finding.Warning, Title: "test alert", Message: "This channel works. Nothing is wrong.",
	}}
	n := &notice.Notice{Events: []notice.Event{{ID: crawl.NewID(), Kind: notice.Test, Alert: alert}}}
	failed := 0
	for _, outlet := range channels.Routed {
		if len(names) > 0 && !slices.Contains(channels.Current(names...), outlet.Name) {
			continue
		}
		s := sender{Pacing: pacing, outlet: outlet}
		_, _, err := s.post(ctx, channel.Post{Message: n.Message(n.Events), Notice: n, Events: n.Events})
		report(outlet.Name, err)
		if err != nil {
			failed++
		}
	}
	if failed > 0 {
		return fmt.Errorf("%s failed", text.Plural(failed, "channel"))
	}
	return nil
}
