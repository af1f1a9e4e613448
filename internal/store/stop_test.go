package store

import (
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestARequestToStopAnEndedSliceReachesTheNext(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, target string) {
		db := testkit.Must(Open(t.Context(), target))
		defer db.Close()
		at := time.Date(2026, 1, 5, 6, 0, 0, 0, time.UTC)
		slice := func(worker string, hour time.Duration) string {
			return crawl.SliceID(worker, at.Add(hour*time.Hour), time.Hour)
		}
		ended, next := slice("6d1d38b8bbb3", 0), slice("6d1d38b8bbb3", 1)
		var pulses []crawl.Heartbeat
		for _, id := range []string{ended, next, slice("6d1d38b8bbb4", 1), "job-1", "job-2"} {
			pulses = append(pulses, crawl.Heartbeat{Source: "shop", RunID: id, UpdatedAt: at, Pulse: true})
		}
		testkit.Check(t, db.Beat(t.Context(), pulses...))
		testkit.Check(t, db.AskToStop(t.Context(), "shop", ended, "by hand"))
		testkit.Check(t, db.AskToStop(t.Context(), "shop", "job-1", "blocked"))
		testkit.Equal(t, testkit.Must(db.StopRequests(t.Context(), pulses...)),
			map[string]string{ended: "by hand", next: "by hand", "job-1": "blocked"})
	})
}
