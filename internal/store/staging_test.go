package store

import (
	"fmt"
	"math/rand"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/quick"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// The records are made by reflection, so a field that flatten leaves out fails here.
func TestAFlattenedRecordComesBackWhole(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 50 {
		value, _ := quick.Value(reflect.TypeFor[record](), random)
		r := value.Interface().(record)
		r.Contents = append(r.Contents, 0)
		testkit.Equal(t, r.clone(), r)
	}
	testkit.Equal(t, new(record).clone().Contents == nil, true)
}

func TestAnImportStoresWhatSavingDoes(t *testing.T) {
	changes := []func(*crawl.Run){
		func(*crawl.Run) {},
		func(r *crawl.Run) { r.Excluded = true },
		func(r *crawl.Run) { r.Accepted = true },
		func(r *crawl.Run) { r.Presumed = true },
		func(r *crawl.Run) { r.AcceptedFindings = make([]crawl.Subject, 1) },
		func(r *crawl.Run) { r.Output = strings.Repeat("enough to end a chunk\n", 10_000) },
		func(r *crawl.Run) { r.Profile = &crawl.Profile{} },
		func(r *crawl.Run) { r.Items, r.Nulls = new(int64(0)), map[string]int64{"price": 0} },
	}
	runs := oldRuns(5 * len(changes))
	for i := range runs {
		runs[i].ID, runs[i].Imported = fmt.Sprint("ids that begin alike ", i), true
		changes[i%len(changes)](&runs[i])
	}
	// Of two ends of one run the first counts, so the sorting must keep their order.
	for _, run := range runs {
		if !run.Presumed {
			run.FinishedAt = run.FinishedAt.Add(time.Minute)
			runs = append(runs, run)
		}
	}
	saved, imported := openForImport(t, filepath.Join(t.TempDir(), "a.db")), openForImport(t, filepath.Join(t.TempDir(), "b.db"))
	testkit.Must(saved.SaveRuns(t.Context(), runs...))
	testkit.Equal(t, testkit.Must(imported.Import(t.Context(), pages(runs, nil))), 5*len(changes))
	rows := func(db *Store) []string {
		return testkit.Must(collect(t.Context(), db.session, single[string], `SELECT json_array(`+runColumns+`, detail, is_excluded,
			is_accepted, accepted_findings, presumed, output, quote(contents)) FROM crawl_runs JOIN crawl_run_details USING (run_id) ORDER BY 1`))
	}
	testkit.Equal(t, rows(imported), rows(saved))
}

func TestARunThatAFileRepeatsIsUndoneWithItsImport(t *testing.T) {
	db, runs := openForImport(t, filepath.Join(t.TempDir(), "ops.db")), oldRuns(stepRows+10)
	staged := testkit.Must(stage(t.Context(), t.TempDir(), pages(slices.Concat(runs, runs), nil)))
	defer staged.close()
	for records, err := range staged.chunks(t.Context()) {
		testkit.Check(t, db.write(t.Context(), new(importer).adding(t.Context(), records, err)))
	}
	testkit.Check(t, db.UndoAbandonedImport(t.Context()))
	testkit.Equal(t, db.rowCounts(t), []int{0, 0, 0, 0})
}
