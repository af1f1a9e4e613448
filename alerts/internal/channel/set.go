package channel

import (
	"errors"
	"io"

	"crawlwatch/internal/config"
	"crawlwatch/internal/store"
	"crawlwatch/rules"
)

// FaultRule is the rule of a finding about a failing channel, whose name is its field.
const FaultRule = "channel"

// fallback takes the alerts that no channel's filters select, so that none is lost.
var fallback = &config.Channel{Name: "stdout", Type: "stdout"}

// Configured returns where alerts go: the config's channels, else ALERT_WEBHOOK_URL, else standard output.
func Configured(cfg *config.Config) []*config.Channel {
	if len(cfg.Channels) > 0 {
		return cfg.Channels
	}
	webhook := config.FromEnvironment("ALERT_WEBHOOK_URL")
	if webhook.IsSet() {
		return []*config.Channel{{Name: "webhook", Type: "slack", URL: webhook}}
	}
	return []*config.Channel{fallback}
}

// Outlet is a configured channel with its service.
type Outlet struct {
	*config.Channel
	Service Channel
	// Err says why it cannot be used in this environment.
	Err error
}

// IsChat reports whether people read the channel as messages, which may each tell of several alerts.
func (o *Outlet) IsChat() bool { return o.Service.Manner == Chat || o.Service.Manner == Threaded }

// Set is an installation's channels.
type Set struct {
	// Routed leaves out the fallback.
	Routed []*Outlet
	byName map[string]*Outlet
}

// OpenAll resolves every channel's secrets, and makes no request. A channel of type stdout writes to out.
// Beside an error, it returns a set in which only the channels that the error names fail.
func OpenAll(cfg *config.Config, out io.Writer) (*Set, error) {
	s := &Set{byName: map[string]*Outlet{}}
	var errs []error
	add := func(configured *config.Channel) *Outlet {
		service, err := open(configured, out)
		errs = append(errs, err)
		s.byName[configured.Name] = &Outlet{Channel: configured, Service: service, Err: err}
		return s.byName[configured.Name]
	}
	add(fallback)
	for _, configured := range Configured(cfg) {
		s.Routed = append(s.Routed, add(configured))
	}
	return s, errors.Join(errs...)
}

// Named returns nil for a channel that the config does not have.
func (s *Set) Named(name string) *Outlet { return s.byName[name] }

// Unusable is an error if not one channel could be opened.
func (s *Set) Unusable() error {
	var errs []error
	for _, o := range s.Routed {
		if o.Err == nil {
			return nil
		}
		errs = append(errs, o.Err)
	}
	return errors.Join(errs...)
}

// Selecting lists the channels whose filters take an alert, and that are due to hear of it.
func (s *Set) Selecting(alert *store.Alert, due func(*Outlet) bool) (names []string) {
	for _, o := range s.Routed {
		if o.takes(alert) && due(o) {
			names = append(names, o.Name)
		}
	}
	return names
}

func (o *Outlet) takes(alert *store.Alert) bool {
	if alert.Source == "" {
		aboutItself := alert.Rule == FaultRule && alert.Field == o.Name
		return !aboutItself
	}
	severeEnough := o.MinSeverity != rules.Critical || alert.Severity == rules.Critical
	return severeEnough && o.Sources.Match(alert.Source)
}

// FirstToHear lists the channels that hear of an alert at once.
func (s *Set) FirstToHear(alert *store.Alert) []string {
	names := s.Selecting(alert, func(o *Outlet) bool { return o.EscalateAfter == 0 })
	switch {
	case len(names) > 0:
		return names
	case alert.Source == "":
		return s.Selecting(alert, func(*Outlet) bool { return true })
	}
	return []string{fallback.Name}
}
