package plan

import (
	"slices"
	"time"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/notice"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules/incident"
)

// Silenced says why a source's alerts are held back, or "" if they are not.
func Silenced(cfg *config.Config, silences []store.Silence, source string, now time.Time) string {
	if source == "" {
		return "" // crawlwatch's own faults are always told
	}
	if cfg.Source(source).Paused {
		return "paused"
	}
	until := now
	for _, silence := range silences {
		if silence.EndsAt.After(until) && (config.Patterns{silence.Pattern}).Match(source) {
			until = silence.EndsAt
		}
	}
	if until.After(now) {
		return "silenced until " + text.Moment(until)
	}
	for _, window := range cfg.Maintenance {
		if window.Covers(source, now) {
			return "in the maintenance window " + window.Name
		}
	}
	return ""
}

// route decides who hears what about one alert in this pass.
func (s *sourcePlan) route(alert *store.Alert) {
	s.forgetUndelivered(alert)
	heard := s.channels.Current(alert.Heard...)
	switch {
	case !alert.Open():
		s.routeEnd(alert, heard)
	case s.silenced, len(heard) == 0 && s.explained(alert):
	default:
		s.unstampFuture(alert)
		s.followUp(alert, heard)
		s.announce(alert, s.channels.FirstToHear(alert), notice.Fired)
		s.escalate(alert)
		alert.Untold = false
		for _, part := range alert.Parts {
			part.Untold = false
		}
	}
	s.noteIfUnrouted(alert)
}

func (s *sourcePlan) routeEnd(alert *store.Alert, heard []string) {
	if slices.Contains(s.fresh, alert) && !s.silenced {
		s.tell(alert, s.channels.FirstToHear(alert), notice.Blip)
	} else if len(heard) == 0 && len(alert.Heard) > 0 {
		heard = s.channels.FirstToHear(alert) // its channels have been renamed or removed
	}
	s.tell(alert, heard, notice.Closed)
}

// explained reports whether the source's other open alerts make every finding of this one no news.
func (s *sourcePlan) explained(alert *store.Alert) bool {
	isNews := func(effect *store.Part) bool {
		return !slices.ContainsFunc(s.alerts, func(other *store.Alert) bool {
			return other != alert && slices.ContainsFunc(other.Parts, func(cause *store.Part) bool {
				moment := incident.Moment{
					Heard: len(other.Heard) > 0, Unfinished: s.state.Last.Unfinished, TableUnread: s.state.LastOK.TableUnread,
				}
				return cause.Open() && incident.Explains(cause.Rule, effect.Rule, moment)
			})
		})
	}
	return !slices.ContainsFunc(alert.Firing(), isNews)
}

// unstampFuture corrects the times that a drill or a clock step has left, which would put off reminders.
func (s *sourcePlan) unstampFuture(alert *store.Alert) {
	for _, stamp := range []*time.Time{&alert.AnnouncedAt, &alert.ToldAt} {
		if stamp.After(s.now) {
			*stamp = s.now
			s.noteChanged(alert)
		}
	}
}

// hasPassed allows for a timer that fires a little early, which would put a message off by a whole pass.
func (s *sourcePlan) hasPassed(wait time.Duration, since time.Time) bool {
	const mostSlack, slackPart = 30 * time.Second, 10
	return wait > 0 && s.now.Sub(since) >= wait-min(mostSlack, wait/slackPart)
}

// followUp tells those who have heard of an alert that it is worse, or that it is still open.
func (s *sourcePlan) followUp(alert *store.Alert, heard []string) {
	// A channel for critical alerts hears only the end of one whose critical findings have closed.
	heard = slices.DeleteFunc(heard, func(name string) bool {
		return s.source != "" && notice.MoreSevere(s.channels.Named(name).MinSeverity, alert.Severity)
	})
	// If all that the messages named has closed, no one knows why the alert is still open.
	known := slices.ContainsFunc(alert.Parts, func(part *store.Part) bool { return part.Open() && !part.Unnamed })
	switch {
	case alert.Untold:
		s.tell(alert, heard, notice.Worsened)
		s.noteChanged(alert)
	case alert.AckedAt.IsZero() && (!known || s.hasPassed(s.config.Source(s.source).RemindEvery, alert.ToldAt)):
		isTracker := func(name string) bool { return s.channels.Named(name).Service.Manner == channel.Tracker }
		s.tell(alert, slices.DeleteFunc(heard, isTracker), notice.Reminder)
	}
}

func (s *sourcePlan) escalate(alert *store.Alert) {
	if alert.AckedAt.IsZero() && !alert.AnnouncedAt.IsZero() {
		due := func(o *channel.Outlet) bool { return s.hasPassed(o.EscalateAfter, alert.AnnouncedAt) }
		s.announce(alert, s.channels.Selecting(alert, due), notice.Escalated)
	}
}

// announce tells those of the channels that have not heard of the alert.
func (s *sourcePlan) announce(alert *store.Alert, names []string, kind notice.Kind) {
	names = slices.DeleteFunc(names, func(name string) bool { return s.channels.HasHeard(name, alert) || s.heldBack(name, alert) })
	if len(names) > 0 && alert.AnnouncedAt.IsZero() {
		alert.AnnouncedAt = s.now
	}
	alert.Heard = append(alert.Heard, names...)
	s.tell(alert, names, kind)
}

// announces reports whether a channel is to hear of an alert for the first time in this pass.
func (s *sourcePlan) announces(name string, alert *store.Alert) bool {
	return slices.ContainsFunc(s.news[name], func(e notice.Event) bool {
		return e.Alert.ID == alert.ID && (e.Kind == notice.Fired || e.Kind == notice.Escalated)
	})
}

func (s *sourcePlan) tell(alert *store.Alert, names []string, kind notice.Kind) {
	if len(names) == 0 {
		return
	}
	if s.news == nil {
		s.news = map[string][]notice.Event{}
	}
	alert.ToldAt = s.now
	for _, part := range alert.Parts {
		part.Unnamed = false
	}
	s.noteChanged(alert)
	event := notice.Event{ID: crawl.NewID(), Kind: kind, Alert: *alert}
	for _, name := range names {
		s.news[name] = append(s.news[name], event)
	}
}
