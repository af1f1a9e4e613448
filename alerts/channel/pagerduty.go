package channel

import (
	"context"
	"net/http"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/config"
	"crawlwatch/internal/text"
)

// pagerDutyGap keeps a flood just under the 120 events a minute that one routing key may send.
const pagerDutyGap = 520 * time.Millisecond

// pagerDutyFindings keeps an event well under the 512 KB that PagerDuty takes.
const pagerDutyFindings = 500

func openPagerDuty(s *settings) Channel {
	address := s.address(s.URL.Or(config.Literal("https://events.pagerduty.com/v2/enqueue")))
	key := s.secret(s.RoutingKey)
	return Channel{Manner: Tracker, Gap: pagerDutyGap, Send: func(ctx context.Context, post Post) (string, error) {
		e := post.Events[0]
		request := map[string]any{"routing_key": key, "dedup_key": "crawlwatch-" + e.Alert.ID, "event_action": "trigger"}
		if e.Kind != notice.Closed {
			content, summary := plainStyle.render(post.Message), plainText(text.Line(e.Headline()+" "+e.Facts()))
			if post.Short {
				summary = content
			}
			details := map[string]any{"message": content, "findings": findingsOf(post, pagerDutyFindings)}
			if e.Alert.Cause != "" {
				details["cause"] = string(e.Alert.Cause)
			}
			request["payload"] = map[string]any{
				"summary": text.Clip(summary, 1024), "source": notice.Name(e.Alert.Source), "severity": e.Alert.Severity,
				"class": e.Alert.Rule, "custom_details": details,
			}
			err := call(ctx, http.MethodPost, address, nil, request, nil)
			resolveAtOnce := e.Kind == notice.Blip || e.Kind == notice.Test
			if err != nil || !resolveAtOnce {
				return "", err
			}
			delete(request, "payload")
		}
		request["event_action"] = "resolve"
		return "", call(ctx, http.MethodPost, address, nil, request, nil)
	}}
}
