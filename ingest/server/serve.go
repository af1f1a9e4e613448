package server

import (
	"context"
	"log/slog"
	"runtime/debug"

	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
)

// Serve takes runs and heartbeats over HTTP until the context ends, and then drains.
func Serve(ctx context.Context, setup *config.Setup, options httpserve.Options, log *slog.Logger) error {
	db := &store.Lazy{Target: setup.Database}
	defer db.Close()
	s, err := New(setup.Config, db, log)
	if err != nil {
		return err
	}
	listener, err := httpserve.Listen(ctx, options, s.Protected())
	if err != nil {
		return err
	}
	committing, stop := context.WithCancel(context.WithoutCancel(ctx)) // it must outlast the draining
	defer stop()
	go s.Commit(committing)
	if sqldb.IsPostgres(setup.Database) {
		go s.Commit(committing) // one batch is gathered and sent while another syncs
	}
	// The live heap is so small that the default would collect hundreds of times a second.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(200 << 20)
	return httpserve.Serve(ctx, listener, s.Handler(), log)
}
