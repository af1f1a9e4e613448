package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/spool"
)

// gatedSource is one of those that addHistory makes.
const gatedSource = "source-100000"

func (b *bench) gate() {
	const rounds, fewSources = 21, 5
	sources := b.size(5000, 50)
	for _, database := range databases {
		small := b.siteWithHistory(database, fewSources, profiledRuns)
		large := b.siteWithHistory(database, sources, profiledRuns)
		times := medians(rounds, small.freshGate(), large.freshGate())
		report("%s: gate among %d sources %v; among %d %v; %.2f times as long",
			database, fewSources, times[0], sources, times[1], ratio(times[1], times[0]))

		large.listSources(sources)
		large.output("crawl-checker", "check") // an edit may have the runs judged again
		small.listSources(fewSources)
		small.output("crawl-checker", "check")
		times = medians(rounds, small.freshGate(), large.freshGate())
		report("%s: with %d sources in the config %v; with %d %v; %.2f times as long",
			database, fewSources, times[0], sources, times[1], ratio(times[1], times[0]))

		small.fillSpool(sources)
		took := medians(rounds, small.freshGate())[0]
		report("%s: among %d sources, with %d runs of others in the spool %v", database, fewSources, sources, took)

		runs := b.size(3650, 50)
		unjudged := b.site(database)
		unjudged.addHistory(1, 0, runs, false)
		took = medians(rounds, unjudged.timer("crawl-checker", "gate", gatedSource))[0]
		report("%s: gate over %d runs that no pass has judged %v", database, runs, took)
	}
}

// freshGate times the gate on a run that no pass has judged.
func (s *site) freshGate() func() time.Duration {
	const run = `{"source":%q,"items":1010,"errors":1,"http_429":0,"duration_sec":300,%s}`
	s.write("new.jsonl", fmt.Sprintf(run, gatedSource, s.profiled()))
	s.output("crawl-ingest", "import", "new.jsonl")
	return s.timer("crawl-checker", "gate", gatedSource)
}

// fillSpool leaves one run with a profile for each of some other sources, as an outage would.
func (s *site) fillSpool(count int) {
	var run crawl.Run
	check(json.Unmarshal([]byte(`{"source":"other","items":1010,`+s.profiled()+`}`), &run))
	check(run.Prepare(crawl.Now()))
	for n := range count {
		run.Source = fmt.Sprint("other-", n)
		check(must(spool.Create(filepath.Join(s.dir, "state"), spool.Destination{Database: s.db}, run)).Leave())
	}
}

func (s *site) listSources(count int) {
	var config strings.Builder
	config.WriteString("retention = 'forever'\n")
	for n := range count {
		fmt.Fprintf(&config, "[sources.source-%d]\nmax_age = '26h'\n", 100000+n)
	}
	s.write("crawlwatch.toml", config.String())
}
