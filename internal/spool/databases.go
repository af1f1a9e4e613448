package spool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
)

// DestinationOf is where this installation's runs are meant to go.
func DestinationOf(setup *config.Setup) Destination {
	return Destination{Database: sqldb.Identity(setup.Database), Config: setup.Config.Path}
}

// Resolve returns the database that a destination means, with its password if that can be found.
func (d Destination) Resolve(setup *config.Setup) (string, error) {
	if d.Database != "" && d.Database == sqldb.Identity(setup.Database) {
		return setup.Database, nil
	}
	if d.Config == "" || d.Database != "" && !sqldb.IsPostgres(d.Database) {
		return d.Database, nil
	}
	named := config.At(d.Config, "")
	if d.Database == "" || d.Database == sqldb.Identity(named.Database) {
		return named.Database, named.Err
	}
	return d.Database, nil
}

// ToDatabases stores each run in the database that it was meant for. own, which may be nil, is setup's.
func ToDatabases(setup *config.Setup, own *store.Store) Saver {
	return func(ctx context.Context, to Destination, runs []crawl.Run) error {
		if to.Server != "" {
			return fmt.Errorf("runs for the server %s wait for crawl-ingest flush with that server set", to.Server)
		}
		target, err := to.Resolve(setup)
		if target == "" {
			return cmp.Or(err, errors.New("a spooled run names no database"))
		}
		db := own
		if db == nil || target != setup.Database {
			if db, err = store.Open(ctx, target); err != nil {
				return err
			}
			defer db.Close()
		}
		return Save(ctx, db, runs)
	}
}

// Save stores runs, and marks a conflict as a refusal.
func Save(ctx context.Context, db *store.Store, runs []crawl.Run) error {
	outcomes, err := db.SaveRuns(ctx, runs...)
	if i := slices.Index(outcomes, store.Conflict); i >= 0 && err == nil {
		return fmt.Errorf("%w: %w", ErrRefused, store.ConflictError(&runs[i]))
	}
	return err
}
