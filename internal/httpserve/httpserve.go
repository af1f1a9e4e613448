// Package httpserve is what every server here shares: where it may listen, its time limits, health routes and draining.
package httpserve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"crawlwatch/internal/config"
	"crawlwatch/internal/secret"
)

// drainLimit is how long requests in progress get after a request to stop.
const drainLimit = 20 * time.Second

// Options say where to listen.
type Options struct {
	Address, CertFile, KeyFile string
}

// Scheme is how the server's addresses begin.
func (o Options) Scheme() string {
	if o.CertFile != "" {
		return "https"
	}
	return "http"
}

// IsLoopback reports whether a host, with or without a port, is this machine's own.
func IsLoopback(host string) bool {
	name, _, err := net.SplitHostPort(host)
	if err == nil {
		host = name
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")).IsLoopback()
}

// Listen refuses any address but loopback unless a token protects the server. A bare port means loopback.
func Listen(ctx context.Context, options Options, protected bool) (net.Listener, error) {
	if !strings.Contains(options.Address, ":") {
		options.Address = "127.0.0.1:" + options.Address
	}
	if !protected && !IsLoopback(options.Address) {
		return nil, config.Errorf("%s is not a loopback address; set %s to listen there", options.Address, config.EnvToken)
	}
	var certificate tls.Certificate
	if options.CertFile != "" || options.KeyFile != "" {
		var err error
		certificate, err = tls.LoadX509KeyPair(options.CertFile, options.KeyFile)
		if err != nil {
			return nil, config.Errorf("--tls-cert and --tls-key: %v", err)
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.Address)
	if err == nil && options.CertFile != "" {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12})
	}
	return listener, err
}

// Serve answers requests until the context ends, and then finishes those in progress.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 20 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	log.Info("listening", "address", listener.Addr().String())
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainLimit)
	defer cancel()
	if err := server.Shutdown(draining); err != nil {
		return errors.Join(fmt.Errorf("some requests were cut off: %w", err), server.Close())
	}
	return nil
}

// Check says why a server is not live, or not ready.
type Check func(context.Context) error

// HealthRoutes needs no token, so its answers say only that something is wrong; the log says what.
func HealthRoutes(live, ready Check) map[string]http.HandlerFunc {
	const limit = 3 * time.Second
	answer := func(check Check) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			ctx, cancel := context.WithTimeout(r.Context(), limit)
			defer cancel()
			if check != nil && check(ctx) != nil {
				JSON(w, http.StatusServiceUnavailable, map[string]string{"status": "unavailable"})
				return
			}
			JSON(w, http.StatusOK, map[string]string{"status": "ok"})
		}
	}
	return map[string]http.HandlerFunc{
		"GET /health": answer(ready), "GET /health/ready": answer(ready), "GET /health/live": answer(live),
	}
}

// Mux serves a table of routes.
func Mux(tables ...map[string]http.HandlerFunc) *http.ServeMux {
	mux := http.NewServeMux()
	for _, routes := range tables {
		for pattern, handler := range routes {
			mux.Handle(pattern, handler)
		}
	}
	return mux
}

// JSON writes an answer.
func JSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a client that has gone cannot be told
}

// Refuse answers with a reason.
func Refuse(w http.ResponseWriter, status int, reason string) {
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	JSON(w, status, map[string]string{"error": secret.ScrubKnown(reason)})
}

// Bearer returns a request's token.
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// SameToken compares in a time that depends on neither the content nor the length of the wanted token.
func SameToken(given, wanted string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(wanted))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}
