package store

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"crawlwatch/internal/sqldb"
)

// Import stores all of the runs or, after any error, none. It returns how many were new.
//
// PostgreSQL does that in one transaction. In SQLite one would lock every wrapper out, so the runs are
// first read to their end, and then stored in turns, listed in crawl_importing. They count once the last
// turn empties that table. If it never does, they are deleted again, here or by UndoAbandonedImport.
func (s *Store) Import(ctx context.Context, pages Pages) (stored int, err error) {
	if s.dialect == &postgres {
		return s.importAtOnce(ctx, pages)
	}
	staged, err := stage(ctx, filepath.Dir(sqldb.Resolve(s.target)), pages)
	if err != nil {
		return 0, err
	}
	defer staged.close()
	release, err := s.excludeImports(ctx)
	if err != nil {
		return 0, err
	}
	defer release()

	im := &importer{}
	err = s.writeInTurns(ctx, func(yield func(step) bool) {
		for records, err := range staged.chunks(ctx) {
			if !yield(im.adding(ctx, records, err)) {
				return
			}
		}
		yield(func(tx session) error { return im.finish(ctx, tx) })
	})
	if err != nil {
		return 0, errors.Join(err, s.undoImport(context.WithoutCancel(ctx)))
	}
	return im.stored, nil
}

func (s *Store) importAtOnce(ctx context.Context, pages Pages) (stored int, err error) {
	im := &importer{}
	err = s.write(ctx, func(tx session) error {
		for records, err := range recordPages(ctx, pages) {
			if err != nil {
				return err
			}
			if err := im.save(ctx, tx, records); err != nil {
				return err
			}
		}
		return nil
	})
	return im.stored, err
}

// importer is the state of one import.
type importer struct {
	stored int
	// endings replace runs that were there before, which could not be undone. They wait for the last transaction.
	endings []record
}

func (im *importer) save(ctx context.Context, tx session, records []record) error {
	outcomes, err := tx.saveUnclaimed(ctx, records)
	for i, outcome := range outcomes {
		if outcome == Conflict {
			return records[i].conflict()
		}
		if outcome == Stored {
			im.stored++
		}
	}
	return err
}

// adding returns the step that stores a chunk and lists its queue entries, or that fails as its reading did.
func (im *importer) adding(ctx context.Context, records []record, readErr error) step {
	return func(tx session) error {
		if readErr != nil {
			return readErr
		}
		before, err := first[int64](ctx, tx, `SELECT coalesce(max(id), 0) FROM crawl_queue`)
		if err != nil {
			return err
		}
		if err := im.add(ctx, tx, records); err != nil {
			return err
		}
		return tx.exec(ctx, `INSERT INTO crawl_importing
			SELECT min(id), max(id) FROM crawl_queue WHERE id > ? HAVING count(*) > 0`, before)
	}
}

// OR FAIL spares SQLite a copy of each page that a statement changes. An error rolls the whole turn back anyway.
const (
	importRuns         = `INSERT OR FAIL INTO crawl_runs (` + runColumns + `) VALUES %s`
	importPlainDetails = `INSERT OR FAIL INTO crawl_run_details (run_id, detail) VALUES %s` + replacingDetails
)

func (im *importer) add(ctx context.Context, tx session, records []record) error {
	ids := make([]string, len(records))
	for i := range records {
		ids[i] = records[i].Columns.ID
	}
	existing, err := tx.lookUp(ctx, ids)
	if err != nil {
		return err
	}
	added := make(map[string]bool, len(records))
	var runs, details, plainDetails [][]any
	var repeats []record // such as the end of a run whose start is in this chunk too
	for i, id := range ids {
		r := &records[i]
		there, exists := existing[id]
		switch {
		case exists && there.source != r.Columns.Source:
			return r.conflict()
		case exists && there.replaceable:
			im.endings = append(im.endings, r.clone())
		case exists:
		case added[id]:
			repeats = append(repeats, *r)
		default:
			added[id] = true
			runs = append(runs, r.Columns.values())
			if r.hasPlainDetails() {
				plainDetails = append(plainDetails, []any{id, r.Detail})
			} else {
				details = append(details, r.detailValues())
			}
		}
	}
	im.stored += len(runs)
	if err := tx.execRows(ctx, importRuns, runs); err != nil {
		return err
	}
	if err := tx.execRows(ctx, importPlainDetails, plainDetails); err != nil {
		return err
	}
	if err := tx.execRows(ctx, upsertDetails, details); err != nil {
		return err
	}
	return im.save(ctx, tx, repeats)
}

func (im *importer) finish(ctx context.Context, tx session) error {
	if err := tx.exec(ctx, `DELETE FROM crawl_importing`); err != nil {
		return err
	}
	return im.save(ctx, tx, im.endings)
}

const importLock = "import"

// excludeImports is awaitImport with no limit.
func (s *Store) excludeImports(ctx context.Context) (release func(), err error) {
	return s.awaitImport(ctx, forever)
}

// awaitImport waits for a running import, undoes an abandoned one, and holds off the next.
// In PostgreSQL an import is one transaction, so there is nothing to do.
func (s *Store) awaitImport(ctx context.Context, patience time.Duration) (release func(), err error) {
	if s.dialect == &postgres {
		return func() {}, nil
	}
	release, err = s.lock(ctx, importLock, patience)
	if err != nil {
		return nil, err
	}
	if err := s.undoImport(ctx); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// UndoAbandonedImport deletes the runs of an import that was killed.
func (s *Store) UndoAbandonedImport(ctx context.Context) error {
	unfinished, err := s.importing(ctx)
	if err != nil || !unfinished {
		return err
	}
	release, err := s.lock(ctx, importLock, 0)
	if errors.Is(err, errHeld) {
		return nil // it is alive
	}
	if err != nil {
		return err
	}
	defer release()
	return s.undoImport(ctx)
}

func (s session) importing(ctx context.Context) (bool, error) {
	return first[bool](ctx, s, `SELECT true FROM crawl_importing LIMIT 1`)
}

func (s *Store) undoImport(ctx context.Context) error {
	const unclaimed = `(SELECT q.run_id FROM crawl_queue q JOIN crawl_run_details d ON d.run_id = q.run_id
		WHERE q.id BETWEEN ? AND ? AND nullif(d.detail, '') ->> 'imported')`
	steps, err := collect(ctx, s.session, func(rows *sql.Rows) (step, error) {
		var firstID, lastID int64
		err := rows.Scan(&firstID, &lastID)
		return func(tx session) error {
			for _, statement := range []string{
				`DELETE FROM crawl_runs WHERE run_id IN ` + unclaimed,
				`DELETE FROM crawl_run_details WHERE run_id IN ` + unclaimed,
				`DELETE FROM crawl_queue WHERE id BETWEEN ? AND ?`,
				`DELETE FROM crawl_importing WHERE first_id = ? AND last_id = ?`,
			} {
				if err := tx.exec(ctx, statement, firstID, lastID); err != nil {
					return err
				}
			}
			return nil
		}, err
	}, `SELECT first_id, last_id FROM crawl_importing`)
	if err != nil {
		return err
	}
	return s.writeInTurns(ctx, slices.Values(steps))
}

// claimFromImport keeps the runs that a reporter was told are stored from being undone with an import that holds them too.
func (s session) claimFromImport(ctx context.Context, ids []string) error {
	if len(ids) == 0 || s.dialect == &postgres {
		return nil
	}
	unfinished, err := s.importing(ctx)
	if err != nil || !unfinished {
		return err
	}
	const imported = ` run_id IN (%s) AND nullif(detail, '') ->> 'imported'`
	err = s.execRows(ctx, `INSERT INTO crawl_queue (run_id, source)
		SELECT run_id, source FROM crawl_runs JOIN crawl_run_details USING (run_id) WHERE`+imported, rowsOf(ids))
	if err != nil {
		return err
	}
	return s.execRows(ctx, `UPDATE crawl_run_details SET detail = json_remove(detail, '$.imported') WHERE`+imported,
		rowsOf(ids))
}
