package checker_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"crawlwatch/checker"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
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
		w := newWorld(t, filepath.Join(t.TempDir(), "ops.db"), fmt.Sprintf("[channels.pager]\ntype = 'pagerduty'\nrouting_key = 'k'\nurl = %q", pager.URL))
		w.Wait = func(_ context.Context, pause time.Duration) bool { return elapsed.Add(int64(pause)) > 0 }
		var runs []crawl.Run
		for n := range 200 {
			runs = append(runs, crawl.Run{ID: fmt.Sprint(n), Source: fmt.Sprint("s", n), Status: crawl.OK, StartedAt: w.now, Figures: crawl.Figures{Items: new(int64(0))}})
		}
		testkit.Must(w.DB.SaveRuns(t.Context(), runs...))
		testkit.Must(w.Pass(t.Context(), checker.PassOptions{}))
		requests := len(pager.Requests())
		testkit.Equal(t, len(pager.Take()), 200)
		if perMinute == 120 {
			testkit.Equal(t, []any{requests, time.Duration(elapsed.Load()) < 2*time.Minute}, []any{200, true})
		}
	}
}
