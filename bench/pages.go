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

// pages times the dashboard on a bad day: a fifth of the fleet is in one incident, and two sources have 50 fields.
// One of those has ten times the history of the other. A third has as many fields, and four shards.
func (b *bench) pages() {
	const days = 15
	sources := b.size(5000, 50)
	for _, database := range databases {
		s := b.siteWithHistory(database, sources, days)
		var runs strings.Builder
		for n := range sources / 5 {
			fmt.Fprintf(&runs, `{"source":"source-%d","items":0,"statuses":{"407":40}}`+"\n", 100000+n)
		}
		runs.WriteString(s.wideRuns("wide", b.size(3650, 20), 1))
		runs.WriteString(s.wideRuns("young", b.size(365, 20), 1))
		runs.WriteString(s.wideRuns("sharded", b.size(3648, 20), 4))
		s.write("runs.jsonl", runs.String())
		s.output("crawl-ingest", "import", "runs.jsonl")
		s.output("crawl-checker", "check")
		paths := []string{"/", "/?q=proxy", "/alerts", "/source?name=source-100007"}
		for _, path := range []string{
			"/source?name=%s", "/source?name=%s&runs=90", "/source?name=%s&runs=365",
			"/field?source=%s&name=field0", "/runs?source=%s", "/run?id=%s-0",
		} {
			paths = append(paths, fmt.Sprintf(path, "wide"), fmt.Sprintf(path, "young"), fmt.Sprintf(path, "sharded"))
		}
		s.timePages(database, paths...)
		report("%s: the report %v", database, s.timed("crawl-checker", "report").Round(time.Millisecond))
	}
}

// wideFeed returns 1,000 items with numbers, labels and texts.
func wideFeed(fields int, seed uint64) string {
	const items = 1000
	random := rand.New(rand.NewPCG(seed, 1))
	formats := []string{`,"field%d":%d.5`, `,"field%d":"label %d"`, `,"field%d":"a longer text about item %d"`}
	values := []int{100, 5, items}
	var feed strings.Builder
	for n := range items {
		fmt.Fprintf(&feed, `{"url":"https://shop.example/p/%d"`, n)
		for field := range fields - 1 {
			fmt.Fprintf(&feed, formats[field%len(formats)], field, random.IntN(values[field%len(values)]))
		}
		feed.WriteString("}\n")
	}
	return feed.String()
}

// wideRuns returns the runs of a source's hourly crawls, each with a profile of many fields.
func (s *site) wideRuns(source string, count, shards int) string {
	const fields, variants = 50, 5
	var profiles []string
	for seed := range uint64(variants) {
		s.write("wide.jsonl", wideFeed(fields, seed))
		members := strings.TrimPrefix(s.output("crawl-ingest", "profile", "--json", "wide.jsonl"), "{")
		profiles = append(profiles, strings.ReplaceAll(members, "\n", ""))
	}
	var runs strings.Builder
	for n := range count {
		back, part := n/shards, ""
		at := time.Now().Add(-time.Duration(back) * time.Hour).Format(time.RFC3339)
		if shards > 1 {
			part = fmt.Sprintf(`"batch":"crawl-%d","work":["shard=%d"],`, back, n%shards)
		}
		fmt.Fprintf(&runs, `{"source":%q,"run_id":"%[1]s-%d","finished_at":%q,%s%s`+"\n", source, n, at, part, profiles[n%variants])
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
