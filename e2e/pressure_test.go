package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

func batchOfRuns(count int) string {
	output := strings.Repeat(`2026-12-25 08:24:22 [scrapy.core.engine] DEBUG: Crawled (200) <GET https://shop.example/p/1>\n`, 80) + "token=hunter2pw"
	return "[" + strings.Repeat(`{"source":"a","output":"`+output+`"},`, count-1) + `{"source":"a"}]`
}

// It runs alone, since the server gives a batch only so much time.
func TestTheLargestBatchIsStored(t *testing.T) {
	s := siteOn(t, "")
	_, url := s.serve("crawl-ingest serve")
	count := testkit.Size(1250, 100)
	contains(t, send(t, "POST", url+"/api/v1/runs", "", batchOfRuns(count)).body, fmt.Sprintf(`"stored":%d`, count))
	equal(t, sql(t, s.db, "SELECT count(*) FROM crawl_run_details WHERE output LIKE '%token=[redacted]'"), []string{fmt.Sprint(count - 1)})
}

// The fault drills measure the memory. This shows why it stays flat: of what was refused, only the transaction under way is kept.
func TestRefusedBatchesAreNotKept(t *testing.T) {
	s := newSite(t)
	_, url := s.serve("crawl-ingest serve")
	post := func(body string) int { return send(t, "POST", url+"/api/v1/runs", "", body).status }
	equal(t, post(`{"source":"a"}`), 200)
	db := testkit.Must(sqldb.Open(s.db, false))
	defer db.Close()
	lock := testkit.Must(db.Begin())
	const oneTransaction = 1000
	batch := strings.Repeat(`{"source":"refused"},`, oneTransaction-1) + `{"source":"refused"}`
	var clients sync.WaitGroup
	statuses := make([]int, 4)
	for n := range statuses {
		clients.Go(func() { statuses[n] = post("[" + batch + "]") })
	}
	clients.Wait()
	check(t, lock.Rollback())
	equal(t, []any{statuses, post(`{"source":"a"}`)}, []any{[]int{503, 503, 503, 503}, 200})
	if kept := sql(t, s.db, "SELECT run_id FROM crawl_runs WHERE source = 'refused'"); len(kept) > oneTransaction {
		t.Errorf("%d refused runs were kept", len(kept))
	}
}

func TestRefusedPostsUseUpNoSources(t *testing.T) {
	s := newSite(t)
	s.config("[server]\nmax_sources = 2\n[tokens.shop]\ntoken = %q\nsources = ['shop-*']", token)
	server, url := s.serve("crawl-ingest serve")
	for _, c := range []struct {
		body   string
		status int
	}{
		{`{"source":"shop-a","run_id":"r1"}`, 200},
		{`{"source":"shop-conflict","run_id":"r1"}`, 409},
		{`[{"source":"shop-forbidden"},{"source":"other"}]`, 403},
		{`[{"source":"shop-too"},{"source":"shop-many"}]`, 422},
		{`{"source":"shop-b"}`, 200},
		{`{"source":"shop-c"}`, 422},
	} {
		equal(t, []any{c.body, send(t, "POST", url+"/api/v1/runs", token, c.body).status}, []any{c.body, c.status})
	}
	server.awaitOutput("a source is not being watched")
}
