package store

import (
	"context"
	"time"
)

// pruneBatch keeps each transaction short, so that no wrapper waits long for the lock.
const pruneBatch = 500

// Adopted reports whether crawl_runs was made by someone else.
func (s *Store) Adopted(ctx context.Context) (bool, error) {
	return meta[bool](ctx, s.session, metaAdopted)
}

// PrunedAt is when old rows were last pruned.
func (s *Store) PrunedAt(ctx context.Context) (time.Time, error) {
	return meta[time.Time](ctx, s.session, metaPruned)
}

// SetPrunedAt records a pruning.
func (s *Store) SetPrunedAt(ctx context.Context, at time.Time) error {
	return s.setMeta(ctx, metaPruned, at)
}

// inBatches runs the statements on the ids that a query selects, until it selects none.
func (s *Store) inBatches(ctx context.Context, query string, args []any, statements ...string) (total int, err error) {
	for {
		ids, err := collect(ctx, s.session, single[any], query+` LIMIT ?`, append(args, pruneBatch)...)
		if err != nil || len(ids) == 0 {
			return total, err
		}
		err = s.write(ctx, func(tx session) (err error) {
			for i := 0; i < len(statements) && err == nil; i++ {
				err = tx.execRows(ctx, statements[i], rowsOf(ids))
			}
			return err
		})
		if err != nil {
			return total, err
		}
		total += len(ids)
	}
}

// PruneRuns deletes a source's judged runs from before a time, and returns how many.
// With keepRows it deletes only their output and heartbeats.
func (s *Store) PruneRuns(ctx context.Context, source string, before time.Time, keepRows bool) (int, error) {
	args := []any{source, micros(before)}
	traces := []string{`DELETE FROM crawl_heartbeats WHERE run_id IN (%s)`, `DELETE FROM crawl_phases WHERE run_id IN (%s)`}
	if keepRows {
		_, err := s.inBatches(ctx, `SELECT j.run_id FROM crawl_judged j JOIN crawl_run_details d ON d.run_id = j.run_id WHERE j.source = ? AND j.at < ? AND d.output <> ''`,
			args, append(traces, `UPDATE crawl_run_details SET output = '' WHERE run_id IN (%s)`)...)
		return 0, err
	}
	return s.inBatches(ctx, `SELECT run_id FROM crawl_judged WHERE source = ? AND at < ?`, args, append(traces,
		`DELETE FROM crawl_runs WHERE run_id IN (%s)`, `DELETE FROM crawl_run_details WHERE run_id IN (%s)`, `DELETE FROM crawl_judged WHERE run_id IN (%s)`)...)
}

// PruneAlerts deletes the alerts, deliveries and silences that ended before a time, and returns how many alerts.
func (s *Store) PruneAlerts(ctx context.Context, before time.Time) (int, error) {
	args := []any{micros(before)}
	if err := s.exec(ctx, `DELETE FROM crawl_silences WHERE ends_at < ?`, args...); err != nil {
		return 0, err
	}
	_, err := s.inBatches(ctx, `SELECT id FROM crawl_outbox o WHERE done_at > 0 AND done_at < ?
		AND NOT EXISTS (SELECT 1 FROM crawl_outbox w WHERE w.source = o.source AND w.created_at = o.created_at AND w.done_at = 0)`, args, `DELETE FROM crawl_outbox WHERE id IN (%s)`)
	if err != nil {
		return 0, err
	}
	return s.inBatches(ctx, `SELECT id FROM crawl_alerts WHERE closed_at > 0 AND closed_at < ?`, args,
		`DELETE FROM crawl_threads WHERE alert_id IN (%s)`, `DELETE FROM crawl_alerts WHERE id IN (%s)`)
}
