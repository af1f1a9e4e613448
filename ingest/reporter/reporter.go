// Package reporter sends runs to the database or to a server, by way of the spool.
package reporter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/keep"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
)

// StoreLimit is how long storing may delay a scraper's exit. After it the run waits in the spool.
const StoreLimit = 8 * time.Second

// Reporter works for one installation.
type Reporter struct {
	Setup *config.Setup
	// Server is empty if runs go to the database.
	Server  string
	Log     *slog.Logger
	db      store.Lazy
	answers answers
}

// New reports to the server, if one is given here or in the environment, and else to the database.
func New(setup *config.Setup, server string, log *slog.Logger) *Reporter {
	server = strings.TrimRight(cmp.Or(server, os.Getenv(config.EnvServer)), "/")
	return &Reporter{Setup: setup, Server: server, Log: log, db: store.Lazy{Target: setup.Database}}
}

// Close releases the database, unless it is still being waited for.
func (r *Reporter) Close() {
	// An error does not matter, since the process is about to end.
	_ = bounded.Do(context.Background(), time.Second, func(context.Context) error { return r.db.Close() })
}

// Database opens the database when it is first needed.
func (r *Reporter) Database(ctx context.Context) (*store.Store, error) {
	if r.Setup.Database == "" {
		return nil, r.Setup.Err
	}
	return r.db.Get(ctx)
}

// databaseUnlessServer keeps a host that reports to a server from making a database of its own.
func (r *Reporter) databaseUnlessServer(ctx context.Context) (*store.Store, error) {
	_, err := os.Stat(r.Setup.Database)
	if err != nil && r.Server != "" && !sqldb.IsPostgres(r.Setup.Database) {
		return nil, err
	}
	return r.Database(ctx)
}

// Destination is where runs are meant to go.
func (r *Reporter) Destination() spool.Destination {
	if r.Server != "" {
		return spool.Destination{Server: sqldb.Identity(r.Server)}
	}
	return spool.DestinationOf(r.Setup)
}

// Save stores jobs, with no spool to fall back on.
func (r *Reporter) Save(ctx context.Context, jobs ...Kept) error {
	var runs []crawl.Run
	for _, job := range jobs {
		runs = append(runs, job.runs...)
	}
	if r.Server != "" {
		return postRuns(ctx, r.Server, runs)
	}
	db, err := r.Database(ctx)
	if err != nil {
		return err
	}
	return spool.Save(ctx, db, runs)
}

// SaveBeats stores heartbeats. It says, by run id, why any run whose pulse is among them is asked to stop.
func (r *Reporter) SaveBeats(ctx context.Context, beats ...crawl.Heartbeat) (stop map[string]string, err error) {
	if len(beats) > 0 && beats[0].Phase != "" { // the phases come first
		r.Measuring(ctx, beats[0].Source)
	}
	beats = slices.Clone(beats)
	for i, beat := range beats {
		beats[i] = keep.Beat(beat, r.privacy(beat.Source))
	}
	if r.Server != "" {
		return postBeats(ctx, r.Server, beats)
	}
	db, err := r.Database(ctx)
	if err != nil {
		return nil, err
	}
	if err := db.Beat(ctx, beats...); err != nil {
		return nil, err
	}
	return db.StopRequests(ctx, beats...)
}

// errSpooled wraps the reason why a run waits in the spool.
var errSpooled = errors.New("the run waits in the spool")

// Spool opens the entry of a run that has begun. Even after an error there may be one, which holds no more than its name.
func (r *Reporter) Spool(job Kept) (*spool.Entry, error) {
	return spool.Create(r.Setup.StateDir, r.Destination(), job.runs...)
}

// Respool replaces what an entry holds.
func Respool(entry *spool.Entry, job Kept) error { return entry.Update(job.runs...) }

// Deliver stores a job or leaves it in the spool. entry, if not nil, is its place there.
func (r *Reporter) Deliver(ctx context.Context, entry *spool.Entry, job Kept) error {
	inEntry := entry != nil && Respool(entry, job) == nil
	err := bounded.Do(ctx, StoreLimit, func(ctx context.Context) error { return r.Save(ctx, job) })
	if entry != nil && (err == nil || !inEntry) {
		entry.Remove() // one that is out of date would be taken for a killed run
	}
	if err == nil || entry == nil && errors.Is(err, spool.ErrRefused) {
		return err
	}
	var spoolErr error
	if !inEntry {
		entry, spoolErr = r.Spool(job)
	}
	if entry != nil {
		spoolErr = errors.Join(spoolErr, entry.Leave())
	}
	if spoolErr == nil {
		return fmt.Errorf("%w: %w", errSpooled, err)
	}
	var figures []crawl.Run
	for _, run := range job.runs {
		figures = append(figures, crawl.Privacy{Unknown: true}.Withhold(run))
	}
	text, _ := json.Marshal(figures)
	return fmt.Errorf("neither stored (%w) nor spooled (%w); crawl-ingest import can take it from here: %s", err, spoolErr, text)
}

// Record stores a prepared run that happened elsewhere, with any of its parts. That they have to wait in the spool is no error.
func (r *Reporter) Record(ctx context.Context, runs ...crawl.Run) error {
	err := r.Deliver(ctx, nil, r.Keep(runs...))
	if errors.Is(err, errSpooled) {
		r.Log.Warn("run not stored yet", "source", runs[0].Source, "run_id", runs[0].ID, "error", err)
		return nil
	}
	return err
}

// Flush stores the runs that wait in the spool, each where it was meant to go.
func (r *Reporter) Flush(ctx context.Context) spool.Result {
	return spool.Flush(ctx, r.Setup, func(ctx context.Context, to spool.Destination, runs []crawl.Run) error {
		return bounded.Do(ctx, StoreLimit, func(ctx context.Context) error {
			switch {
			case to == r.Destination(), to == spool.Destination{} && r.Server != "":
				return r.Save(ctx, Kept{runs: runs})
			case to.Server != "" && r.Server == "":
				return postRuns(ctx, to.Server, runs)
			}
			return spool.ToDatabases(r.Setup, r.databaseUnlessServer)(ctx, to, runs)
		})
	})
}
