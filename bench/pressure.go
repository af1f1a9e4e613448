package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"crawlwatch/internal/sqldb"
)

// postStatus returns 0 if no answer came.
func postStatus(url string, body []byte) int {
	response, err := http.Post(url+"/api/v1/runs", "application/json", bytes.NewReader(body))
	if err != nil {
		return 0
	}
	_ = response.Body.Close() // the status is all that counts
	return response.StatusCode
}

// lockedUnderLoad has clients retry the largest batch while another program holds SQLite's lock, with the server's memory capped.
func (b *bench) lockedUnderLoad() {
	const clients, runs, lines = 4, 1250, 75
	s := b.site("SQLite")
	output := strings.Repeat(`2026-12-25 08:24:22 [scrapy.core.engine] DEBUG: Crawled (200) <GET https://shop.example/p/1>\n`, lines)
	batch := []byte("[" + strings.Repeat(`{"source":"a","output":"`+output+`"},`, runs-1) + `{"source":"a"}]`)
	ingest := s.serve("--listen", "sh", "-c", `ulimit -d 524288; exec crawl-ingest serve "$0"`)
	defer ingest.stop()
	began := time.Now()
	expect(postStatus(ingest.url, batch) == http.StatusOK, "the batch was not stored")
	took := time.Since(began)

	db := must(sqldb.Open(s.db, false))
	defer db.Close()
	lock := must(db.BeginTx(context.Background(), nil))
	var peaks []string
	for range b.size(12, 2) {
		statuses := make([]int, clients)
		var posting sync.WaitGroup
		for n := range statuses {
			posting.Go(func() { statuses[n] = postStatus(ingest.url, batch) })
		}
		posting.Wait()
		for _, status := range statuses {
			expect(status == http.StatusServiceUnavailable, "a locked database gave %v", statuses)
		}
		peaks = append(peaks, fmt.Sprintf("%.0f", ingest.peakMebibytes()))
	}
	check(lock.Rollback())
	expect(postStatus(ingest.url, batch) == http.StatusOK, "the batch was not stored after the lock")
	report("%d runs in %.1f MB: stored in %v. "+
		"Retried by %d clients against a locked database: 503, with a peak after each round of %s MiB",
		runs, float64(len(batch))/1e6, took.Round(10*time.Millisecond), clients, strings.Join(peaks, ", "))
}
