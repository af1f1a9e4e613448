package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"crawlwatch/internal/outbound"
)

// pages times the dashboard on a bad day: a fifth of the fleet is in one incident, and one source is large.
func (b *bench) pages() {
	const days = 15
	sources := b.size(5000, 50)
	for _, database := range databases {
		s := b.siteWithHistory(database, sources, days)
		var runs strings.Builder
		for n := range sources / 5 {
			fmt.Fprintf(&runs, `{"source":"source-%d","items":0,"statuses":{"407":40}}`+"\n", 100000+n)
		}
		s.write("runs.jsonl", runs.String()+s.wideRuns(b.size(wideRuns, 20)))
		s.output("crawl-ingest", "import", "runs.jsonl")
		s.output("crawl-checker", "check")
		s.timePages(database, "/", "/?q=proxy", "/alerts", "/source?name=source-100007",
			"/source?name=wide", "/source?name=wide&runs=90", "/source?name=wide&runs=365",
			"/field?source=wide&name=field0", "/runs?source=wide", "/run?id=wide-0")
	}
}

const (
	wideFields = 50
	// wideRuns leaves a checkpoint just too late for a chart of 30 runs, which is the worst place for it.
	wideRuns = 1069
)

// wideRuns returns the hourly runs of the source "wide", each with a profile of many fields.
func (s *site) wideRuns(count int) string {
	const items, variants = 200, 5
	random := rand.New(rand.NewPCG(1, 1))
	var profiles []string
	for range variants {
		var feed strings.Builder
		for n := range items {
			fmt.Fprintf(&feed, `{"url":"https://shop.example/p/%d"`, n)
			for field := range wideFields - 1 {
				formats := []string{`,"field%d":%d.5`, `,"field%d":"label %d"`, `,"field%d":"a longer text about item %d"`}
				values := []int{100, 5, items}
				fmt.Fprintf(&feed, formats[field%len(formats)], field, random.IntN(values[field%len(values)]))
			}
			feed.WriteString("}\n")
		}
		s.write("wide.jsonl", feed.String())
		members := strings.TrimPrefix(s.output("crawl-ingest", "profile", "--json", "wide.jsonl"), "{")
		profiles = append(profiles, strings.ReplaceAll(members, "\n", ""))
	}
	var runs strings.Builder
	for back := range count {
		at := time.Now().Add(-time.Duration(back) * time.Hour).Format(time.RFC3339)
		fmt.Fprintf(&runs, `{"source":"wide","run_id":"wide-%d","finished_at":%q,%s`+"\n", back, at, profiles[back%variants])
	}
	return runs.String()
}

func (s *site) timePages(label string, paths ...string) {
	const rounds = 15
	server := s.serve("--listen", "crawl-checker", "serve")
	defer server.stop()
	must(outbound.Do(context.Background(), http.MethodGet, server.url+"/health/live", nil, nil)) // by now it has its token
	login := http.Header{"Authorization": {"Bearer " + strings.TrimSpace(s.read("state/dashboard-token"))}}
	for _, path := range paths {
		var page []byte
		took := medians(rounds, func() time.Duration {
			began := time.Now()
			page = must(outbound.Do(context.Background(), http.MethodGet, server.url+path, login, nil))
			return time.Since(began)
		})[0]
		report("%s, %s: %v, %d KB", label, path, took, len(page)/1000)
	}
}
