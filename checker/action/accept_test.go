package action_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/config"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

// shopWith returns a fleet whose one source has had an hourly run with each count. A run's id is its number.
func shopWith(t *testing.T, counts ...int64) *report.Fleet {
	dir, now := t.TempDir(), crawl.Now()
	setup := config.At(testkit.Write(t, dir, "crawlwatch.toml", ""), filepath.Join(dir, "ops.db"))
	db := testkit.Must(store.Open(t.Context(), setup.Database))
	t.Cleanup(func() { _ = db.Close() })
	for i, count := range counts {
		at := now.Add(time.Duration(i+1-len(counts)) * time.Hour)
		run := crawl.Run{ID: fmt.Sprint(i), Source: "shop", Status: crawl.OK}
		run.StartedAt, run.FinishedAt = at.Add(-time.Minute), at
		run.Items, run.FirstItem = &count, 1
		testkit.Must(db.SaveRuns(t.Context(), run))
	}
	return &report.Fleet{Setup: setup, DB: db, Clock: func() time.Time { return now }}
}

func TestAPlanToAcceptChangesNothing(t *testing.T) {
	f, ctx := shopWith(t, 1000, 1000, 1000, 300, 0), t.Context()
	latest := testkit.Must(action.PlanAccept(ctx, f, action.Acceptance{Source: "shop"}))
	testkit.Equal(t, []any{latest.RunID, latest.Collapse}, []any{"4", true})
	shown := testkit.Must(action.PlanAccept(ctx, f, action.Acceptance{Source: "shop", RunID: "3", Rule: "volume"}))
	testkit.Equal(t, shown.Collapse, false)
	testkit.Contains(t, shown.Effect, "will be the new normal", "will accept volume: 300 items", "later runs", "!Empty")
	testkit.Equal(t, testkit.Must(action.ListAccepted(ctx, f, "shop")), nil)

	_, err := action.PlanAccept(ctx, f, action.Acceptance{Source: "shop", RunID: "1", Rule: "volume"})
	_, refused := errors.AsType[*action.RefusalError](err)
	testkit.Equal(t, refused, true)
}

func TestEachListedAcceptCanBeUndone(t *testing.T) {
	f, ctx := shopWith(t, 1000, 1000, 1000, 300, 90), t.Context()
	one := action.Acceptance{Source: "shop", RunID: "3", Rule: "volume"}
	whole := action.Acceptance{Source: "shop", RunID: "4"}
	testkit.Must(action.Accept(ctx, f, one))
	testkit.Must(action.Accept(ctx, f, whole))
	listed := testkit.Must(action.ListAccepted(ctx, f, "shop"))
	testkit.Equal(t, listed, []action.Accepted{
		{Acceptance: whole, RunAt: f.Clock()}, {Acceptance: one, RunAt: f.Clock().Add(-time.Hour)},
	})
	testkit.Check(t, f.DB.Exclude(ctx, "4", true))
	for _, accepted := range listed {
		testkit.Must(action.UndoAccept(ctx, f, accepted.Acceptance))
	}
	testkit.Equal(t, testkit.Must(action.ListAccepted(ctx, f, "shop")), nil)
}

func TestARunInProgressIsNotAcceptable(t *testing.T) {
	f, ctx := shopWith(t, 1000, 1000, 1000, 1000, 1000, 1000), t.Context()
	started := f.Clock()
	running := crawl.Run{ID: "live", Source: "shop", Status: crawl.Running, StartedAt: started}
	testkit.Must(f.DB.SaveRuns(ctx, running))
	f.Clock = func() time.Time { return started.Add(10 * time.Minute) }
	totals := &crawl.Figures{Items: new(int64(0))}
	beat := crawl.Heartbeat{Source: "shop", RunID: "live", UpdatedAt: f.Clock(), Totals: totals}
	testkit.Check(t, f.DB.Beat(ctx, beat))
	source := testkit.Must(f.Look(ctx, false, "shop")).Sources[0]
	live := source.Problems()[0]
	testkit.Equal(t, []any{live.Rule, live.RunID, source.Acceptable(live)}, []any{"volume", "live", false})
}
