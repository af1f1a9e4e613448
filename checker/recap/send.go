package recap

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/alerts/outbox"
	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// ErrNoReader says that no channel would get a report.
var ErrNoReader = config.Errorf("no channel takes a report: that needs a chat without escalate_after or min_severity = \"critical\"")

// Readers are the chats that hear of every alert of their sources at once.
func Readers(channels *channel.Set) []*channel.Outlet {
	return slices.DeleteFunc(slices.Clone(channels.Routed), func(o *channel.Outlet) bool {
		return !o.IsChat() || o.EscalateAfter > 0 || o.MinSeverity == finding.Critical
	})
}

// Send tells a chat of its own sources. Lists are cut until all of them fit, so that none is lost whole.
func (f *Facts) Send(ctx context.Context, checker *config.Checker, to *channel.Outlet, pacing outbox.Pacing) error {
	r, links := f.sendable(to.Sources), f.links(checker)
	message := r.message(Listed, links)
	for most := Listed - 1; most >= 0 && to.Err == nil && to.Service.LinesShown(message) < len(message.Lines); most-- {
		message = r.message(most, links)
	}
	return outbox.Tell(ctx, to, pacing, message, r.message(0, links))
}

// sendable is the report without what a scraper wrote.
func (f *Facts) sendable(sources config.Patterns) *Recap {
	alerts := make([]*store.Alert, len(f.alerts))
	for i, alert := range f.alerts {
		alerts[i] = notice.SendableAlert(alert)
	}
	r := f.recap(sources, alerts)
	for i := range r.Changed {
		r.Changed[i].Text = r.Changed[i].sendable
	}
	return r
}

func (r *Recap) message(most int, links []notice.Link) notice.Message {
	lines := r.Lines(most)
	switch {
	case links == nil:
	case len(r.Unchecked) == 0: // a quiet report keeps to its three lines
		lines[len(lines)-1].Links = links
	default:
		lines = append(lines, notice.Line{Links: links})
	}
	return notice.Message{Lines: lines}
}

// links name the period, so that the page tells of the same one whenever it is opened.
func (f *Facts) links(checker *config.Checker) []notice.Link {
	address, _ := checker.DashboardURL.Text() // a report without its link is better than none
	if address == "" {
		return nil
	}
	query := url.Values{"since": {text.Span(f.Until.Sub(f.From))}, "until": {f.Until.UTC().Format(time.RFC3339)}}
	return []notice.Link{{Label: "Full report", URL: strings.TrimRight(address, "/") + "/report?" + query.Encode()}}
}
