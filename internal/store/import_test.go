package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func openForImport(t *testing.T, database string) *Store {
	db := testkit.Must(Open(t.Context(), database))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func oldRuns(count int) []crawl.Run {
	runs := make([]crawl.Run, count)
	for i := range runs {
		at := time.Date(2026, 1, 1, i, 0, 0, 0, time.UTC)
		runs[i] = crawl.Run{ID: fmt.Sprint("old", i), Source: "shop", Status: crawl.OK, StartedAt: at, FinishedAt: at}
	}
	return runs
}

func pages(runs []crawl.Run, end error) Pages {
	return func(yield func([]crawl.Run, error) bool) {
		if yield(runs, nil) && end != nil {
			yield(nil, end)
		}
	}
}

func (s *Store) rowCounts(t *testing.T) (counts []int) {
	for _, table := range []string{"crawl_runs", "crawl_run_details", "crawl_queue", "crawl_importing"} {
		counts = append(counts, testkit.Must(first[int](t.Context(), s.session, "SELECT count(*) FROM "+table)))
	}
	return counts
}

func TestAnImportIsAllOrNothing(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		db, runs := openForImport(t, database), oldRuns(stepRows+10)
		started, foreign := runs[0], runs[stepRows+5]
		started.Status, started.FinishedAt, foreign.Source = crawl.Running, time.Time{}, "other"
		testkit.Must(db.SaveRuns(t.Context(), started, foreign))
		before := db.rowCounts(t)

		_, err := db.Import(t.Context(), pages(runs[:stepRows], errors.New("a bad last line")))
		testkit.Contains(t, err, "a bad last line")
		_, err = db.Import(t.Context(), pages(runs, nil))
		testkit.Contains(t, err, "belongs to a source other")
		testkit.Equal(t, []any{db.rowCounts(t), testkit.Must(db.Run(t.Context(), started.ID))}, []any{before, started})

		for _, fresh := range []int{stepRows, 0} {
			testkit.Equal(t, testkit.Must(db.Import(t.Context(), pages(runs[:stepRows], nil))), fresh)
		}
		testkit.Equal(t, testkit.Must(db.Run(t.Context(), started.ID)).Status, crawl.OK)
	})
}

func TestOthersWriteWhileAnImportWaitsForItsInput(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		db, other, runs := openForImport(t, database), openForImport(t, database), oldRuns(3)
		stored := testkit.Must(db.Import(t.Context(), func(yield func([]crawl.Run, error) bool) {
			yield(runs[:2], nil)
			yield(nil, saveRun(t, other, runs[2]))
		}))
		testkit.Equal(t, []int{stored, db.rowCounts(t)[0]}, []int{2, 3})
	})
}

func TestAKilledImportCountsForNothingAndIsUndone(t *testing.T) {
	ctx, db, runs := t.Context(), openForImport(t, filepath.Join(t.TempDir(), "ops.db")), oldRuns(5)
	kill := testkit.Must(db.excludeImports(ctx))
	for records, err := range recordPages(ctx, pages(oldRuns(5), nil)) {
		testkit.Check(t, db.write(ctx, new(importer).adding(ctx, records, err)))
	}
	testkit.Check(t, db.UndoAbandonedImport(ctx))
	testkit.Equal(t, db.rowCounts(t), []int{5, 5, 5, 1})
	testkit.Equal(t, []int{
		len(testkit.Must(db.Runs(ctx, "", 0))), len(testkit.Must(db.Sources(ctx))),
		len(testkit.Must(db.QueueSizes(ctx))), len(testkit.Must(db.Queue(ctx, "shop", time.Time{})).Finished),
	}, []int{0, 0, 0, 0})

	// A reporter is told that this one is stored, so it has to stay.
	testkit.Check(t, saveRun(t, db, runs[3]))
	kill()
	testkit.Check(t, db.UndoAbandonedImport(ctx))
	testkit.Equal(t, []any{db.rowCounts(t), testkit.Must(db.Runs(ctx, "", 0))}, []any{[]int{1, 1, 1, 0}, runs[3:4]})
}

// saveRun takes a conflict for an error.
func saveRun(t *testing.T, db *Store, run crawl.Run) error {
	outcomes, err := db.SaveRuns(t.Context(), run)
	if err == nil && outcomes[0] == Conflict {
		return ConflictError(run.ID, run.Source)
	}
	return err
}
