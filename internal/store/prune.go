package store

import (
	"context"
	"slices"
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

// inBatches writes a step for each batch of the ids that a query selects, until it selects none.
func inBatches[ID any](
	ctx context.Context, s *Store, query string, args []any, prepare func([]ID) ([]step, error),
) (total int, err error) {
	for {
		ids, err := collect(ctx, s.session, single[ID], query+` LIMIT ?`, append(args, pruneBatch)...)
		if err != nil || len(ids) == 0 {
			return total, err
		}
		steps, err := prepare(ids)
		if err == nil {
			err = s.writeAll(ctx, slices.Values(steps))
		}
		if err != nil {
			return total, err
		}
		total += len(ids)
	}
}

// applying prepares steps that run each statement on the ids.
func applying[ID any](ctx context.Context, statements ...string) func([]ID) ([]step, error) {
	return func(ids []ID) (steps []step, err error) {
		for _, statement := range statements {
			steps = append(steps, func(tx session) error { return tx.execRows(ctx, statement, rowsOf(ids)) })
		}
		return steps, nil
	}
}

const (
	deleteHeartbeats = `DELETE FROM crawl_heartbeats WHERE run_id IN (%s)`
	deletePhases     = `DELETE FROM crawl_phases WHERE run_id IN (%s)`
	deleteRuns       = `DELETE FROM crawl_runs WHERE run_id IN (%s)`
	deleteDetails    = `DELETE FROM crawl_run_details WHERE run_id IN (%s)`
	deleteThreads    = `DELETE FROM crawl_threads WHERE alert_id IN (%s)`
	deleteJudged     = `DELETE FROM crawl_judged WHERE run_id IN (%s)`
)

// PruneRuns deletes a source's judged runs from before a time, and returns how many. Their figures stay, for replays.
func (s *Store) PruneRuns(ctx context.Context, source string, before time.Time) (int, error) {
	// A run that has been changed since it was judged waits for a pass.
	const query = `SELECT run_id FROM crawl_judged WHERE source = ? AND at < ?
		AND run_id NOT IN (SELECT coalesce(run_id, '') FROM crawl_queue WHERE source = ?) ORDER BY at`
	deleting := applying[string](ctx, deleteHeartbeats, deletePhases, deleteRuns, deleteDetails, deleteJudged)
	return inBatches(ctx, s, query, []any{source, micros(before), source}, func(ids []string) ([]step, error) {
		keep, err := s.keepFigures(ctx, source, ids)
		steps, _ := deleting(ids)
		return append(steps, keep), err
	})
}

// PruneOutput deletes only the output and heartbeats of a source's judged runs from before a time.
func (s *Store) PruneOutput(ctx context.Context, source string, before time.Time) error {
	const query = `SELECT j.run_id FROM crawl_judged j JOIN crawl_run_details d ON d.run_id = j.run_id
		WHERE j.source = ? AND j.at < ? AND d.output <> ''`
	_, err := inBatches(ctx, s, query, []any{source, micros(before)},
		applying[string](ctx, deleteHeartbeats, deletePhases, `UPDATE crawl_run_details SET output = '' WHERE run_id IN (%s)`))
	return err
}

// PruneCheckpoints deletes those from before a time, apart from each source's latest such.
func (s *Store) PruneCheckpoints(ctx context.Context, before time.Time) error {
	return s.exec(ctx, `DELETE FROM crawl_checkpoints WHERE EXISTS (SELECT 1 FROM crawl_checkpoints later
		WHERE later.source = crawl_checkpoints.source AND later.at > crawl_checkpoints.at AND later.at < ?)`, micros(before))
}

// PruneAlerts deletes the alerts, deliveries and silences that ended before a time, and returns how many alerts.
func (s *Store) PruneAlerts(ctx context.Context, before time.Time) (int, error) {
	args := []any{micros(before)}
	if err := s.exec(ctx, `DELETE FROM crawl_silences WHERE ends_at < ?`, args...); err != nil {
		return 0, err
	}
	_, err := inBatches(ctx, s, `SELECT id FROM crawl_outbox o WHERE done_at > 0 AND done_at < ?
		AND NOT EXISTS (SELECT 1 FROM crawl_outbox w
			WHERE w.source = o.source AND w.created_at = o.created_at AND w.done_at = 0)`,
		args, applying[int64](ctx, `DELETE FROM crawl_outbox WHERE id IN (%s)`))
	if err != nil {
		return 0, err
	}
	return inBatches(ctx, s, `SELECT id FROM crawl_alerts WHERE closed_at > 0 AND closed_at < ?`, args,
		applying[string](ctx, deleteThreads, `DELETE FROM crawl_alerts WHERE id IN (%s)`))
}
