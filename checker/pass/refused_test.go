package pass_test

import (
	"fmt"
	"testing"
	"time"

	"crawlwatch/checker/pass"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
)

func worldOfRefusals(t *testing.T) *world {
	const settings = "defaults.disable = ['stale']\nchecker.heartbeat_url = []\nchannels.out.type = 'stdout'\n[sources.a]"
	return newWorld(t, testkit.SQLite(t), settings)
}

func (w *world) refuse(t *testing.T, r store.Refusal, source string) {
	r.Digest, r.Count, r.First, r.Last, r.RunAt = store.NameDigest(source), 1, w.now, w.now, w.now
	testkit.Check(t, w.DB.UpdateRefusals(t.Context(), func(all store.Refusals) store.Refusals { return all.Add(r) }))
}

// faultsAfter makes a pass some time later, and lists the reasons of its faults.
func (w *world) faultsAfter(t *testing.T, wait time.Duration) (reasons []string) {
	w.now = w.now.Add(wait)
	for _, fault := range testkit.Must(w.Run(t.Context(), pass.Options{})).Faults {
		reasons = append(reasons, fault.Field)
	}
	return reasons
}

func TestABusyServersRefusalCountsOnlyIfTheRunIsNotSentAgain(t *testing.T) {
	w := worldOfRefusals(t)
	for n, wait := range []time.Duration{time.Minute, 2 * time.Hour} {
		run := crawl.Run{ID: fmt.Sprint(n), Source: "a", Status: crawl.OK, StartedAt: w.now, FinishedAt: w.now}
		w.refuse(t, store.Refusal{Reason: store.RefusedBusy}, "a")
		testkit.Equal(t, w.faultsAfter(t, wait), [][]string{nil, {"busy"}}[n])
		testkit.Must(w.DB.SaveRuns(t.Context(), run))
		testkit.Equal(t, w.faultsAfter(t, 2*time.Hour), nil)
	}
}

func TestADoubtfulPingCountsOnceItRecurs(t *testing.T) {
	w := worldOfRefusals(t)
	for _, want := range [][]string{nil, {"token"}} {
		w.refuse(t, store.Refusal{Reason: store.RefusedToken, Doubtful: true}, "unlisted")
		testkit.Equal(t, w.faultsAfter(t, crawl.Day), want)
	}
}

func TestRefusalsOfOneKindPushOutNoOther(t *testing.T) {
	w := worldOfRefusals(t)
	w.refuse(t, store.Refusal{Reason: store.RefusedContent}, "a")
	for n := range 3 * store.RefusalsKept {
		w.refuse(t, store.Refusal{Reason: store.RefusedToken}, fmt.Sprint(n))
	}
	testkit.Equal(t, len(testkit.Must(w.DB.Refusals(t.Context()))), store.RefusalsKept+1)
	testkit.Equal(t, w.faultsAfter(t, time.Minute), []string{"token", "content"})
}
