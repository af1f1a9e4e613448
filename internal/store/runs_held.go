package store

import (
	"cmp"
	"context"
	"encoding/json"

	"crawlwatch/internal/crawl"
)

// SetHeldBack notes why the gate has held a run back, or with "" that it no longer does, and has the run judged again.
func (s *Store) SetHeldBack(ctx context.Context, runID string, why crawl.Hold) error {
	// It changes nothing, but holds the row until the edit is stored.
	const hold = `INSERT INTO crawl_run_details (run_id) VALUES (?)
		ON CONFLICT (run_id) DO UPDATE SET run_id = excluded.run_id RETURNING detail`
	return s.write(ctx, func(tx session) error {
		if err := tx.requeue(ctx, runID); err != nil {
			return err
		}
		stored, err := first[string](ctx, tx, hold, runID)
		if err != nil {
			return err
		}
		var d detail
		if err := json.Unmarshal([]byte(cmp.Or(stored, "{}")), &d); err != nil {
			return err
		}
		d.HeldBack = why
		encoded, err := json.Marshal(&d)
		if err != nil {
			return err
		}
		return tx.exec(ctx, `UPDATE crawl_run_details SET detail = ? WHERE run_id = ?`, string(encoded), runID)
	})
}
