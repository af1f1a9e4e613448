// Package ingest turns what a scraper did into stored runs and heartbeats.
package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
)

// storeLimit is how long storing may delay a scraper's exit. After it the run waits in the spool.
const storeLimit = 8 * time.Second

// Reporter sends runs to the database or to a server, by way of the spool.
type Reporter struct {
	setup  *config.Setup
	server string
	log    *slog.Logger
	db     store.Lazy
}

// NewReporter reports to the server, if one is given here or in the environment, and else to the database.
func NewReporter(setup *config.Setup, server string, log *slog.Logger) *Reporter {
	return &Reporter{setup: setup, server: strings.TrimRight(cmp.Or(server, os.Getenv(config.EnvServer)), "/"), log: log, db: store.Lazy{Target: setup.Database}}
}

// Close releases the database, unless it is still being waited for.
func (r *Reporter) Close() {
	_ = bounded.Do(context.Background(), time.Second, func(context.Context) error { return r.db.Close() }) // the process is about to end
}

func (r *Reporter) database(ctx context.Context) (*store.Store, error) {
	if r.setup.Database == "" {
		return nil, r.setup.Err
	}
	return r.db.Get(ctx)
}

// databaseUnlessServer keeps a host that reports to a server from making a database of its own.
func (r *Reporter) databaseUnlessServer(ctx context.Context) (*store.Store, error) {
	if _, err := os.Stat(r.setup.Database); err != nil && r.server != "" && !sqldb.IsPostgres(r.setup.Database) {
		return nil, err
	}
	return r.database(ctx)
}

func (r *Reporter) destination() spool.Destination {
	if r.server != "" {
		return spool.Destination{Server: sqldb.Identity(r.server)}
	}
	return spool.DestinationOf(r.setup)
}

func (r *Reporter) save(ctx context.Context, runs ...crawl.Run) error {
	if r.server != "" {
		return post(ctx, r.server, "runs", runs)
	}
	db, err := r.database(ctx)
	if err != nil {
		return err
	}
	return spool.Save(ctx, db, runs)
}

func (r *Reporter) beat(ctx context.Context, beats ...crawl.Heartbeat) error {
	if r.server != "" {
		return post(ctx, r.server, "heartbeats", beats)
	}
	db, err := r.database(ctx)
	if err != nil {
		return err
	}
	return db.Beat(ctx, beats...)
}

// errSpooled wraps the reason why a run waits in the spool.
var errSpooled = errors.New("the run waits in the spool")

// deliver stores runs or leaves them in the spool. entry, if not nil, is their place there.
func (r *Reporter) deliver(ctx context.Context, entry *spool.Entry, runs ...crawl.Run) error {
	spoolErr := errors.New("not tried")
	if entry != nil {
		spoolErr = entry.Update(runs...)
	}
	err := bounded.Do(ctx, storeLimit, func(ctx context.Context) error { return r.save(ctx, runs...) })
	if err == nil || entry == nil && errors.Is(err, spool.ErrRefused) {
		if entry != nil {
			entry.Remove()
		}
		return err
	}
	if spoolErr != nil {
		if entry != nil {
			entry.Remove() // it would be taken for a killed run
		}
		entry, spoolErr = spool.Create(r.setup.StateDir, r.destination(), runs...)
	}
	if spoolErr == nil {
		spoolErr = entry.Leave()
	}
	if spoolErr == nil {
		return fmt.Errorf("%w: %w", errSpooled, err)
	}
	for i := range runs {
		runs[i].Output, runs[i].Samples = "", nil
	}
	text, _ := json.Marshal(runs)
	return fmt.Errorf("neither stored (%w) nor spooled (%w); crawl-ingest import can take it from here: %s", err, spoolErr, text)
}

// Record stores a prepared run that happened elsewhere. One that has to wait in the spool is no error.
func (r *Reporter) Record(ctx context.Context, run crawl.Run) error {
	secret.ScrubRun(&run)
	err := r.deliver(ctx, nil, run)
	if errors.Is(err, errSpooled) {
		r.log.Warn("run not stored yet", "source", run.Source, "run_id", run.ID, "error", err)
		return nil
	}
	return err
}

// Flush stores the runs that wait in the spool, each where it was meant to go.
func (r *Reporter) Flush(ctx context.Context) spool.Result {
	return spool.Flush(ctx, r.setup.StateDir, func(ctx context.Context, to spool.Destination, runs []crawl.Run) error {
		return bounded.Do(ctx, storeLimit, func(ctx context.Context) error {
			switch {
			case to == r.destination():
				return r.save(ctx, runs...)
			case to.Server != "" && r.server == "":
				return post(ctx, to.Server, "runs", runs)
			}
			return spool.ToDatabases(r.setup, r.databaseUnlessServer)(ctx, to, runs)
		})
	})
}

// Setup is the installation that the reporter works for.
func (r *Reporter) Setup() *config.Setup { return r.setup }
