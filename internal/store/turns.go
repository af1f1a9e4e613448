package store

import (
	"context"
	"database/sql"
	"iter"
	"time"
)

const (
	// stepRows keeps a step to a few milliseconds.
	stepRows = 1000
	// A transaction of long work takes no further step after turnLength, which leaves time for its commit.
	turnLength = 400 * time.Millisecond
	// SQLite has a waiting writer try every 100 ms, so it cannot miss a pause of this length.
	turnPause = 110 * time.Millisecond
)

// step is a piece of long work after which it is safe to commit.
type step func(tx session) error

// writeAll runs the steps in one transaction.
func (s *Store) writeAll(ctx context.Context, steps iter.Seq[step]) error {
	return s.write(ctx, func(tx session) error {
		if s.dialect == &sqlite {
			tx.runner = &preparing{on: tx.runner.(*sql.Tx)}
		}
		for write := range steps {
			if err := write(tx); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeInTurns runs the steps in order, so that no other writer waits as long as a second.
// SQLite has one writer at a time, so there it commits and pauses between them. In PostgreSQL they hold up no one.
func (s *Store) writeInTurns(ctx context.Context, steps iter.Seq[step]) error {
	if s.dialect == &postgres {
		return s.writeAll(ctx, steps)
	}
	next, stop := iter.Pull(steps)
	defer stop()
	write, more := next()
	for more {
		err := s.takeTurn(ctx, func(yield func(step) bool) {
			began := time.Now()
			for more && time.Since(began) < turnLength && yield(write) {
				write, more = next()
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

const turnLock = "turn"

// takeTurn holds a lock until its pause is over, or an import and a pass would fill each other's pauses.
func (s *Store) takeTurn(ctx context.Context, steps iter.Seq[step]) error {
	release, err := s.lock(ctx, turnLock, forever)
	if err != nil {
		return err
	}
	began := time.Now()
	err = s.writeAll(ctx, steps)
	if time.Since(began) < turnPause {
		release() // too short to have held anyone up
	} else {
		time.AfterFunc(turnPause, release)
	}
	return err
}
