package alerts

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"crawlwatch/alerts/channel"
	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
)

type deadMan struct {
	urls, failURLs []string // those that could be resolved
	method         string
	header         http.Header
	err            error // what could not
}

func newDeadMan(settings *config.Checker) deadMan {
	header, err := channel.Headers(settings.HeartbeatHeaders)
	if err != nil {
		return deadMan{err: err}
	}
	urls, err := resolveURLs(settings.DeadManURLs())
	failURLs, failErr := resolveURLs(settings.FailURLs)
	return deadMan{
		urls: urls, failURLs: failURLs, method: settings.HeartbeatMethod, header: header,
		err: errors.Join(err, failErr),
	}
}

func resolveURLs(values []config.Value) (addresses []string, errs error) {
	for _, value := range values {
		address, err := value.Secret()
		if err != nil {
			errs = errors.Join(errs, err)
		} else if err := outbound.CheckURL(address); err != nil {
			errs = errors.Join(errs, value.Errorf("the dead-man URL: %v", err))
		} else {
			addresses = append(addresses, address)
		}
	}
	return addresses, errs
}

// Watched reports whether an outside service takes a ping to mean that all news has been heard.
func (d *Dispatcher) Watched() bool { return len(d.deadMan.urls)+len(d.deadMan.failURLs) > 0 }

// What became of a pass's dead-man ping.
const (
	PingSent          = "sent"
	PingWithheld      = "withheld"
	PingFailed        = "failed"
	PingNotConfigured = "not configured"
)

// Ping requests the dead-man URLs after a complete pass, and the fail URLs, if there are any, after any other.
func (d *Dispatcher) Ping(ctx context.Context, complete bool) (outcome string, err error) {
	m := &d.deadMan
	addresses, outcome := m.urls, PingSent
	err = m.err
	if !complete || err != nil {
		addresses, outcome = m.failURLs, PingWithheld
	}
	for i, address := range addresses {
		if pingErr := outbound.Ping(ctx, m.method, address, m.header); pingErr != nil {
			err = errors.Join(err, fmt.Errorf("dead-man URL %d of %d: %w", i+1, len(addresses), pingErr))
		}
	}
	if len(m.urls) == 0 && m.err == nil {
		outcome = PingNotConfigured
	} else if outcome == PingSent && err != nil {
		outcome = PingFailed
	}
	return outcome, err
}
