package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"crawlwatch/internal/crawl"
)

// Outcome is what became of a run that was saved.
type Outcome int

// The outcomes of saving a run.
const (
	Stored Outcome = iota
	// Duplicate says that the run was there already, at this stage or a later one.
	Duplicate
	// Conflict says that another source has a run with this id.
	Conflict
)

// ConflictError explains the outcome Conflict.
func ConflictError(runID, source string) error {
	return fmt.Errorf("run_id %q belongs to a source other than %q; ids are shared by all sources", runID, source)
}

// SaveRuns stores runs, which are on disk when it returns. Only a run that is
// still running, or presumed dead, can be replaced, and never by a start.
func (s *Store) SaveRuns(ctx context.Context, runs ...crawl.Run) (outcomes []Outcome, err error) {
	records, err := recordsOf(runs)
	if err != nil {
		return nil, err
	}
	// Such runs take one statement, and a transaction around it would triple the round trips.
	bare := !slices.ContainsFunc(records, func(r record) bool { return r.Detail != "" })
	if s.dialect == &postgres && len(runs) <= chunkRows && bare {
		return s.save(ctx, records)
	}
	err = s.write(ctx, func(tx session) error {
		outcomes, err = tx.save(ctx, records)
		return err
	})
	return outcomes, err
}

const upsertRuns = `INSERT INTO crawl_runs (` + runColumns + `) VALUES %s
	ON CONFLICT (run_id) DO UPDATE SET
		started_at = coalesce(crawl_runs.started_at, excluded.started_at), finished_at = excluded.finished_at,
		status = excluded.status, items = excluded.items, errors = excluded.errors, http_429 = excluded.http_429
	WHERE excluded.status <> 'running' AND crawl_runs.source = excluded.source AND (crawl_runs.status = 'running'
		OR EXISTS (SELECT 1 FROM crawl_run_details d WHERE d.run_id = crawl_runs.run_id AND d.presumed = 1))
	RETURNING run_id, {maybe_replaced}`

const upsertDetails = `INSERT INTO crawl_run_details
	(run_id, detail, is_excluded, is_accepted, accepted_findings, presumed, output, contents) VALUES %s` + replacingDetails

const replacingDetails = `
	ON CONFLICT (run_id) DO UPDATE SET detail = excluded.detail, presumed = excluded.presumed, output = excluded.output,
		contents = excluded.contents, is_excluded = crawl_run_details.is_excluded | excluded.is_excluded`

// save is for anything but an import, which must not claim the runs that it repeats itself.
func (s session) save(ctx context.Context, records []record) ([]Outcome, error) {
	outcomes, err := s.saveUnclaimed(ctx, records)
	if err != nil {
		return nil, err
	}
	var duplicates []string
	for i, outcome := range outcomes {
		if outcome == Duplicate {
			duplicates = append(duplicates, records[i].Columns.ID)
		}
	}
	return outcomes, s.claimFromImport(ctx, duplicates)
}

func (s session) saveUnclaimed(ctx context.Context, records []record) ([]Outcome, error) {
	outcomes := make([]Outcome, len(records))
	// One statement may touch a row only once, so a repeated id waits for the next round.
	var rounds []map[string]int
	seen := make(map[string]int, len(records))
	for i := range records {
		id := records[i].Columns.ID
		round := seen[id]
		seen[id]++
		if round == len(rounds) {
			rounds = append(rounds, map[string]int{})
		}
		rounds[round][id] = i
	}
	for _, round := range rounds {
		refused, err := s.upsert(ctx, records, round)
		if err != nil {
			return nil, err
		}
		stored, err := s.lookUp(ctx, refused)
		if err != nil {
			return nil, err
		}
		for _, id := range refused {
			i := round[id]
			outcomes[i] = Conflict
			if stored[id].source == records[i].Columns.Source {
				outcomes[i] = Duplicate
			}
		}
	}
	return outcomes, nil
}

// upsert saves the records that round maps from id to index, and returns the ids whose rows did not give way.
func (s session) upsert(ctx context.Context, records []record, round map[string]int) (refused []string, err error) {
	ids := slices.Sorted(maps.Keys(round)) // one order for all writers, so that none deadlock
	rows := make([][]any, len(ids))
	for i, id := range ids {
		rows[i] = records[round[id]].Columns.values()
	}
	var details, bare [][]any
	saved := make(map[string]bool, len(ids))
	err = s.eachOfRows(ctx, upsertRuns, rows, func(rows *sql.Rows) error {
		var id string
		var maybeReplaced bool
		if err := rows.Scan(&id, &maybeReplaced); err != nil {
			return err
		}
		saved[id] = true
		r := &records[round[id]]
		if r.Detail != "" {
			details = append(details, r.detailValues())
		} else if maybeReplaced {
			bare = append(bare, []any{id})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := s.execRows(ctx, upsertDetails, details); err != nil {
		return nil, err
	}
	// A run with no details gets no row for them, but an earlier stage of it may have left one.
	err = s.execRows(ctx, `UPDATE crawl_run_details SET detail = '', contents = NULL, presumed = 0, output = '' WHERE run_id IN (%s)`, bare)
	return slices.DeleteFunc(ids, func(id string) bool { return saved[id] }), err
}

// storedRun is what decides the fate of another run with its id.
type storedRun struct {
	source      string
	replaceable bool
}

func (s session) lookUp(ctx context.Context, ids []string) (map[string]storedRun, error) {
	const query = `SELECT r.run_id, coalesce(r.source, ''), coalesce(r.status = 'running' OR d.presumed = 1, false)
		FROM crawl_runs r` + joinDetails + ` WHERE r.run_id IN (%s)`
	found := map[string]storedRun{}
	return found, s.eachOfRows(ctx, query, rowsOf(ids), func(rows *sql.Rows) error {
		var id string
		var run storedRun
		err := rows.Scan(&id, &run.source, &run.replaceable)
		found[id] = run
		return err
	})
}

const upsertFigures = `INSERT INTO crawl_run_details (run_id, detail, contents) VALUES (?, ?, ?)
	ON CONFLICT (run_id) DO UPDATE SET detail = excluded.detail, contents = excluded.contents`

// Amend stores figures that were measured after the run, and leaves its crawl_runs row alone.
func (s *Store) Amend(ctx context.Context, run *crawl.Run) error {
	text, packed, err := detailOf(run, run.Origins[crawl.FigureItems] == crawl.OriginTable)
	if err != nil {
		return err
	}
	return s.changeDetails(ctx, run.ID, upsertFigures, text, packed)
}

// presume stores the end that a pass presumed for a run, unless the run has just ended after all.
func (s session) presume(ctx context.Context, run *crawl.Run) error {
	records, err := recordsOf([]crawl.Run{*run})
	if err != nil {
		return err
	}
	if run.Reason != crawl.ReasonUnfinished {
		_, err = s.save(ctx, records)
		return err
	}
	// An unfinished run's row stays as it is, for a script that may yet update it.
	// This changes nothing, but holds off a finish until the mark is stored.
	if err := s.exec(ctx, `UPDATE crawl_runs SET status = status WHERE run_id = ?`, run.ID); err != nil {
		return err
	}
	rows, err := s.rowsWithIDs(ctx, run.ID)
	if err != nil || len(rows) == 0 || rows[0].Status != crawl.Running {
		return err
	}
	return s.exec(ctx, upsertFigures, run.ID, records[0].Detail, records[0].Contents)
}

// Exclude makes a run count for nothing, or count again.
func (s *Store) Exclude(ctx context.Context, runID string, excluded bool) error {
	return s.changeDetails(ctx, runID, `INSERT INTO crawl_run_details (run_id, is_excluded) VALUES (?, ?)
		ON CONFLICT (run_id) DO UPDATE SET is_excluded = excluded.is_excluded`, flag(excluded))
}

// requeue has a run judged again.
func (s session) requeue(ctx context.Context, runID string) error {
	queued, err := s.changed(ctx, `INSERT INTO crawl_queue (run_id, source)
		SELECT run_id, coalesce(source, '') FROM crawl_runs WHERE run_id = ?`, runID)
	if err == nil && queued == 0 {
		return fmt.Errorf("run %q: %w", runID, ErrNotFound)
	}
	return err
}

// changeDetails runs a statement that takes a run's id and some values, and has the run judged again.
func (s *Store) changeDetails(ctx context.Context, runID, statement string, values ...any) error {
	return s.write(ctx, func(tx session) error {
		if err := tx.requeue(ctx, runID); err != nil {
			return err
		}
		return tx.exec(ctx, statement, append([]any{runID}, values...)...)
	})
}
