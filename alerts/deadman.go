package alerts

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"crawlwatch/alerts/internal/channel"
	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
)

type deadMan struct {
	urls, failURLs []string // those that could be resolved
	method         string
	header         http.Header
	err            error // what could not
}

func (m *deadMan) resolve(settings *config.Checker) {
	m.method = settings.HeartbeatMethod
	if m.header, m.err = channel.Headers(settings.HeartbeatHeaders); m.err == nil {
		m.urls = m.resolveAll(settings.DeadManURLs())
		m.failURLs = m.resolveAll(settings.FailURLs)
	}
}

func (m *deadMan) resolveAll(values []config.Value) (addresses []string) {
	for _, value := range values {
		address, err := value.Secret()
		if badURL := outbound.CheckURL(address); err == nil && badURL != nil {
			err = value.Errorf("the dead-man URL: %v", badURL)
		}
		if err == nil {
			addresses = append(addresses, address)
		}
		m.err = errors.Join(m.err, err)
	}
	return addresses
}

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
	if err = m.err; !complete || err != nil {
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
