// Package deadman tells an outside service that the checker is alive.
package deadman

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"crawlwatch/alerts/channel"
	"crawlwatch/internal/config"
	"crawlwatch/internal/outbound"
)

// Switch is an installation's dead-man URLs.
type Switch struct {
	urls, failURLs []string // those that could be resolved
	method         string
	header         http.Header
	err            error // what could not
}

// Open resolves the URLs, and makes no request. Beside an error, it returns a switch whose every ping fails with it.
func Open(settings *config.Checker) (*Switch, error) {
	header, err := channel.Headers(settings.HeartbeatHeaders)
	if err != nil {
		return &Switch{err: err}, err
	}
	urls, err := resolveURLs(settings.DeadManURLs())
	failURLs, failErr := resolveURLs(settings.FailURLs)
	err = errors.Join(err, failErr)
	return &Switch{urls: urls, failURLs: failURLs, method: settings.HeartbeatMethod, header: header, err: err}, err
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
func (s *Switch) Watched() bool { return len(s.urls)+len(s.failURLs) > 0 }

// What became of a pass's dead-man ping.
const (
	Sent          = "sent"
	Withheld      = "withheld"
	Failed        = "failed"
	NotConfigured = "not configured"
)

// Ping requests the dead-man URLs after a complete pass, and the fail URLs, if there are any, after any other.
func (s *Switch) Ping(ctx context.Context, complete bool) (outcome string, err error) {
	addresses, outcome := s.urls, Sent
	err = s.err
	if !complete || err != nil {
		addresses, outcome = s.failURLs, Withheld
	}
	for i, address := range addresses {
		if pingErr := outbound.Ping(ctx, s.method, address, s.header); pingErr != nil {
			err = errors.Join(err, fmt.Errorf("dead-man URL %d of %d: %w", i+1, len(addresses), pingErr))
		}
	}
	if len(s.urls) == 0 && s.err == nil {
		outcome = NotConfigured
	} else if outcome == Sent && err != nil {
		outcome = Failed
	}
	return outcome, err
}
