package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"crawlwatch/internal/bounded"
)

// BusyError says what kept an edit from beginning.
type BusyError struct{ With string }

func (e *BusyError) Error() string { return e.With + " is going on" }

// Edit is a transaction that renames or deletes a source, during which nothing else writes runs or verdicts.
type Edit struct {
	// View reads within the transaction. It is not for writing.
	View *Store
	tx   session
}

// Edit does the work in one transaction, after waiting up to patience for any pruning, import or pass to end.
// Those that begin meanwhile wait for it.
func (s *Store) Edit(ctx context.Context, patience time.Duration, work func(*Edit) error) error {
	deadline := time.Now().Add(patience)
	releasePruning, err := s.lock(ctx, pruningLock, patience)
	if err != nil {
		return busyWith("a pruning, or another rename or forget", err)
	}
	defer releasePruning()
	releaseImports, err := s.awaitImport(ctx, time.Until(deadline))
	if err != nil {
		return busyWith("an import", err)
	}
	defer releaseImports()
	if err := s.EnsureWatched(ctx); err != nil {
		return err
	}
	for {
		err := s.editAsLeader(ctx, time.Until(deadline), work)
		if !errors.Is(err, errHeld) || time.Now().After(deadline) || !bounded.Wait(ctx, runsLockPause) {
			return busyWith("an import, or another long write to crawl_runs,", err)
		}
	}
}

func busyWith(what string, err error) error {
	if errors.Is(err, errHeld) || errors.Is(err, ErrStandby) {
		return &BusyError{With: what}
	}
	return err
}

const pruningLock = "pruning"

// ExcludeEdits waits for an edit to end, and holds off the next. It is for a pruning that is no part of a pass.
func (s *Store) ExcludeEdits(ctx context.Context) (release func(), err error) {
	return s.lock(ctx, pruningLock, forever)
}

func (s *Store) editAsLeader(ctx context.Context, patience time.Duration, work func(*Edit) error) error {
	lead, err := s.TakeLead(ctx, patience)
	if err != nil {
		return busyWith("a pass", err)
	}
	defer lead.Release()
	return s.write(ctx, func(tx session) error {
		if err := tx.lockRuns(ctx); err != nil {
			return err
		}
		return lead.whileLeading(ctx, tx, func(tx session) error {
			return work(&Edit{View: &Store{session: tx, often: tx, target: s.target}, tx: tx})
		})
	})
}

const (
	// Every wrapper queues up behind a request for the lock on crawl_runs, so each is short and followed by a pause.
	runsLockWait  = 200 * time.Millisecond
	runsLockPause = 500 * time.Millisecond

	lockNotAvailable = "55P03"
)

// lockRuns holds off the writers of runs, or returns errHeld. In SQLite the transaction has done so already.
func (s session) lockRuns(ctx context.Context) error {
	if s.dialect != &postgres {
		return nil
	}
	err := s.execAll(ctx,
		fmt.Sprintf(`SET LOCAL lock_timeout = %d`, runsLockWait.Milliseconds()),
		`LOCK TABLE crawl_runs, crawl_queue IN SHARE ROW EXCLUSIVE MODE`,
		`SET LOCAL lock_timeout = DEFAULT`)
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	if refused && refusal.Code == lockNotAvailable {
		return errHeld
	}
	return err
}
