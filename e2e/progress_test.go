package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
)

func (s *site) awaitPulse(runID string) {
	s.t.Helper()
	await(s.t, "a pulse", func() bool {
		return len(sql(s.t, s.db, "SELECT source FROM crawl_heartbeats WHERE pulse_at > 0 AND run_id = '"+runID+"'")) > 0
	})
}

func (s *site) agePulses(by time.Duration) {
	sql(s.t, s.db, fmt.Sprint("UPDATE crawl_heartbeats SET pulse_at = pulse_at - ", by.Microseconds(), " WHERE pulse_at > 0"))
}

// poster starts an ingest server, and returns a function that posts to one of its routes.
func (s *site) poster() func(route, format string, args ...any) {
	_, server := s.serve("crawl-ingest serve")
	return func(route, format string, args ...any) {
		s.t.Helper()
		reply := send(s.t, "POST", server+"/api/v1/"+route, "", fmt.Sprintf(format, args...))
		if reply.status != 200 {
			s.t.Fatalf("%d %s", reply.status, reply.body)
		}
	}
}

// words leaves out the spaces that line up a table.
func words(table string) string { return strings.Join(strings.Fields(table), " ") }

func TestProgressOfARun(t *testing.T) {
	type progress struct {
		RunID       string `json:"run_id"`
		Totals      crawl.Figures
		UsualItems  *int       `json:"usual_items"`
		ExpectedEnd *time.Time `json:"expected_end_at"`
	}
	onBoth(t, func(t *testing.T, s *site) {
		post := s.poster()
		for i, seconds := range []int{3000, 3600, 7200} {
			post("runs", `{"source":"a","items":1200,"finished_at":%q,"duration_sec":%d}`, ago(time.Duration(3-i)*crawl.Day), seconds)
		}
		_, api := s.serve("crawl-checker serve --every 1h")
		progressOf := func(source string) *progress {
			return decode[struct{ Progress *progress }](t, get(t, api+"/api/v1/sources/"+source, "").body).Progress
		}
		equal(t, progressOf("a"), nil)
		contains(t, s.ok("crawl-checker status"), "!running")

		started := time.Now().UTC().Add(-20 * time.Minute).Truncate(time.Second)
		post("runs", `{"source":"a","run_id":"live","status":"running","started_at":%q}`, started.Format(time.RFC3339))
		want := progress{RunID: "live", UsualItems: new(1200), ExpectedEnd: new(started.Add(time.Hour))}
		equal(t, progressOf("a"), want)
		contains(t, s.ok("crawl-checker status"), "no item count so far, usually 1,200 in all")

		const totals = `{"items":420,"errors":3,"statuses":{"200":430,"403":61},"network_errors":{"timeout":2}}`
		post("heartbeats", `{"source":"a","run_id":"live","pulse":true,"totals":%s}`, totals)
		want.Totals = decode[crawl.Figures](t, totals)
		equal(t, progressOf("a"), want)
		equal(t, decode[crawl.Run](t, get(t, api+"/api/v1/runs/live", "").body).Figures, want.Totals)
		equal(t, decode[[]crawl.Run](t, get(t, api+"/api/v1/runs?source=a", "").body)[0].Figures, want.Totals)
		const pace = "420 items so far, usually 1,200 in all; expected to end in "
		contains(t, s.ok("crawl-checker status"), "has been running for 2", pace,
			"3 errors; statuses 430 × 200, 61 × 403; network errors 2 × timeout.")
		contains(t, words(s.ok("crawl-checker show live")), pace, "items 420 (from totals so far)", "requests unknown")

		post("runs", `{"source":"a","run_id":"live","status":"ok","items":1190}`)
		equal(t, []any{progressOf("a"), s.latest("a").Items, s.latest("a").Errors}, []any{nil, 1190, nil})

		post("runs", `{"source":"a","run_id":"slow","status":"running","started_at":%q}`, ago(3*time.Hour))
		post("heartbeats", `{"source":"a","run_id":"slow","pulse":true,"totals":{"http_429":12}}`)
		contains(t, s.ok("crawl-checker status a"), "was expected to end 2h", "12 responses with status 429")

		post("runs", `{"source":"new","run_id":"first","status":"running"}`)
		equal(t, progressOf("new"), progress{RunID: "first"})
		contains(t, s.ok("crawl-checker status new"), ": no item count so far.\n")
	})
}

func TestShowSaysHowTheRequestsWent(t *testing.T) {
	s := newSite(t)
	post := s.poster()
	const run = `{"source":"a","run_id":%q,"status":"failed","finish_reason":"closespider_errorcount",
		"statuses":{"200":1190,"403":61},"network_errors":{"dns":2},
		"error":{"kind":"status","status":403,"line":"HTTPError: Forbidden"}}`
	post("runs", run, "r1")
	contains(t, words(s.ok("crawl-checker show r1")), "statuses 1,190 × 200, 61 × 403", "network errors 2 × dns",
		"error HTTPError: Forbidden", "finish reason closespider_errorcount", "!progress")
	contains(t, s.ok("crawl-checker show", s.record(1, "b --items 5")), "!statuses", "!network", "!finish reason", "!\nerror ")
	s.config("[sources.a]\nprivate_fields = ['email']")
	contains(t, words(s.ok("crawl-checker show r1")), "error status 403", "!Forbidden")
}

func TestStopLeavesARequestForEachWrapper(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		post := s.poster()
		requests := func() []string {
			return sql(t, s.db, "SELECT run_id || ': ' || stop FROM crawl_heartbeats WHERE stop <> '' ORDER BY run_id")
		}
		s.record(1, "shop --items 5")
		contains(t, s.fails(1, "crawl-checker stop shop"), "shop has no run in progress")
		contains(t, s.fails(1, "crawl-checker stop shp"), `did you mean "shop"`)
		post("runs", `{"source":"shop","run_id":"pinged","status":"running"}`)
		post("heartbeats", `{"source":"shop","run_id":"pinged","phase":"listing"}`)
		contains(t, s.fails(1, "crawl-checker stop shop"), "such as pinged, has no wrapper to ask")

		for id, source := range map[string]string{"one": "shop", "two": "shop", "ended": "shop", "other": "news"} {
			post("runs", `{"source":%q,"run_id":%q,"status":"running"}`, source, id)
			post("heartbeats", `{"source":%q,"run_id":%q,"pulse":true}`, source, id)
		}
		post("runs", `{"source":"shop","run_id":"ended","status":"ok"}`)
		s.ok("crawl-checker exclude two")
		equal(t, requests(), nil)
		contains(t, s.ok("crawl-checker stop shop"), "Asked the wrapper of run one", "Asked the wrapper of run two",
			"1 run with no wrapper, such as pinged, cannot be stopped")
		equal(t, requests(), []string{"one: stopped by hand", "two: stopped by hand"})
		s.agePulses(10 * time.Minute)
		contains(t, s.ok("crawl-checker stop shop"), "has already been asked", "it may be dead or cut off", "!Asked")

		wrapper := s.wrap("wrapped", untilGo).start()
		s.awaitRun("wrapped", crawl.Running)
		id := s.latest("wrapped").ID
		s.awaitPulse(id)
		contains(t, s.ok("crawl-checker stop wrapped"), "Asked the wrapper of run "+id)
		wrapper.exits(143)
		run := s.latest("wrapped")
		equal(t, []any{run.Reason, run.Notes}, []any{"stopped", []string{"stopped by hand"}})
	})
}
