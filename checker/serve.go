package checker

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"crawlwatch/alerts"
	"crawlwatch/checker/internal/dashboard"
	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/store"
)

// Repeat makes a pass at once and then every interval, each with the config as it then is, until the context ends.
func (c *Checker) Repeat(ctx context.Context, options PassOptions, after func(*Checker, *Report, error)) {
	for ticks := time.Tick(options.Interval); ctx.Err() == nil; {
		current := *c
		current.Setup = c.Setup.Reload()
		report, err := current.Pass(ctx, options)
		after(&current, report, err)
		select {
		case <-ctx.Done():
		case <-ticks:
		}
	}
}

// ServeOptions say where to listen and how often to make a pass.
type ServeOptions struct {
	httpserve.Options
	Interval time.Duration
}

// service is a running crawl-checker serve.
type service struct {
	base     *Checker
	interval time.Duration
	db       *store.Lazy
	setup    atomic.Pointer[config.Setup]     // the latest sound one
	failure  atomic.Pointer[store.PassRecord] // the latest pass, if it failed
	passedAt atomic.Int64                     // when the loop last came round, however the pass went
}

// Serve makes passes and serves the dashboard, the JSON API, metrics and the health routes until the context ends.
func (c *Checker) Serve(ctx context.Context, options ServeOptions) error {
	token, _ := config.FromEnvironment(config.EnvToken).Secret()
	dispatcher, _ := alerts.NewDispatcher(c.Setup.Config, c.Out, c.Log) // each pass reports what is only partly wrong
	if err := dispatcher.Unusable(); err != nil {
		return err
	}
	listener, err := httpserve.Listen(ctx, options.Options, token != "")
	if err != nil {
		return err
	}
	s := &service{base: c, interval: options.Interval, db: &store.Lazy{Target: c.Setup.Database}}
	defer s.db.Close()
	s.setup.Store(c.Setup)
	s.passedAt.Store(time.Now().UnixNano())

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { c.Repeat(ctx, PassOptions{Interval: options.Interval}, s.afterPass) })
	background.Go(func() { s.notifySystemd(ctx) })

	gate := dashboard.Gate{Token: token, Address: listener.Addr().String(), PublicURL: func() string {
		address, _ := s.setup.Load().Config.Checker.DashboardURL.Text() // unset, only the usual hosts are allowed
		return address
	}}
	guarded := gate.Guard(httpserve.Mux(s.apiRoutes(), s.pageRoutes()))
	return httpserve.Serve(ctx, listener, httpserve.Mux(httpserve.HealthRoutes(s.live, s.ready), map[string]http.HandlerFunc{"/": guarded.ServeHTTP}), c.Log)
}

func (s *service) afterPass(c *Checker, report *Report, err error) {
	s.passedAt.Store(time.Now().UnixNano())
	if c.Setup.Err == nil && c.Setup.Database == s.db.Target {
		s.setup.Store(c.Setup)
	} else if c.Setup.Err == nil {
		c.Log.Warn("restart the server for its pages to show the new database")
	}
	var failure *store.PassRecord
	if errors.Is(err, store.ErrStandby) {
		c.Log.Info("standing by", "reason", err)
	} else if err != nil && !errors.Is(err, context.Canceled) {
		failure = &store.PassRecord{At: c.now(), Interval: s.interval, Error: describeFailure(err), Ping: alerts.PingWithheld}
		if report != nil && report.Pass != nil {
			failure.Ping, failure.Took = report.Pass.Ping, report.Pass.Took
		}
	}
	s.failure.Store(failure)
	if failure != nil {
		c.Log.Error("the pass failed", "error", err)
	}
}

// checker returns a checker for one request.
func (s *service) checker(ctx context.Context) (_ *Checker, err error) {
	c := *s.base
	c.Setup, c.failure = s.setup.Load(), s.failure.Load()
	c.DB, err = s.db.Get(ctx)
	return &c, err
}

func (s *service) live(context.Context) error {
	if time.Since(time.Unix(0, s.passedAt.Load())) > s.interval+passLimit+2*time.Minute {
		return errors.New("the passes have stalled")
	}
	return nil
}

// ready needs a recent complete pass, by this checker or by the one it stands by for.
func (s *service) ready(ctx context.Context) error {
	return s.db.Use(ctx, func(db *store.Store) error {
		pass, err := db.LastPass(ctx)
		if err == nil && s.base.now().Sub(pass.CompleteAt) > 2*s.interval+pass.Took+5*time.Second {
			err = errors.New("no recent complete pass")
		}
		return err
	})
}

// notifySystemd feeds the watchdog for as long as passes keep coming. Outside systemd it does nothing.
func (s *service) notifySystemd(ctx context.Context) {
	notify := func(state string) {
		if _, err := daemon.SdNotify(false, state); err != nil {
			s.base.Log.Warn("systemd was not notified", "error", err)
		}
	}
	notify(daemon.SdNotifyReady)
	patience, _ := daemon.SdWatchdogEnabled(false) // 0, for no watchdog, never ticks
	for ticks := time.Tick(patience / 2); ; {
		select {
		case <-ctx.Done():
			notify(daemon.SdNotifyStopping)
			return
		case <-ticks:
			if s.live(ctx) == nil {
				notify(daemon.SdNotifyWatchdog)
			}
		}
	}
}
