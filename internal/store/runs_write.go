package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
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
func ConflictError(run *crawl.Run) error {
	return fmt.Errorf("run_id %q belongs to a source other than %q; ids are shared by all sources", run.ID, run.Source)
}

// detail is the JSON in crawl_run_details.
type detail struct {
	// Items overrides the column: a count from a table, or one too large for it.
	Items    *int64           `json:"items,omitempty"`
	Requests *int64           `json:"requests,omitempty"`
	Dropped  *int64           `json:"dropped,omitempty"`
	Nulls    map[string]int64 `json:"nulls,omitempty"`
	crawl.Details
}

func detailOf(run *crawl.Run, withItems bool) (string, error) {
	d := detail{Requests: run.Requests, Dropped: run.Dropped, Nulls: run.Nulls, Details: run.Details}
	if withItems || run.Items != nil && *run.Items > math.MaxInt32 {
		d.Items = run.Items
	}
	text, err := json.Marshal(d)
	return string(text), err
}

// column fits a count into PostgreSQL's INTEGER.
func column(count *int64) any {
	if count == nil {
		return nil
	}
	return min(*count, math.MaxInt32)
}

func columnsOf(r *crawl.Run) []any {
	return []any{r.ID, r.Source, iso(r.StartedAt), iso(r.FinishedAt), string(r.Status), column(r.Items), column(r.Errors), column(r.HTTP429)}
}

// hasDetails reports whether a run needs a row beside the one in crawl_runs.
func hasDetails(r crawl.Run) bool {
	return r.Requests != nil || r.Dropped != nil || len(r.Nulls) > 0 || r.Output != "" || r.Excluded || r.Accepted ||
		r.Items != nil && *r.Items > math.MaxInt32 || !reflect.ValueOf(r.Details).IsZero()
}

// SaveRuns stores runs, which are on disk when it returns. Only a run that is
// still running, or presumed dead, can be replaced, and never by a start.
func (s *Store) SaveRuns(ctx context.Context, runs ...crawl.Run) (outcomes []Outcome, err error) {
	// Such runs take one statement, and a transaction around it would triple the round trips.
	if s.dialect == &postgres && len(runs) <= chunkRows && !slices.ContainsFunc(runs, hasDetails) {
		return s.saveRuns(ctx, runs)
	}
	err = s.write(ctx, func(tx session) error {
		outcomes, err = tx.saveRuns(ctx, runs)
		return err
	})
	return outcomes, err
}

// SaveRun stores one run, for which a conflict is an error.
func (s *Store) SaveRun(ctx context.Context, run crawl.Run) error {
	outcomes, err := s.SaveRuns(ctx, run)
	if err == nil && outcomes[0] == Conflict {
		return ConflictError(&run)
	}
	return err
}

// Import stores all of the runs or, after any error, none. It returns how many were new.
func (s *Store) Import(ctx context.Context, runs iter.Seq2[crawl.Run, error]) (stored int, err error) {
	const batchSize = 1000
	err = s.write(ctx, func(tx session) error {
		var batch []crawl.Run
		flush := func() error {
			outcomes, err := tx.saveRuns(ctx, batch)
			for i, outcome := range outcomes {
				if outcome == Conflict {
					return ConflictError(&batch[i])
				}
				stored += flag(outcome == Stored)
			}
			batch = batch[:0]
			return err
		}
		for run, err := range runs {
			if batch = append(batch, run); err == nil && len(batch) == batchSize {
				err = flush()
			}
			if err != nil {
				return err
			}
		}
		return flush()
	})
	return stored, err
}

const upsertRuns = `INSERT INTO crawl_runs (` + runColumns + `) VALUES %s
	ON CONFLICT (run_id) DO UPDATE SET
		started_at = coalesce(crawl_runs.started_at, excluded.started_at), finished_at = excluded.finished_at,
		status = excluded.status, items = excluded.items, errors = excluded.errors, http_429 = excluded.http_429
	WHERE excluded.status <> 'running' AND crawl_runs.source = excluded.source AND (crawl_runs.status = 'running'
		OR EXISTS (SELECT 1 FROM crawl_run_details d WHERE d.run_id = crawl_runs.run_id AND d.presumed = 1))
	RETURNING run_id, {maybe_replaced}`

const upsertDetails = `INSERT INTO crawl_run_details (run_id, detail, is_excluded, is_accepted, presumed, output) VALUES %s
	ON CONFLICT (run_id) DO UPDATE SET detail = excluded.detail, presumed = excluded.presumed, output = excluded.output,
		is_excluded = crawl_run_details.is_excluded | excluded.is_excluded`

func (s session) saveRuns(ctx context.Context, runs []crawl.Run) ([]Outcome, error) {
	outcomes := make([]Outcome, len(runs))
	// One statement may touch a row only once, so a repeated id waits for the next round.
	var rounds []map[string]int
	seen := make(map[string]int, len(runs))
	for i := range runs {
		round := seen[runs[i].ID]
		if seen[runs[i].ID]++; round == len(rounds) {
			rounds = append(rounds, map[string]int{})
		}
		rounds[round][runs[i].ID] = i
	}
	for _, round := range rounds {
		if err := s.saveRound(ctx, runs, round, outcomes); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// saveRound saves the runs that pending maps from id to index.
func (s session) saveRound(ctx context.Context, runs []crawl.Run, pending map[string]int, outcomes []Outcome) error {
	var rows, details, bare [][]any
	for _, id := range slices.Sorted(maps.Keys(pending)) { // one order for all writers, so that none deadlock
		rows = append(rows, columnsOf(&runs[pending[id]]))
	}
	err := inChunks(upsertRuns, rows, func(query string, args ...any) error {
		return s.each(ctx, query, args, func(rows *sql.Rows) error {
			var id string
			var maybeReplaced bool
			if err := rows.Scan(&id, &maybeReplaced); err != nil {
				return err
			}
			r := &runs[pending[id]]
			delete(pending, id)
			if !hasDetails(*r) {
				if maybeReplaced {
					bare = append(bare, []any{r.ID})
				}
				return nil
			}
			encoded, err := detailOf(r, false)
			details = append(details, []any{r.ID, encoded, flag(r.Excluded), flag(r.Accepted), flag(r.Presumed), text.Clean(r.Output)})
			return err
		})
	})
	if err != nil {
		return err
	}
	if err := s.execRows(ctx, upsertDetails, details); err != nil {
		return err
	}
	// A run with no details gets no row for them, but an earlier stage of it may have left one.
	if err := s.execRows(ctx, `UPDATE crawl_run_details SET detail = '', presumed = 0, output = '' WHERE run_id IN (%s)`, bare); err != nil {
		return err
	}
	return inChunks(`SELECT run_id, coalesce(source, '') FROM crawl_runs WHERE run_id IN (%s)`, rowsOf(slices.Collect(maps.Keys(pending))),
		func(query string, args ...any) error {
			return s.each(ctx, query, args, func(rows *sql.Rows) error {
				var id, source string
				if err := rows.Scan(&id, &source); err != nil {
					return err
				}
				if outcomes[pending[id]] = Duplicate; source != runs[pending[id]].Source {
					outcomes[pending[id]] = Conflict
				}
				return nil
			})
		})
}

// Amend stores figures that were measured after the run, and leaves its crawl_runs row alone.
func (s *Store) Amend(ctx context.Context, run *crawl.Run) error {
	text, err := detailOf(run, run.Origins[crawl.FigureItems] == crawl.OriginTable)
	if err != nil {
		return err
	}
	return s.setDetail(ctx, run.ID, "detail", text)
}

// MarkUnfinished presumes a run unfinished, and reports false if it has just ended after all.
// Its row in crawl_runs is left as it is, for a script that may yet update it.
func (s *Store) MarkUnfinished(ctx context.Context, run *crawl.Run) (marked bool, err error) {
	text, err := detailOf(run, false)
	if err != nil {
		return false, err
	}
	err = s.write(ctx, func(tx session) error {
		// This changes nothing, but holds off a finish until the mark is stored.
		if err := tx.exec(ctx, `UPDATE crawl_runs SET status = status WHERE run_id = ?`, run.ID); err != nil {
			return err
		}
		rows, err := tx.rowsWithID(ctx, run.ID)
		if marked = err == nil && len(rows) == 1 && rows[0].Status == crawl.Running; !marked {
			return err
		}
		return tx.exec(ctx, `INSERT INTO crawl_run_details (run_id, detail) VALUES (?, ?) ON CONFLICT (run_id) DO UPDATE SET detail = excluded.detail`, run.ID, text)
	})
	return marked, err
}

// Exclude makes a run count for nothing, or count again.
func (s *Store) Exclude(ctx context.Context, runID string, excluded bool) error {
	return s.setDetail(ctx, runID, "is_excluded", flag(excluded))
}

// Accept makes a run's level the new normal.
func (s *Store) Accept(ctx context.Context, runID string) error {
	return s.setDetail(ctx, runID, "is_accepted", 1)
}

// setDetail changes one column of a run's details, and has the run judged again.
func (s *Store) setDetail(ctx context.Context, runID, name string, value any) error {
	return s.write(ctx, func(tx session) error {
		queued, err := tx.changed(ctx, `INSERT INTO crawl_queue (run_id, source) SELECT run_id, coalesce(source, '') FROM crawl_runs WHERE run_id = ?`, runID)
		if err != nil {
			return err
		}
		if queued == 0 {
			return fmt.Errorf("run %q: %w", runID, ErrNotFound)
		}
		return tx.exec(ctx, `INSERT INTO crawl_run_details (run_id, `+name+`) VALUES (?, ?) ON CONFLICT (run_id) DO UPDATE SET `+name+` = excluded.`+name, runID, value)
	})
}
