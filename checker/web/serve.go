// Package web is crawl-checker serve: passes on a timer, the pages, the JSON API, metrics and the health routes.
package web

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"crawlwatch/alerts/channel"
	"crawlwatch/alerts/deadman"
	"crawlwatch/checker/pass"
	"crawlwatch/checker/report"
	"crawlwatch/checker/web/dashboard"
	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/store"
)

// service is a running crawl-checker serve.
type service struct {
	runner   pass.Runner
	interval time.Duration
	db       *store.Lazy
	setup    atomic.Pointer[config.Setup]     // the latest sound one
	failure  atomic.Pointer[store.PassRecord] // the latest pass, if it failed
	passedAt atomic.Int64                     // when the loop last came round, however the pass went
	empty    atomic.Bool                      // the latest pass found nothing to watch

	warnOfTokens sync.Once // anyone can send a wrong token, and must not fill the log
}

// Serve makes passes and serves the dashboard, the JSON API, metrics and the health routes until the context ends.
func Serve(ctx context.Context, runner pass.Runner, listen httpserve.Options, interval time.Duration) error {
	token, _ := config.FromEnvironment(config.EnvToken).Secret()
	channels, _ := channel.OpenAll(runner.Setup.Config, runner.Out) // each pass reports what is only partly wrong
	if err := channels.Unusable(); err != nil {
		return err
	}
	listener, err := httpserve.Listen(ctx, listen, token != "")
	if err != nil {
		return err
	}
	s := &service{runner: runner, interval: interval, db: &store.Lazy{Target: runner.Setup.Database}}
	defer s.db.Close()
	s.setup.Store(runner.Setup)
	s.passedAt.Store(time.Now().UnixNano())

	gate := dashboard.Gate{Token: token, Address: listener.Addr().String(), PublicURL: func() string {
		address, _ := s.setup.Load().Config.Checker.DashboardURL.Text() // unset, only the usual hosts are allowed
		return address
	}}
	if token == "" {
		s.makeToken(&gate)
		s.printLogin(gate, listen.Scheme())
	}

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { runner.Repeat(ctx, pass.Options{Interval: interval}, s.afterPass) })
	background.Go(func() { s.notifySystemd(ctx) })

	guarded := gate.Guard(withErrorPages(httpserve.Mux(s.apiRoutes(), s.pageRoutes())))
	routes := httpserve.Mux(httpserve.HealthRoutes(s.live, s.ready), s.gateRoutes(gate.Token),
		map[string]http.HandlerFunc{"/": guarded.ServeHTTP})
	return httpserve.Serve(ctx, listener, routes, runner.Log)
}

func (s *service) afterPass(f *report.Fleet, status *report.Report, err error) {
	log := s.runner.Log
	s.passedAt.Store(time.Now().UnixNano())
	if f.Setup.Err == nil && f.Setup.Database == s.db.Target {
		s.setup.Store(f.Setup)
	} else if f.Setup.Err == nil {
		log.Warn("restart the server for its pages to show the new database")
	}
	var failure *store.PassRecord
	if errors.Is(err, store.ErrStandby) {
		log.Info("standing by", "reason", err)
	} else if err != nil && !errors.Is(err, context.Canceled) {
		failure = &store.PassRecord{At: f.Clock(), Interval: s.interval, Error: pass.Describe(err), Ping: deadman.Withheld}
		if status != nil && status.Pass != nil {
			failure.Ping, failure.Took = status.Pass.Ping, status.Pass.Took
		}
	}
	s.failure.Store(failure)
	s.empty.Store(errors.Is(err, report.ErrNothingToWatch))
	if failure != nil {
		log.Error("the pass failed", "error", err)
	}
}

// fleet returns the installation as it is for one request.
func (s *service) fleet(ctx context.Context) (*report.Fleet, error) {
	db, err := s.db.Get(ctx)
	return &report.Fleet{Setup: s.setup.Load(), DB: db, Clock: s.runner.Clock, Failure: s.failure.Load()}, err
}

func (s *service) live(context.Context) error {
	const wrapUp = 2 * time.Minute // for the ping and the tidying after a pass
	if time.Since(time.Unix(0, s.passedAt.Load())) > s.interval+pass.Limit+wrapUp {
		return errors.New("the passes have stalled")
	}
	return nil
}

// ready needs a recent complete pass, by this checker or by the one it stands by for.
func (s *service) ready(ctx context.Context) error {
	return s.db.Use(ctx, func(db *store.Store) error {
		const slack = 5 * time.Second
		last, err := db.LastPass(ctx)
		if err == nil && s.runner.Clock().Sub(last.CompleteAt) > 2*s.interval+last.Took+slack {
			err = errors.New("no recent complete pass")
		}
		return err
	})
}

// notifySystemd feeds the watchdog for as long as passes keep coming. Outside systemd it does nothing.
func (s *service) notifySystemd(ctx context.Context) {
	notify := func(state string) {
		if _, err := daemon.SdNotify(false, state); err != nil {
			s.runner.Log.Warn("systemd was not notified", "error", err)
		}
	}
	notify(daemon.SdNotifyReady)
	patience, _ := daemon.SdWatchdogEnabled(false) // 0, for no watchdog, never ticks
	ticks := time.Tick(patience / 2)
	for {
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
