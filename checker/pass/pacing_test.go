package pass_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"crawlwatch/checker/pass"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

func TestAFloodReachesPagerDutyInOnePass(t *testing.T) {
	t.Setenv("CHECKER_HEARTBEAT_URL", "")
	// At 60 a minute the key is shared with another sender, so the pace alone is not enough.
	for _, perMinute := range []int{120, 60} {
		var elapsed atomic.Int64
		var lastMinute []int64
		pager := rig.NewReceiver(func(rig.Request) rig.Reply {
			lastMinute = slices.DeleteFunc(lastMinute, func(at int64) bool { return elapsed.Load()-at >= int64(time.Minute) })
			if len(lastMinute) >= perMinute {
				return rig.Reply{Status: 429}
			}
			lastMinute = append(lastMinute, elapsed.Load())
			return rig.Reply{Status: 202}
		})
		t.Cleanup(pager.Close)
		w := newWorld(t, testkit.SQLite(t), fmt.Sprintf("defaults.alert_after = 1\n[channels.pager]\ntype = 'pagerduty'\nrouting_key = 'k'\nurl = %q", pager.URL))
		w.Wait = func(_ context.Context, pause time.Duration) bool { return elapsed.Add(int64(pause)) > 0 }
		var runs []crawl.Run
		for n := range 200 {
			run := crawl.Run{ID: fmt.Sprint(n), Source: fmt.Sprint("s", n), Status: crawl.Failed, StartedAt: w.now}
			run.Error = &crawl.Error{Kind: crawl.ErrorException, Line: fmt.Sprint("KeyError: ", n), Fatal: true} // each is a fault of its own
			runs = append(runs, run)
		}
		testkit.Must(w.DB.SaveRuns(t.Context(), runs...))
		testkit.Must(w.Run(t.Context(), pass.Options{}))
		requests := len(pager.Requests())
		testkit.Equal(t, len(pager.Take()), 200)
		if perMinute == 120 {
			testkit.Equal(t, []any{requests, time.Duration(elapsed.Load()) < 2*time.Minute}, []any{200, true})
		}
	}
}

func TestLostFieldsHoldUpNoOtherPage(t *testing.T) {
	t.Setenv("CHECKER_HEARTBEAT_URL", "")
	pager := rig.NewReceiver(func(rig.Request) rig.Reply { return rig.Reply{Status: 202} })
	t.Cleanup(pager.Close)
	w := newWorld(t, testkit.SQLite(t), fmt.Sprintf(
		"defaults = { alert_after = 1, max_null_share = 0.1 }\n[sources.a]\n[channels]\npager = { type = 'pagerduty', routing_key = 'k', url = %q }", pager.URL))
	testkit.Must(w.Run(t.Context(), pass.Options{})) // to the first pass, runs are history and not news
	nulls := map[string]int64{}
	for n := range 30 { // each run loses one more field, which is an alert of its own
		nulls[fmt.Sprint("field", n)] = 100
		testkit.Must(w.DB.SaveRuns(t.Context(), crawl.Run{
			ID: fmt.Sprint("a", n), Source: "a", Status: crawl.OK, StartedAt: w.now.Add(time.Duration(n-30) * time.Minute),
			Figures: crawl.Figures{Items: new(int64(100)), Nulls: maps.Clone(nulls)},
		}))
	}
	testkit.Must(w.DB.SaveRuns(t.Context(),
		crawl.Run{ID: "2", Source: "b", Status: crawl.OK, StartedAt: w.now, Figures: crawl.Figures{Items: new(int64(0))}}))
	w.refuse(t, store.Refusal{Reason: store.RefusedToken}, "c")
	testkit.Must(w.Run(t.Context(), pass.Options{}))
	pages := pager.Take()
	testkit.Equal(t, len(pages), 32)
	testkit.Contains(t, pages[0].Body, "b: volume collapsed")
	testkit.Contains(t, pages[11:13], "crawlwatch: reports are refused") // found only after each source has had its share
}
