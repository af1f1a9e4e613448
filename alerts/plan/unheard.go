package plan

import (
	"context"
	"fmt"
	"slices"

	"crawlwatch/alerts/notice"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
)

// Unrouted is an error if an alert that was planned has only been printed, because no channel is routed to hear it.
func (p *Planner) Unrouted() error {
	if len(p.unrouted) == 0 {
		return nil
	}
	first := p.unrouted[0]
	return fmt.Errorf("no channel is routed to hear %s, such as %q; set ALERT_WEBHOOK_URL or add a channel that takes every alert, "+
		`of type "stdout" if someone reads this output`,
		text.Plural(len(p.unrouted), "alert"), notice.Name(first.Source)+": "+first.Title)
}

// noteIfUnrouted passes over an alert that someone has shown to know of, by acknowledging or silencing it.
func (s *sourcePlan) noteIfUnrouted(alert *store.Alert) {
	announced := alert.Open() && len(alert.Heard) > 0
	cameAndWent := !alert.Open() && slices.Contains(s.fresh, alert)
	known := s.silenced || !alert.AckedAt.IsZero()
	if (announced || cameAndWent) && !known && !s.channels.Reaches(alert) {
		s.unrouted = append(s.unrouted, alert)
	}
}

func (p *Planner) loadUndelivered(ctx context.Context) error {
	waiting, err := p.db.Waiting(ctx)
	p.undelivered = map[string][]string{}
	for _, delivery := range waiting {
		if len(p.channels.Current(delivery.Channel)) > 0 {
			continue
		}
		for _, id := range delivery.AlertIDs {
			p.undelivered[id] = append(p.undelivered[id], delivery.Channel)
		}
	}
	return err
}

// forgetUndelivered has an open alert announced again to a channel that comes back, since what waited for it is dropped.
func (s *sourcePlan) forgetUndelivered(alert *store.Alert) {
	gone := s.undelivered[alert.ID]
	if len(gone) > 0 && alert.Open() {
		alert.Heard = slices.DeleteFunc(alert.Heard, func(name string) bool { return slices.Contains(gone, name) })
		s.noteChanged(alert)
	}
}
