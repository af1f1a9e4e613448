package channel

import (
	"cmp"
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
		incident := cmp.Or(post.Ref, "crawlwatch-"+e.Alert.ID)
		send := func(action string, payload map[string]any) error {
			request := map[string]any{"routing_key": key, "dedup_key": incident, "event_action": action}
			if payload != nil {
				request["payload"] = payload
			}
			return call(ctx, http.MethodPost, address, nil, request, nil)
		}
		switch e.Kind {
		case notice.Acknowledged:
			return incident, send("acknowledge", nil)
		case notice.Closed:
			return incident, send("resolve", nil)
		default:
			err := send("trigger", pagerDutyPayload(post))
			if err == nil && (e.Kind == notice.Blip || e.Kind == notice.Test) {
				err = send("resolve", nil)
			}
			return incident, err
		}
	}}
}

func pagerDutyPayload(post Post) map[string]any {
	const summaryBytes = 1024
	alert, first := &post.Events[0].Alert, post.Message.Lines[0]
	details := map[string]any{"message": plainStyle.render(post.Message), "findings": findingsOf(post, pagerDutyFindings)}
	if cause := cmp.Or(alert.Cause, alert.Incident.Cause); cause != "" {
		details["cause"] = string(cause)
	}
	summary := plainStyle.line(notice.Line{Bold: first.Bold, Text: first.Text})
	return map[string]any{
		"summary": text.Clip(summary, summaryBytes), "source": notice.Name(alert.Source), "severity": alert.Severity,
		"class": alert.Rule, "custom_details": details,
	}
}
