// Package alerts decides who hears what, once; delivers it; and pings the dead-man URL.
package alerts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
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

// fallback takes the alerts that no channel's filters select, so that none is lost.
var fallback = &config.Channel{Name: "stdout", Type: "stdout"}

// Channels returns where alerts go: the config's channels, else ALERT_WEBHOOK_URL, else standard output.
func Channels(cfg *config.Config) []*config.Channel {
	if len(cfg.Channels) > 0 {
		return cfg.Channels
	}
	if webhook := config.FromEnvironment("ALERT_WEBHOOK_URL"); webhook.IsSet() {
		return []*config.Channel{{Name: "webhook", Type: "slack", URL: webhook}}
	}
	return []*config.Channel{fallback}
}

type outlet struct {
	*config.Channel
	service channel.Channel
	openErr error // why it cannot be used in this environment
}

// Dispatcher holds an installation's channels and dead-man URLs.
type Dispatcher struct {
	config  *config.Config
	log     *slog.Logger
	routed  []*outlet
	outlets map[string]*outlet // routed, and the fallback
	deadMan deadMan
	// Wait pauses between tries. It reports false if the context ends first.
	Wait func(context.Context, time.Duration) bool
}

// NewDispatcher resolves every channel's secrets, and makes no request. A channel of type stdout writes to out.
// Beside an error, it returns a dispatcher in which only the parts that the error names fail.
func NewDispatcher(cfg *config.Config, out io.Writer, log *slog.Logger) (*Dispatcher, error) {
	d := &Dispatcher{config: cfg, log: log, outlets: map[string]*outlet{}, Wait: wait}
	d.deadMan.resolve(&cfg.Checker)
	errs := []error{d.deadMan.err}
	open := func(configured *config.Channel) *outlet {
		service, err := channel.Open(configured, out)
		errs, d.outlets[configured.Name] = append(errs, err), &outlet{Channel: configured, service: service, openErr: err}
		return d.outlets[configured.Name]
	}
	open(fallback)
	for _, configured := range Channels(cfg) {
		d.routed = append(d.routed, open(configured))
	}
	return d, errors.Join(errs...)
}

// Unusable is an error if not one channel could be opened.
func (d *Dispatcher) Unusable() error {
	var errs []error
	for _, o := range d.routed {
		if o.openErr == nil {
			return nil
		}
		errs = append(errs, o.openErr)
	}
	return errors.Join(errs...)
}

func wait(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// Test sends a test message to the named channels, or to all, and reports on each.
func (d *Dispatcher) Test(ctx context.Context, names []string, report func(channel string, err error)) error {
	for _, name := range names {
		if d.outlets[name] == nil {
			return config.Errorf("there is no channel %q", name)
		}
	}
	event := notice.Event{ID: crawl.NewID(), Kind: notice.Test, Alert: store.Alert{ID: crawl.NewID(), OpenedAt: crawl.Now(), Finding: rules.Finding{
		Rule: "test", Severity: rules.Warning, Title: "test alert", Message: "This channel works. Nothing is wrong.",
	}}}
	n := &notice.Notice{Events: []notice.Event{event}}
	failed := 0
	for _, o := range d.routed {
		if len(names) == 0 || slices.Contains(names, o.Name) {
			_, _, err := (&sender{Dispatcher: d, outlet: o}).post(ctx, channel.Post{Message: n.Message(n.Events), Notice: n, Events: n.Events})
			if report(o.Name, err); err != nil {
				failed++
			}
		}
	}
	if failed > 0 {
		return fmt.Errorf("%s failed", text.Plural(failed, "channel"))
	}
	return nil
}
