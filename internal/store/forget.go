package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// UnsentOf is Unsent for one source.
func (s *Store) UnsentOf(ctx context.Context, source string) ([]Delivery, error) {
	return s.deliveries(ctx, `source = ? AND farewell = 0 AND done_at IN (0, ?) ORDER BY id`, source, doneAtHeld)
}

// Forget deletes all that is stored of a source, and queues the last messages about it.
// Those, and the threads that they go to, stay until DeleteSentFarewells.
func (e *Edit) Forget(ctx context.Context, source string, farewells []Delivery) error {
	if err := e.deleteRunParts(ctx, source); err != nil {
		return err
	}
	alertIDs, err := collect(ctx, e.tx, single[string], `SELECT id FROM crawl_alerts WHERE source = ?`, source)
	if err != nil {
		return err
	}
	for i := range farewells {
		farewells[i].farewell = true
		stillToEnd := func(id string) bool { return slices.Contains(farewells[i].AlertIDs, id) }
		alertIDs = slices.DeleteFunc(alertIDs, stillToEnd)
	}
	if err := e.tx.execRows(ctx, deleteThreads, rowsOf(alertIDs)); err != nil {
		return err
	}
	for _, table := range sourceTables {
		if err := e.tx.exec(ctx, `DELETE FROM `+table.name+table.where(), source); err != nil {
			return fmt.Errorf("%s: %w", table.name, err)
		}
	}
	return e.tx.enqueue(ctx, farewells)
}

// deleteRunParts deletes the rows that name only their run, also where a script has deleted the run itself.
func (e *Edit) deleteRunParts(ctx context.Context, source string) error {
	const runIDs = `SELECT run_id FROM crawl_runs WHERE source = ? UNION ALL
		SELECT run_id FROM (
			SELECT run_id FROM crawl_judged WHERE source = ? UNION ALL
			SELECT run_id FROM crawl_queue WHERE source = ? UNION ALL
			SELECT run_id FROM crawl_heartbeats WHERE source = ?
		) known WHERE NOT EXISTS (SELECT 1 FROM crawl_runs r WHERE r.run_id = known.run_id)`
	for _, table := range []string{"crawl_run_details", "crawl_phases"} {
		err := e.tx.exec(ctx, `DELETE FROM `+table+` WHERE run_id IN (`+runIDs+`)`, source, source, source, source)
		if err != nil {
			return fmt.Errorf("%s: %w", table, err)
		}
	}
	return nil
}

// DeleteSentFarewells deletes what is left of each forgotten source whose last messages have all gone.
func (s *Store) DeleteSentFarewells(ctx context.Context) error {
	const sent = ` FROM crawl_outbox WHERE farewell = 1
		AND source NOT IN (SELECT source FROM crawl_outbox WHERE farewell = 1 AND done_at <= 0)`
	lists, err := collect(ctx, s.session, single[string], `SELECT alert_ids`+sent)
	if err != nil || len(lists) == 0 {
		return err
	}
	return s.write(ctx, func(tx session) error {
		if err := tx.execRows(ctx, deleteThreads, rowsOf(strings.Fields(strings.Join(lists, " ")))); err != nil {
			return err
		}
		return tx.exec(ctx, `DELETE`+sent)
	})
}
