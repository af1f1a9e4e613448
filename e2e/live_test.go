package e2e

import (
	"fmt"
	"strings"
	"testing"

	"crawlwatch/examples/shop"
	"crawlwatch/internal/crawl"
)

// awaitRequests waits until a running run's pulse has brought so many.
func (s *site) awaitRequests(least int64) {
	s.t.Helper()
	s.awaitRun("products", crawl.Running)
	await(s.t, fmt.Sprint(least, " requests in a pulse"), func() bool {
		for _, totals := range sql(s.t, s.db, "SELECT totals FROM crawl_heartbeats WHERE totals <> ''") {
			requests := decode[crawl.Figures](s.t, totals).Requests
			if requests != nil && *requests >= least {
				return true
			}
		}
		return false
	})
}

// fetches is a scraper that logs this many responses of each status, and waits for the file stepN after the Nth.
func fetches(each int, statuses ...int) string {
	var script strings.Builder
	for i, status := range statuses {
		fmt.Fprintf(&script, "yes 'event=fetch status=%d' | head -%d; until [ -e step%d ]; do sleep 0.1; done; ", status, each, i+1)
	}
	return script.String()
}

func TestARefusedCrawlIsAnnouncedOnceWhileItRuns(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(3, "products --items 1200 --status-count 200=1250")
		s.quiet(1)
		_, server := s.serve("crawl-ingest serve")
		wrapper := s.otherHost().with("CRAWLWATCH_DB=").wrap("products --server "+server, fetches(61, 403, 403)+"echo event=stats items=0").start()
		s.awaitRequests(61)
		contains(t, s.ok("crawl-checker status"), "has been running for", "usually 1,200 in all", "61 × 403")
		contains(t, s.ok("crawl-checker show", s.runs("products")[0].ID), "61 × 403", "usually 1,200")
		s.quiet(1)
		s.write("step1", "")
		s.awaitRequests(122)
		s.tells("products: blocked by the site", "61 of 61 responses were 403; usually none are.")
		s.quiet(2)

		s.write("step2", "")
		wrapper.exits(0)
		equal(t, s.latest("products").Status, "ok") // with no stop_on, it was left to finish
		s.quiet(2)
		equal(t, s.state("products"), "firing")
		s.record(1, "products --items 1200 --status-count 200=1250")
		s.tells("recovered")
	})
}

func TestABriefThrottleRaisesNothing(t *testing.T) {
	s := newSite(t)
	s.config("[sources.products]\nstop_on = ['http_429']\nalert_after = 1")
	s.wrap("products", fetches(50, 429, 200, 429, 200)).start()
	for step := 1; step <= 4; step++ {
		s.awaitRequests(int64(50 * step))
		s.quiet(1)
		equal(t, sql(t, s.db, "SELECT stop FROM crawl_heartbeats"), []string{""})
		if step < 4 {
			s.write(fmt.Sprint("step", step), "")
		}
	}
}

func TestABlockedScrapyCrawlIsStopped(t *testing.T) {
	s := newSite(t)
	s.config("[sources.products]\nstop_on = ['blocked']\nretries = 2")
	s.record(3, "products --items 60 --status-count 200=63")
	s.quiet(1)
	store, url := openShop(t)
	store.Break(shop.Forbidden)
	store.Endless()
	wrapper := s.stoppableScrapy(url, "-O", "products.json", "-s", "DOWNLOAD_DELAY=0.02").start()
	s.awaitRequests(40)
	s.quiet(1)
	s.tells("products: blocked by the site", "and its latest requests are failing. ", "!ended in an error", "responses were 403", "By stop_on, such a run is stopped.")
	wrapper.exits(0) // as Scrapy does on a TERM
	run := s.latest("products")
	equal(t, []any{run.Status, run.Reason, run.FinishReason, len(run.Attempts)}, []any{"failed", "stopped", "shutdown", 0})
	contains(t, run.Notes, "stopped by stop_on for blocked")
	s.quiet(2)
	equal(t, s.state("products"), "firing")
}

func TestAStopReachesAWrapperThroughTheServer(t *testing.T) {
	s := newSite(t)
	s.config("[sources.products]\nstop_on = ['http_429']")
	_, server := s.serve("crawl-ingest serve")
	script := "trap 'echo closing; exit 7' TERM; while :; do echo event=fetch status=429; sleep 0.01; done"
	wrapper := s.otherHost().with("CRAWLWATCH_DB=").wrap("products --retries 3 --server "+server, script).start()
	s.awaitRequests(20)
	s.quiet(1)
	s.tells("rate limited", "100% of its latest")
	contains(t, wrapper.exits(7).out.String(), "closing")
	equal(t, []any{s.latest("products").Reason, len(s.latest("products").Attempts)}, []any{"stopped", 0})
}

func TestTheWrapperNotesTheFirstItem(t *testing.T) {
	s := newSite(t)
	s.wrap("a", "echo event=item").exits(0)
	s.wrap("b", "echo event=fetch").exits(0)
	equal(t, []any{s.latest("a").FirstItem > 0, s.latest("b").FirstItem}, []any{true, 0})
}
