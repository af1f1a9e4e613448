package alerts

import (
	"slices"
	"time"

	"crawlwatch/alerts/internal/channel"
	"crawlwatch/alerts/internal/notice"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/text"
	"crawlwatch/rules"
)

// timerSlack keeps a timer that fires a little early from putting a reminder off by a whole pass.
const timerSlack = 30 * time.Second

// Silenced says why a source's alerts are held back, or "" if they are not.
func Silenced(cfg *config.Config, silences []store.Silence, source string, now time.Time) string {
	if source == "" {
		return "" // crawlwatch's own faults are always told
	}
	if cfg.Source(source).Paused {
		return "paused"
	}
	for _, silence := range silences {
		if now.Before(silence.EndsAt) && (config.Patterns{silence.Pattern}).Match(source) {
			return "silenced until " + text.Moment(silence.EndsAt)
		}
	}
	for _, window := range cfg.Maintenance {
		if window.Covers(source, now) {
			return "in the maintenance window " + window.Name
		}
	}
	return ""
}

// route decides who hears what about one alert in this pass.
func (c *caseFile) route(alert *store.Alert) {
	heard := slices.DeleteFunc(slices.Clone(alert.Heard), func(name string) bool { return c.outlets[name] == nil })
	if !alert.Open() {
		if slices.Contains(c.fresh, alert) && !c.silenced {
			c.tell(c.firstToHear(alert), notice.Blip, alert)
		} else if len(heard) == 0 && len(alert.Heard) > 0 {
			heard = c.firstToHear(alert) // its channels have been renamed or removed
		}
		c.tell(heard, notice.Closed, alert)
		return
	}
	if c.silenced || len(heard) == 0 && c.explained(alert) {
		return
	}
	for _, stamp := range []*time.Time{&alert.AnnouncedAt, &alert.ToldAt} {
		if stamp.After(c.now) { // left by a drill or a clock step
			*stamp = c.now
			c.touch(alert)
		}
	}

	unacknowledged := alert.AckedAt.IsZero()
	if every := c.config.Source(c.source).RemindEvery; alert.Untold {
		c.tell(heard, notice.Worsened, alert)
		alert.Untold = false
		c.touch(alert)
	} else if every > 0 && unacknowledged && c.now.Sub(alert.ToldAt) >= every-min(timerSlack, every/10) {
		c.tell(slices.DeleteFunc(slices.Clone(heard), func(name string) bool { return c.outlets[name].service.Manner == channel.Tracker }), notice.Reminder, alert)
	}
	announce := func(names []string, kind notice.Kind) {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(alert.Heard, name) })
		if len(names) > 0 && alert.AnnouncedAt.IsZero() {
			alert.AnnouncedAt = c.now
		}
		alert.Heard = append(alert.Heard, names...)
		c.tell(names, kind, alert)
	}
	announce(c.firstToHear(alert), notice.Fired)
	if waited := c.now.Sub(alert.AnnouncedAt); unacknowledged && !alert.AnnouncedAt.IsZero() {
		announce(c.selecting(alert, func(o *outlet) bool {
			return o.EscalateAfter > 0 && waited >= o.EscalateAfter-min(timerSlack, o.EscalateAfter/10)
		}), notice.Escalated)
	}
}

// explained reports whether another open alert of the source makes this one no news.
func (c *caseFile) explained(alert *store.Alert) bool {
	return slices.ContainsFunc(c.alerts, func(other *store.Alert) bool {
		repeated := len(other.Heard) > 0 && c.state.Repeats(other.Rule, alert.Rule)
		return other.Open() && (repeated || rules.Explains(other.Rule, alert.Rule))
	})
}

func (c *caseFile) selecting(alert *store.Alert, due func(*outlet) bool) (names []string) {
	for _, o := range c.routed {
		selects := o.Sources.Match(c.source) && (o.MinSeverity != rules.Critical || alert.Severity == rules.Critical)
		if c.source == "" {
			selects = alert.Rule != RuleChannel || alert.Field != o.Name
		}
		if selects && due(o) {
			names = append(names, o.Name)
		}
	}
	return names
}

// firstToHear lists the channels that hear of an alert at once.
func (c *caseFile) firstToHear(alert *store.Alert) []string {
	if names := c.selecting(alert, func(o *outlet) bool { return o.EscalateAfter == 0 }); len(names) > 0 {
		return names
	}
	if c.source == "" {
		return c.selecting(alert, func(*outlet) bool { return true })
	}
	return []string{fallback.Name}
}

func (c *caseFile) tell(names []string, kind notice.Kind, alert *store.Alert) {
	if len(names) == 0 {
		return
	}
	if c.news == nil {
		c.news = map[string][]notice.Event{}
	}
	alert.ToldAt = c.now
	c.touch(alert)
	event := notice.Event{ID: crawl.NewID(), Kind: kind, Alert: *alert}
	for _, name := range names {
		c.news[name] = append(c.news[name], event)
	}
}
