package store_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

var noon = time.Date(2026, 9, 30, 12, 0, 0, 123456000, time.UTC)

func open(t *testing.T, database string) *store.Store {
	db := testkit.Must(store.Open(t.Context(), database))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func exec(t *testing.T, database, statement string) {
	db := testkit.Must(sqldb.Open(database, false))
	defer db.Close()
	_, err := db.Exec(statement)
	testkit.Check(t, err)
}

func TestARunOnlyMovesForward(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		db := open(t, database)
		running := crawl.Run{ID: "r", Source: "a'?", Status: crawl.Running, StartedAt: noon}
		dead, done, foreign := running, running, running
		dead.PresumeDead(noon)
		done.Close(0, "", noon.Add(time.Minute))
		done.Figures, done.Output = crawl.Figures{Items: new(int64(1 << 40)), Nulls: map[string]int64{"é": 0}}, "x"
		foreign.Source = "b"
		testkit.Equal(t, testkit.Must(db.SaveRuns(t.Context(), running, running, dead, running, done, dead, done, foreign)),
			[]store.Outcome{store.Stored, store.Duplicate, store.Stored, store.Duplicate, store.Stored, store.Duplicate, store.Duplicate, store.Conflict})
		testkit.Equal(t, testkit.Must(db.Run(t.Context(), "r")), done)
		testkit.Equal(t, errors.Is(db.Exclude(t.Context(), "none", true), store.ErrNotFound), true)
	})
}

func TestANewerSchemaIsRefusedUntouched(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		exec(t, database, "CREATE TABLE crawl_schema (version INTEGER); INSERT INTO crawl_schema VALUES (99)")
		before, _ := os.ReadFile(database)
		_, err := store.Open(t.Context(), database)
		after, _ := os.ReadFile(database)
		testkit.Equal(t, []any{errors.Is(err, store.ErrNewerSchema), after}, []any{true, before})
		exec(t, database, "CREATE TABLE crawl_runs (was_not_created INTEGER)")
	})
}

func TestATableOfAnotherShapeIsRefused(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		exec(t, database, "CREATE TABLE crawl_runs (id INTEGER)")
		_, err := store.Open(t.Context(), database)
		testkit.Contains(t, err, "needs the columns")
	})
}

func TestARoleWithRightsOnCrawlRunsAloneAndALateCommit(t *testing.T) {
	database := testkit.Postgres(t)
	db := open(t, database)
	exec(t, database, "CREATE ROLE scraper LOGIN; GRANT SELECT, INSERT, UPDATE ON crawl_runs TO scraper")
	scraper := testkit.Must(sqldb.Open(strings.Replace(database, "//postgres@", "//scraper@", 1), false))
	defer scraper.Close()
	late := testkit.Must(scraper.Begin())
	testkit.Must(late.Exec("CREATE TEMP TABLE crawl_queue (run_id TEXT, source TEXT); INSERT INTO crawl_runs VALUES ('late', 'a', now(), now(), 'ok', 1, 0, 0)"))
	testkit.Must(db.SaveRuns(t.Context(), crawl.Run{ID: "early", Source: "a", Status: crawl.OK, StartedAt: noon}))

	lead := testkit.Must(db.TakeLead(t.Context(), 0))
	defer lead.Release()
	var batch store.Batch
	batch.TakeIn(testkit.Must(db.Queue(t.Context(), "a", time.Time{})))
	testkit.Check(t, late.Commit())
	testkit.Check(t, lead.Commit(t.Context(), &batch))
	left := testkit.Must(db.Queue(t.Context(), "a", time.Time{})).Finished
	testkit.Equal(t, []any{len(left), left[0].ID}, []any{1, "late"})
}

func TestPostgresLearnsOfABulkCommitAtOnce(t *testing.T) {
	database := testkit.Postgres(t)
	db := open(t, database)
	exec(t, database, `ALTER TABLE crawl_judged SET (autovacuum_enabled = false); ANALYZE;
		INSERT INTO crawl_runs SELECT n::text, 'a', now(), now(), 'ok', 1, 0, 0 FROM generate_series(1, 10000) n`)

	lead := testkit.Must(db.TakeLead(t.Context(), 0))
	defer lead.Release()
	var batch store.Batch
	batch.TakeIn(testkit.Must(db.Queue(t.Context(), "a", time.Time{})))
	testkit.Check(t, lead.Commit(t.Context(), &batch))

	catalog := testkit.Must(sqldb.Open(database, true))
	defer catalog.Close()
	var estimated int
	testkit.Check(t, catalog.QueryRow(`SELECT reltuples::int FROM pg_class WHERE relname = 'crawl_judged'`).Scan(&estimated))
	testkit.Equal(t, estimated, 10000)
}

func TestOnlyOneCheckerLeads(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		first := testkit.Must(open(t, database).TakeLead(t.Context(), 0))
		other := open(t, database)
		_, err := other.TakeLead(t.Context(), 0)
		testkit.Equal(t, errors.Is(err, store.ErrStandby), true)
		first.Release() // as when its connection is lost
		defer testkit.Must(other.TakeLead(t.Context(), 0)).Release()
		var batch store.Batch
		batch.SetState("a", []byte("{}"))
		testkit.Contains(t, first.Commit(t.Context(), &batch), "taken over")
	})
}

func TestASlotHasOneOwner(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, database string) {
		db := open(t, database)
		owners := make([]string, 8)
		var hosts sync.WaitGroup
		for i := range owners {
			hosts.Go(func() { owners[i] = testkit.Must(db.ClaimSlot(t.Context(), "a", noon, fmt.Sprint(i))) })
		}
		hosts.Wait()
		testkit.Equal(t, strings.Join(owners, ""), strings.Repeat(owners[0], 8))
		testkit.Equal(t, testkit.Must(db.ClaimSlot(t.Context(), "a", noon.Add(time.Hour), "next")), "next")
	})
}
