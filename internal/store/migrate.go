package store

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"crawlwatch/internal/bounded"
)

//go:embed schema_1.sql
var schema1 string

//go:embed schema_2.sql
var schema2 string

//go:embed schema_3.sql
var schema3 string

// migrations[n] takes the schema from version n to n+1. A released one is never edited.
var migrations = []string{schema1, schema2, schema3}

const runColumns = `run_id, source, started_at, finished_at, status, items, errors, http_429`

// ErrNewerSchema says that a later release of crawlwatch has migrated the database.
var ErrNewerSchema = errors.New("it was written by a newer crawlwatch; upgrade this program")

func (s session) version(ctx context.Context) (int, error) {
	version, err := first[int](ctx, s, `SELECT version FROM crawl_schema`)
	if version > len(migrations) {
		return version, fmt.Errorf("schema version %d is past %d: %w", version, len(migrations), ErrNewerSchema)
	}
	return version, err
}

func (s *Store) migrate(ctx context.Context) error {
	if err := s.db.PingContext(ctx); err != nil {
		return err
	}
	version, err := s.version(ctx)
	if version >= len(migrations) {
		if err == nil && s.dialect == &sqlite {
			// A backup made with VACUUM INTO comes without WAL. Where this fails, the next program tries again.
			_ = s.exec(ctx, `PRAGMA journal_mode = WAL`)
		}
		return err
	}
	if s.dialect == &sqlite {
		if err := s.switchToWAL(ctx); err != nil {
			return err
		}
	}
	return s.changeSchema(ctx, func(tx session) error {
		if err := tx.exec(ctx, `CREATE TABLE IF NOT EXISTS crawl_schema (version INTEGER NOT NULL)`); err != nil {
			return err
		}
		version, err := tx.version(ctx) // another process may have got here first
		if err != nil || version == len(migrations) {
			return err
		}
		for _, script := range migrations[version:] {
			if err := tx.exec(ctx, script); err != nil {
				return fmt.Errorf("migrate from version %d: %w", version, err)
			}
		}
		setVersion := fmt.Sprintf(`INSERT INTO crawl_schema VALUES (%d)`, len(migrations))
		if err := tx.execAll(ctx, `DELETE FROM crawl_schema`, setVersion); err != nil {
			return err
		}
		return tx.watchRuns(ctx)
	})
}

// switchToWAL retries, because this one statement can fail as locked in spite of the busy timeout.
func (s *Store) switchToWAL(ctx context.Context) (err error) {
	const tries, longestPause = 200, 50 * time.Millisecond
	for range tries {
		err = s.exec(ctx, `PRAGMA journal_mode = WAL`)
		if err == nil || !strings.Contains(err.Error(), "locked") {
			break
		}
		if !bounded.Wait(ctx, rand.N(longestPause)) {
			break
		}
	}
	return err
}

// changeSchema runs a transaction that excludes every other change of the schema.
func (s *Store) changeSchema(ctx context.Context, work func(session) error) error {
	return s.write(ctx, func(tx session) error {
		if s.dialect == &postgres {
			if err := tx.exec(ctx, `SELECT pg_advisory_xact_lock(?)`, lockKey("schema")); err != nil {
				return err
			}
		}
		return work(tx)
	})
}

func (s session) execAll(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if err := s.exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// watchRuns creates or adopts crawl_runs, and queues the rows that were written while nothing watched it.
func (s session) watchRuns(ctx context.Context) error {
	watched, err := s.isWatched(ctx)
	if err != nil || watched {
		return err
	}
	if err := s.createOrAdoptRuns(ctx); err != nil {
		return err
	}
	if err := s.execAll(ctx, s.dialect.triggers...); err != nil {
		return fmt.Errorf("add triggers to crawl_runs: %w", err)
	}
	return s.exec(ctx, `INSERT INTO crawl_queue (run_id, source) SELECT run_id, coalesce(source, '') FROM crawl_runs`)
}

func (s session) createOrAdoptRuns(ctx context.Context) error {
	tables, err := first[int](ctx, s, s.dialect.tableExists, "crawl_runs")
	if err != nil {
		return err
	}
	if tables == 0 {
		return s.exec(ctx, `CREATE TABLE crawl_runs (run_id TEXT PRIMARY KEY, source TEXT, started_at {time}, finished_at {time},
			status TEXT, items INTEGER, errors INTEGER, http_429 INTEGER)`)
	}
	if err := s.exec(ctx, `SELECT `+runColumns+` FROM crawl_runs LIMIT 0`); err != nil {
		return fmt.Errorf("its crawl_runs table needs the columns %s: %w", runColumns, err)
	}
	return s.setMeta(ctx, metaAdopted, true)
}

func (s session) isWatched(ctx context.Context) (bool, error) {
	triggers, err := first[int](ctx, s, s.dialect.triggerCount)
	return triggers == 2, err
}

// EnsureWatched puts the triggers back if a script has dropped and recreated crawl_runs.
func (s *Store) EnsureWatched(ctx context.Context) error {
	if err := s.Ping(ctx); err != nil {
		return err
	}
	watched, err := s.isWatched(ctx)
	if err != nil || watched {
		return err
	}
	return s.changeSchema(ctx, func(tx session) error { return tx.watchRuns(ctx) })
}
