package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"

	"crawlwatch/internal/crawl"
)

func encodeFindings(subjects []crawl.Subject) string {
	if len(subjects) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(subjects) // strings cannot fail
	return string(encoded)
}

func decodeFindings(encoded string) (subjects []crawl.Subject, err error) {
	if encoded == "" {
		return nil, nil
	}
	if err := json.Unmarshal([]byte(encoded), &subjects); err != nil {
		return nil, fmt.Errorf("its accepted findings: %w", err)
	}
	return subjects, nil
}

func scanAcceptance(rows *sql.Rows) (a crawl.Acceptance, err error) {
	var findings string
	if err := rows.Scan(&a.Accepted, &findings); err != nil {
		return a, err
	}
	a.AcceptedFindings, err = decodeFindings(findings)
	return a, err
}

// EditAcceptance changes what is accepted of a run, and has the run judged again.
// Of two edits at once, neither is lost.
func (s *Store) EditAcceptance(ctx context.Context, runID string, edit func(*crawl.Acceptance)) error {
	// It changes nothing, but holds the row until the edit is stored.
	const hold = `INSERT INTO crawl_run_details (run_id) VALUES (?)
		ON CONFLICT (run_id) DO UPDATE SET run_id = excluded.run_id RETURNING is_accepted = 1, accepted_findings`
	return s.write(ctx, func(tx session) error {
		if err := tx.requeue(ctx, runID); err != nil {
			return err
		}
		stored, err := collect(ctx, tx, scanAcceptance, hold, runID)
		if err != nil {
			return err
		}
		a := &stored[0]
		edit(a)
		return tx.exec(ctx, `UPDATE crawl_run_details SET is_accepted = ?, accepted_findings = ? WHERE run_id = ?`,
			flag(a.Accepted), encodeFindings(a.AcceptedFindings), runID)
	})
}

// AcceptedRuns returns a source's stored runs of which anything is accepted, newest first.
func (s *Store) AcceptedRuns(ctx context.Context, source string) ([]crawl.Run, error) {
	const accepted = ` AND (d.is_accepted = 1 OR d.accepted_findings <> '')`
	// The queue is read first: a pass moves runs from there to the judged ones, never back.
	queued, err := collect(ctx, s.session, scanRow,
		`SELECT `+rowColumns+fromQueue+` AND q.source = ? AND r.source = q.source`+accepted, source)
	if err != nil {
		return nil, err
	}
	judged, err := collect(ctx, s.session, scanRow,
		`SELECT `+rowColumns+` FROM crawl_run_details d CROSS JOIN crawl_judged j CROSS JOIN crawl_runs r
		WHERE j.run_id = d.run_id AND r.run_id = j.run_id AND r.source = j.source AND j.source = ?`+accepted, source)
	runs := merge(queued, judged)
	slices.Reverse(runs)
	return runs, err
}
