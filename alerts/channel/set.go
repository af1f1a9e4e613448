package channel

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"crawlwatch/internal/config"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/store"
)

// FaultRule is the rule of a finding about a failing channel, whose name is its field.
const FaultRule = "channel"

// fallback prints the alerts that no channel's filters select.
var fallback = &config.Channel{Name: "stdout", Type: "stdout"}

// destinations returns where alerts go: the config's channels, else ALERT_WEBHOOK_URL, else standard output.
func destinations(cfg *config.Config) []*config.Channel {
	if len(cfg.Channels) > 0 {
		return cfg.Channels
	}
	webhook := config.FromEnvironment("ALERT_WEBHOOK_URL")
	if webhook.IsSet() {
		return []*config.Channel{{Name: "webhook", Type: "slack", URL: webhook}}
	}
	return []*config.Channel{fallback}
}

// Outlet is a configured channel with its service. Of a channel with several recipients, each is an outlet
// named CHANNEL/RECIPIENT, so that a dead one neither holds up nor repeats the others' messages.
type Outlet struct {
	*config.Channel
	Service Channel
	// Err says why it cannot be used in this environment.
	Err error
}

// IsChat reports whether people read the channel as messages, which may each tell of several alerts.
func (o *Outlet) IsChat() bool { return o.Service.Manner == Chat || o.Service.Manner == Threaded }

// standsFor reports whether a name may be of one of the channel's recipients, which are unknown while its URL cannot be read.
func (o *Outlet) standsFor(name string) bool {
	return o.Err != nil && o.Type == "shoutrrr" && strings.HasPrefix(name, o.Name+"/")
}

// Set is an installation's channels.
type Set struct {
	// Routed leaves out the fallback.
	Routed []*Outlet
	byName map[string][]*Outlet
}

// OpenAll resolves every channel's secrets, and makes no request. A channel of type stdout writes to out.
// Beside an error, it returns a set in which only the channels that the error names fail.
func OpenAll(cfg *config.Config, out io.Writer) (*Set, error) {
	s := &Set{byName: map[string][]*Outlet{}}
	var errs []error
	add := func(configured *config.Channel) []*Outlet {
		service, err := open(configured, out)
		errs = append(errs, err)
		s.byName[configured.Name] = s.byRecipient(&Outlet{Channel: configured, Service: service, Err: err})
		return s.byName[configured.Name]
	}
	add(fallback)
	for _, configured := range destinations(cfg) {
		s.Routed = append(s.Routed, add(configured)...)
	}
	return s, errors.Join(errs...)
}

// byRecipient gives each of a channel's recipients an outlet. An only one keeps the channel's name, and answers to both.
func (s *Set) byRecipient(whole *Outlet) (outlets []*Outlet) {
	recipients := whole.Service.recipients
	if len(recipients) == 0 {
		return []*Outlet{whole}
	}
	for _, recipient := range slices.Sorted(maps.Keys(recipients)) {
		name, own := whole.Name+"/"+recipient, *whole.Channel
		if len(recipients) > 1 {
			own.Name = name
		}
		outlet := &Outlet{Channel: &own, Service: recipients[recipient]}
		s.byName[name] = []*Outlet{outlet}
		outlets = append(outlets, outlet)
	}
	return outlets
}

// Named returns the outlet of exactly this name, or nil.
func (s *Set) Named(name string) *Outlet {
	outlets := s.byName[name]
	if len(outlets) == 1 && outlets[0].Name == name {
		return outlets[0]
	}
	return s.unopened(name)
}

// unopened returns an outlet that fails, for a recipient of a channel that cannot be opened.
func (s *Set) unopened(name string) *Outlet {
	for _, o := range s.Routed {
		if o.standsFor(name) {
			own := *o.Channel
			own.Name = name
			return &Outlet{Channel: &own, Service: o.Service, Err: o.Err}
		}
	}
	return nil
}

// Current gives today's names of some outlets, whose channels may have gained or lost recipients. It leaves out those that are gone.
func (s *Set) Current(names ...string) (current []string) {
	for _, name := range names {
		outlets := s.byName[name]
		if len(outlets) == 0 && s.unopened(name) != nil {
			current = append(current, name)
		}
		for _, o := range outlets {
			if !slices.Contains(current, o.Name) {
				current = append(current, o.Name)
			}
		}
	}
	return current
}

// HasHeard reports whether an outlet has been told of an alert, under whichever name it had then.
func (s *Set) HasHeard(name string, alert *store.Alert) bool {
	return slices.ContainsFunc(alert.Heard, func(heard string) bool {
		is := func(o *Outlet) bool { return o.Name == name }
		standsIn := func(o *Outlet) bool { return is(o) && o.standsFor(heard) }
		return heard == name || slices.ContainsFunc(s.byName[heard], is) || slices.ContainsFunc(s.byName[name], standsIn)
	})
}

// Reaches reports whether anyone has heard of an alert or is routed to. No one reads a print that was not asked for.
func (s *Set) Reaches(alert *store.Alert) bool {
	return slices.ContainsFunc(s.Routed, func(o *Outlet) bool {
		return o.Channel != fallback && (o.Type == fallback.Type || o.takes(alert) || s.HasHeard(o.Name, alert))
	})
}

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
		aboutItself := alert.Rule == FaultRule && (alert.Field == o.Name || o.standsFor(alert.Field))
		return !aboutItself
	}
	severeEnough := o.MinSeverity != finding.Critical || alert.Severity == finding.Critical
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
