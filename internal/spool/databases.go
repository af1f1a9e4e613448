package spool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"crawlwatch/internal/bounded"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
)

// DestinationOf is where this installation's runs are meant to go.
func DestinationOf(setup *config.Setup) Destination {
	return Destination{Database: sqldb.Identity(setup.Database), Config: setup.Config.Path}
}

// resolve returns the database that a destination means, with its password if that can be found.
func (d Destination) resolve(setup *config.Setup) (string, error) {
	// A run with neither found no config in time, so it goes where this one leads.
	if d.Database == "" && d.Config == "" || d.Database != "" && d.Database == sqldb.Identity(setup.Database) {
		return setup.Database, nil
	}
	if _, err := os.Stat(d.Database); err == nil {
		return d.Database, nil
	}
	if d.Config != "" {
		named := config.At(d.Config, "")
		if d.Database == "" || d.Database == sqldb.Identity(named.Database) {
			return named.Database, named.Err
		}
	}
	if !sqldb.IsPostgres(d.Database) {
		// Made anew, it would take the runs where no checker looks.
		return "", fmt.Errorf("the database %s is gone; put it back, or make it anew with crawl-ingest flush --db %[1]s", d.Database)
	}
	return d.Database, nil
}

// ToDatabases stores each run in the database that it was meant for, or in the one that this has been moved to.
// own opens setup's database.
func ToDatabases(setup *config.Setup, own func(context.Context) (*store.Store, error)) Saver {
	return func(ctx context.Context, to Destination, runs []crawl.Run) error {
		if to.Server != "" {
			return fmt.Errorf("runs for the server %s wait for crawl-ingest flush with that server set", to.Server)
		}
		ours, ownErr := own(ctx)
		if ownErr == nil {
			moved, err := ours.Succeeds(ctx, to.Database)
			if err != nil {
				return err
			}
			if moved {
				return Save(ctx, ours, runs)
			}
		}
		target, err := to.resolve(setup)
		switch {
		case target == "":
			return cmp.Or(err, errors.New("a spooled run names no database"))
		case target == setup.Database && ownErr != nil:
			return ownErr
		case target == setup.Database:
			return Save(ctx, ours, runs)
		}
		other, err := store.Open(ctx, target)
		if err != nil {
			return err
		}
		defer other.Close()
		return Save(ctx, other, runs)
	}
}

// FlushInto empties the spool for a program that has its database open.
func FlushInto(ctx context.Context, setup *config.Setup, db *store.Store) Result {
	const limit = time.Minute
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	save := ToDatabases(setup, func(context.Context) (*store.Store, error) { return db, nil })
	return Flush(ctx, setup, func(ctx context.Context, to Destination, runs []crawl.Run) error {
		return bounded.Do(ctx, limit, func(ctx context.Context) error { return save(ctx, to, runs) })
	})
}

// Save stores runs, and marks a conflict as a refusal.
func Save(ctx context.Context, db *store.Store, runs []crawl.Run) error {
	outcomes, err := db.SaveRuns(ctx, runs...)
	i := slices.Index(outcomes, store.Conflict)
	if i >= 0 && err == nil {
		return fmt.Errorf("%w: %w", ErrRefused, store.ConflictError(runs[i].ID, runs[i].Source))
	}
	return err
}
