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
	urls, failURLs []string
	method         string
	header         http.Header
}

func (m *deadMan) resolve(settings *config.Checker) (err error) {
	resolveAll := func(values []config.Value) (addresses []string) {
		for _, value := range values {
			address, resolveErr := value.Secret()
			if badURL := outbound.CheckURL(address); resolveErr == nil && badURL != nil {
				resolveErr = value.Errorf("the dead-man URL: %v", badURL)
			}
			addresses, err = append(addresses, address), errors.Join(err, resolveErr)
		}
		return addresses
	}
	m.method = settings.HeartbeatMethod
	m.header, err = channel.Headers(settings.HeartbeatHeaders)
	m.urls = resolveAll(settings.DeadManURLs())
	m.failURLs = resolveAll(settings.FailURLs)
	return err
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
	if !complete {
		addresses, outcome = m.failURLs, PingWithheld
	}
	for i, address := range addresses {
		if pingErr := outbound.Ping(ctx, m.method, address, m.header); pingErr != nil {
			err = errors.Join(err, fmt.Errorf("dead-man URL %d of %d: %w", i+1, len(addresses), pingErr))
		}
	}
	if len(m.urls) == 0 {
		outcome = PingNotConfigured
	} else if complete && err != nil {
		outcome = PingFailed
	}
	return outcome, err
}
