package plan

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

// Farewells closes a forgotten source's open alerts for those who have heard of them. Of its unsent news only
// the endings are kept, without which a tracker's incident would stay open for ever.
func Farewells(source string, open []*store.Alert, unsent []store.Delivery, now time.Time) ([]store.Delivery, error) {
	s := sourcePlan{Planner: &Planner{now: now}, source: source, news: endingsIn(unsent, source)}
	for _, alert := range open {
		for _, part := range alert.Firing() {
			part.State, part.ClosedBy = finding.Unknown, finding.Forgotten
			part.ClosedAt = crawl.Latest(now, alert.OpenedAt)
		}
		notice.Summarise(alert)
		s.tell(alert, alert.Heard, notice.Closed)
	}
	var deliveries []store.Delivery
	for _, name := range slices.Sorted(maps.Keys(s.news)) {
		// Only a chat needs the parts. For any other channel the outbox joins them again.
		for _, part := range splitByIncident(notice.Notice{Source: source, Events: s.news[name]}) {
			delivery, err := s.delivery(name, part)
			if err != nil {
				return nil, err
			}
			deliveries = append(deliveries, delivery)
		}
	}
	return deliveries, nil
}

// endingsIn returns, by channel, the events that end an alert.
func endingsIn(unsent []store.Delivery, source string) map[string][]notice.Event {
	endings := map[string][]notice.Event{}
	for _, delivery := range unsent {
		var n notice.Notice
		_ = json.Unmarshal(delivery.Body, &n) // a damaged message names no alert that could be ended
		n.Rename(source)
		for _, e := range n.Events {
			if e.Kind.Ends() {
				endings[delivery.Channel] = append(endings[delivery.Channel], e)
			}
		}
	}
	return endings
}
