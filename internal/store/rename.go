package store

import (
	"context"
	"database/sql"
	"fmt"
)

// Rename gives all that is stored of a source another name. If that is in use, Merge has to come first.
// The bodies of alerts and messages keep the old name, and are read with the one in their column.
func (e *Edit) Rename(ctx context.Context, oldName, newName string) error {
	if err := e.dropClashes(ctx, oldName, newName); err != nil {
		return err
	}
	if err := e.repackPruned(ctx, oldName, newName); err != nil {
		return err
	}
	lastQueued, err := first[int64](ctx, e.tx, `SELECT coalesce(max(id), 0) FROM crawl_queue`)
	if err != nil {
		return err
	}
	for _, table := range sourceTables {
		err := e.tx.exec(ctx, `UPDATE `+table.name+` SET `+table.column+` = ?`+table.where(), newName, oldName)
		if err != nil {
			return fmt.Errorf("%s: %w", table.name, err)
		}
	}
	// The trigger has queued every run as changed, which none is for the rules.
	return e.tx.exec(ctx, `DELETE FROM crawl_queue WHERE id > ?`, lastQueued)
}

// dropClashes keeps the later row where a table has room for only one of the two names.
func (e *Edit) dropClashes(ctx context.Context, oldName, newName string) error {
	for _, clash := range []struct{ table, time, key string }{
		{table: "crawl_heartbeats", time: "updated_at", key: " AND later.run_id = crawl_heartbeats.run_id"},
		{table: "crawl_slots", time: "slot"},
		{table: "crawl_triggers", time: "requested_at"},
	} {
		statement := fmt.Sprintf(`DELETE FROM %[1]s WHERE source = ? AND EXISTS
			(SELECT 1 FROM %[1]s later WHERE later.source = ? AND later.%[2]s >= %[1]s.%[2]s%[3]s)`,
			clash.table, clash.time, clash.key)
		if err := e.tx.exec(ctx, statement, oldName, newName); err != nil {
			return err
		}
		if err := e.tx.exec(ctx, statement, newName, oldName); err != nil {
			return err
		}
	}
	return nil
}

// repackPruned changes the name that each pruned run carries.
func (e *Edit) repackPruned(ctx context.Context, oldName, newName string) error {
	type storedWeek struct {
		id   int64
		body []byte
	}
	weeks, err := collect(ctx, e.tx, func(rows *sql.Rows) (week storedWeek, err error) {
		err = rows.Scan(&week.id, &week.body)
		return week, err
	}, `SELECT id, body FROM crawl_pruned WHERE source = ?`, oldName)
	if err != nil {
		return err
	}
	for _, week := range weeks {
		body, err := repack(week.body, newName)
		if err != nil {
			return fmt.Errorf("row %d of crawl_pruned is damaged; restore or delete it: %w", week.id, err)
		}
		if err := e.tx.exec(ctx, `UPDATE crawl_pruned SET body = ? WHERE id = ?`, body, week.id); err != nil {
			return err
		}
	}
	return nil
}

func repack(body []byte, source string) ([]byte, error) {
	var week []prunedRun
	err := unpack(body, &week)
	if err != nil {
		return nil, err
	}
	for i := range week {
		week[i].Run.Source = source
	}
	return pack(week)
}

// Merge prepares the renaming of a source to a name that is in use. It drops what was learned of each alone,
// marks their open alerts, and stores the state that the two are to have together, unless that is nil.
func (e *Edit) Merge(ctx context.Context, oldName, newName string, state []byte) error {
	for _, table := range []string{"crawl_sources", "crawl_baselines", "crawl_checkpoints"} {
		if err := e.tx.exec(ctx, `DELETE FROM `+table+` WHERE source IN (?, ?)`, oldName, newName); err != nil {
			return err
		}
	}
	open, err := e.View.alerts(ctx, `source IN (?, ?) AND closed_at = 0`, oldName, newName)
	if err != nil {
		return err
	}
	for _, alert := range open {
		alert.Merged = true
	}
	batch := Batch{Alerts: open}
	if state != nil {
		batch.SetState(newName, state)
	}
	return batch.writeVerdicts(ctx, e.tx)
}
