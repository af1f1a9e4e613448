package config

import (
	"slices"
	"time"

	"crawlwatch/internal/cron"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/text"
)

// Channel is one place where alerts go.
type Channel struct {
	Name string
	Type string
	// Which alerts it hears, and how long after the first announcement.
	Sources       Patterns
	MinSeverity   finding.Severity
	EscalateAfter time.Duration

	URL, Token, Secret   Value
	Room                 Value // a Slack channel's id or name
	RoutingKey           Value
	CompanyID, ProjectID Value
	Headers              map[string]Value
}

// ChannelTypes lists the values of a channel's type.
var ChannelTypes = []string{
	"slack", "mattermost", "discord", "googlechat", "teams", "webhook", "pagerduty", "paperclip", "shoutrrr", "stdout",
}

var channelKeys = keys[Channel]{
	// One of [config.ChannelTypes]; required.
	"type": func(c *Channel, n node) error { return set(&c.Type, n, oneOf[string](ChannelTypes...)) },
	// Patterns of the sources it hears. Default: all.
	"sources": func(c *Channel, n node) error { return set(&c.Sources, n, node.patterns) },
	// Or `critical`. Default: [finding.Warning].
	"min_severity": func(c *Channel, n node) error { return set(&c.MinSeverity, n, severity) },
	// Hear only alerts unacknowledged for this long.
	"escalate_after": func(c *Channel, n node) error { return set(&c.EscalateAfter, n, node.duration) },
	// Required, except for a Slack bot, `pagerduty`, `paperclip` and `stdout`.
	"url": func(c *Channel, n node) error { return set(&c.URL, n, node.text) },
	// A Slack bot token or Paperclip board key.
	"token": func(c *Channel, n node) error { return set(&c.Token, n, node.text) },
	// Where the Slack bot posts.
	"channel": func(c *Channel, n node) error { return set(&c.Room, n, node.text) },
	// Signs a `webhook`'s body.
	"secret": func(c *Channel, n node) error { return set(&c.Secret, n, node.text) },
	// Required for `pagerduty`.
	"routing_key": func(c *Channel, n node) error { return set(&c.RoutingKey, n, node.text) },
	// For `paperclip`.
	"company_id": func(c *Channel, n node) error { return set(&c.CompanyID, n, node.text) },
	// For `paperclip`.
	"project_id": func(c *Channel, n node) error { return set(&c.ProjectID, n, node.text) },
	// For `webhook`.
	"headers": func(c *Channel, n node) error { return merge(&c.Headers, n, node.text) },
}

func readChannel(l *loader, table node) error {
	channel := &Channel{Name: table.key()}
	if err := channelKeys.apply(channel, table); err != nil {
		return err
	}
	needs := []string{"url"}
	switch {
	case channel.Type == "":
		needs = []string{"type"}
	case channel.Type == "slack" && channel.Token.IsSet():
		needs = []string{"channel"}
	case channel.Type == "pagerduty":
		needs = []string{"routing_key"}
	case channel.Type == "paperclip", channel.Type == "stdout":
		needs = nil
	}
	l.Channels = append(l.Channels, channel)
	return require(table, needs...)
}

func require(table node, names ...string) error {
	for _, name := range names {
		raw := table.entry(name)
		if raw == nil || raw == "" {
			return table.errorf("needs the key %s", name)
		}
	}
	return nil
}

// Patterns select sources by name, with * for any text. No patterns select every source.
type Patterns []string

func (n node) patterns() (Patterns, error) {
	patterns, err := listOf(node.str)(n)
	if err == nil && len(patterns) == 0 {
		err = n.errorf("is empty; leave the key out to mean every source")
	}
	return patterns, err
}

// Match reports whether a source is selected.
func (p Patterns) Match(source string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(pattern string) bool { return text.Matches(pattern, source) })
}

// Window is a recurring silence.
type Window struct {
	Name     string
	Sources  Patterns
	Schedule *cron.Schedule
	Duration time.Duration
	zone     *time.Location
}

// Covers reports whether the window is open for a source. Its start is included and its end is not.
func (w *Window) Covers(source string, now time.Time) bool {
	return w.Sources.Match(source) && !w.Schedule.Next(now.Add(-w.Duration)).After(now)
}

var windowKeys = keys[Window]{
	// Patterns of the sources it silences. Default: all.
	"sources": func(w *Window, n node) error { return set(&w.Sources, n, node.patterns) },
	// When it begins; required.
	"schedule": func(w *Window, n node) error { return set(&w.Schedule, n, node.schedule) },
	// Of `schedule`. Default: `"UTC"`.
	"timezone": func(w *Window, n node) error { return set(&w.zone, n, node.zone) },
	// How long it lasts; required.
	"duration": func(w *Window, n node) error { return set(&w.Duration, n, node.duration) },
}

func readWindow(l *loader, table node) error {
	window := &Window{Name: table.key()}
	if err := windowKeys.apply(window, table); err != nil {
		return err
	}
	if err := require(table, "schedule", "duration"); err != nil {
		return err
	}
	window.Schedule = inZone(window.Schedule, window.zone)
	l.Maintenance = append(l.Maintenance, window)
	return nil
}
