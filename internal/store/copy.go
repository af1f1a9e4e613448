package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
)

// copied lists each table's columns. A serial id is left out, and only gives the order.
var copied = []struct{ table, columns, order string }{
	{"crawl_runs", runColumns, ""},
	{"crawl_queue", "run_id, source", " ORDER BY id"},
	{"crawl_run_details", "run_id, detail, is_excluded, is_accepted, presumed, output, accepted_findings, contents", ""},
	{"crawl_judged", "run_id, source, at", ""},
	{"crawl_heartbeats", "source, run_id, phase, detail, updated_at, phase_since, pulse_at, stopped_pulse, totals, stop", ""},
	{"crawl_phases", "run_id, since, phase", ""},
	{"crawl_sources", "source, state", ""},
	{"crawl_baselines", "source, memory", ""},
	{"crawl_checkpoints", "source, at, memory", ""},
	{"crawl_pruned", "source, week_end, runs, body", " ORDER BY id"},
	{"crawl_alerts", "id, source, opened_at, closed_at, acked_at, acked_by, ack_note, body", ""},
	{"crawl_acks", "source, body", " ORDER BY id"},
	{"crawl_outbox", "event_ids, channel, source, alert_ids, created_at, done_at, fate, attempts, last_error, " +
		"farewell, body", " ORDER BY id"},
	{"crawl_threads", "alert_id, channel, ref", ""},
	{"crawl_silences", "id, pattern, reason, starts_at, ends_at", ""},
	{"crawl_slots", "source, slot, holder", ""},
	{"crawl_meta", "name, value", " WHERE name <> 'adopted'"},
}

// CopyTo copies everything into a database that holds no runs, all or nothing, and returns the number of runs.
func (s *Store) CopyTo(ctx context.Context, target *Store) (runs int, err error) {
	release, err := s.excludeImports(ctx)
	if err != nil {
		return 0, err
	}
	defer release()
	snapshot, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return 0, err
	}
	defer func() { _ = snapshot.Rollback() }() // nothing was written
	err = target.write(ctx, func(tx session) error {
		used, err := first[bool](ctx, tx, `SELECT true FROM crawl_runs LIMIT 1`)
		if err != nil {
			return err
		}
		if used {
			return errors.New("the target already holds runs; to add to it, use crawl-ingest import")
		}
		for _, t := range copied {
			// This also drops what the triggers queued while crawl_runs was copied.
			if err := tx.exec(ctx, `DELETE FROM `+t.table); err != nil {
				return err
			}
			count, err := copyTable(ctx, session{runner: snapshot, dialect: s.dialect}, tx, t.table, t.columns, t.order)
			if err != nil {
				return fmt.Errorf("%s: %w", t.table, err)
			}
			if t.table == "crawl_runs" {
				runs = count
			}
		}
		earlier, err := meta[[]string](ctx, tx, metaMovedFrom)
		if err != nil {
			return err
		}
		return tx.setMeta(ctx, metaMovedFrom, append(earlier, s.Name()))
	})
	return runs, err
}

// Succeeds reports whether the database of this name has been moved into this one.
func (s *Store) Succeeds(ctx context.Context, name string) (bool, error) {
	earlier, err := meta[[]string](ctx, s.session, metaMovedFrom)
	return slices.ContainsFunc(earlier, func(old string) bool { return sqldb.Resolve(old) == sqldb.Resolve(name) }), err
}

func copyTable(ctx context.Context, from, to session, table, columns, order string) (count int, err error) {
	var pending [][]any
	names := strings.Split(columns, ", ")
	scan := scanCopied
	if table == "crawl_runs" {
		scan = scanCopiedRun
	}
	flush := func() error {
		defer func() { pending = nil }()
		return to.execRows(ctx, `INSERT INTO `+table+` (`+columns+`) VALUES %s`, pending)
	}
	err = from.each(ctx, `SELECT `+columns+` FROM `+table+order, nil, func(rows *sql.Rows) error {
		values, err := scan(rows, names)
		if err != nil {
			return err
		}
		pending = append(pending, values)
		count++
		if len(pending) < stepRows {
			return nil
		}
		return flush()
	})
	if err != nil {
		return 0, err
	}
	return count, flush()
}

func scanCopied(rows *sql.Rows, names []string) ([]any, error) {
	values, err := sqldb.ScanAll(rows, len(names))
	timeColumn := slices.Index(names, "updated_at")
	if err == nil && timeColumn >= 0 {
		values[timeColumn] = sqldb.Text(values[timeColumn])
	}
	return values, err
}

// scanCopiedRun respells what another program wrote, for a target with typed columns.
func scanCopiedRun(rows *sql.Rows, _ []string) ([]any, error) {
	var raw publicColumns
	if err := rows.Scan(raw.places()...); err != nil {
		return nil, err
	}
	var run crawl.Run
	if err := raw.readInto(&run); err != nil {
		return nil, fmt.Errorf("run %q: %w; correct or delete it first", run.ID, err)
	}
	return columnsOf(&run).values(), nil
}
