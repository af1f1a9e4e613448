package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"crawlwatch/internal/sqldb"
)

// plainScript is the least that a hand-written checker would do.
const plainScript = `
import sqlite3, statistics, sys
db = sqlite3.connect("ops.db")
for n in range(int(sys.argv[1])):
    source = f"source-{100000 + n}"
    last = db.execute("SELECT * FROM crawl_runs WHERE source = ? ORDER BY finished_at DESC LIMIT 1", (source,)).fetchone()
    earlier = db.execute("SELECT items FROM crawl_runs WHERE source = ? AND status = 'ok' ORDER BY finished_at DESC LIMIT 7 OFFSET 1", (source,)).fetchall()
    assert last[5] > statistics.median(row[0] for row in earlier) / 2
`

// profiledRuns of each source have a profile, which is enough to fill every baseline.
const profiledRuns = 31

// useFeed has the site's runs look like one that wrote this feed.
func (s *site) useFeed(feed string) {
	s.write("small.jsonl", feed)
	check(json.Unmarshal([]byte(s.output("crawl-ingest", "profile", "--json", "small.jsonl")), &s.feedMembers))
}

// profiled returns the members of a run's JSON that its feed gives. By default that has 12 fields and 1,000 items.
func (s *site) profiled() string {
	if s.feedMembers == nil {
		var feed strings.Builder
		line := itemWriter(jsonItem+"\n", "null", `"`)
		for n := range 1000 {
			line(&feed, n)
		}
		s.useFeed(feed.String())
	}
	return s.figures() + `,"profiled":true,"profile":` + string(must(json.Marshal(s.feedMembers["profile"])))
}

// figures is that without the profile.
func (s *site) figures() string {
	return `"nulls":` + string(must(json.Marshal(s.feedMembers["nulls"])))
}

// contents is the profile as it is stored, in SQL.
func (s *site) contents() string {
	s.profiled()
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	check(json.NewEncoder(zipped).Encode(map[string]any{"profile": s.feedMembers["profile"]}))
	check(zipped.Close())
	if sqldb.IsPostgres(s.db) {
		return fmt.Sprintf("decode('%x', 'hex')", packed.Bytes())
	}
	return fmt.Sprintf("x'%x'", packed.Bytes())
}

// addHistory gives each source one run a day, from some days back to others. If judged, no pass needs to see them.
func (s *site) addHistory(sources, from, to int, judged bool) {
	s.output("crawl-checker", "runs", "--limit", "1") // creates the tables
	stamp := "strftime('%%Y-%%m-%%dT%%H:%%M:%%SZ', %s, 'unixepoch')"
	if sqldb.IsPostgres(s.db) {
		stamp = "to_timestamp(%s)"
	}
	runs := fmt.Sprintf(`WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < %d), d(back) AS (SELECT %d UNION ALL SELECT back + 1 FROM d WHERE back < %d),
		r AS (SELECT 'r%[2]d-' || (100000 + n) || '-' || (10000 + back) AS id, 'source-' || (100000 + n) AS source, back, %[4]d - CAST(back AS BIGINT) * 86400 AS at,
		1000 + (n * 7 + back * 13) %% 40 AS items FROM s CROSS JOIN d) `, sources-1, from, to-1, time.Now().Unix()-3600)
	s.sql(runs+"INSERT INTO crawl_runs SELECT id, source, "+fmt.Sprintf(stamp, "at - 300")+", "+fmt.Sprintf(stamp, "at")+", 'ok', items, 1, 0 FROM r",
		runs+fmt.Sprintf(`INSERT INTO crawl_run_details (run_id, detail, contents) SELECT id,
			CASE WHEN back < %[1]d THEN '{%[3]s,"profiled":true}' ELSE '{%[3]s}' END, CASE WHEN back < %[1]d THEN %[2]s END FROM r`,
			profiledRuns, s.contents(), s.figures()))
	if judged {
		s.sql(runs+"INSERT INTO crawl_judged SELECT id, source, at * 1000000 FROM r", "DELETE FROM crawl_queue")
	}
}

// steadyPass times a pass in which 2% of the sources have a new run.
func (s *site) steadyPass(sources int, peak *float64) func() time.Duration {
	round := 0
	return func() (took time.Duration) {
		var runs strings.Builder
		for n := round % 50; n < sources; n += 50 {
			fmt.Fprintf(&runs, `{"run_id":"new-%d-%d","source":"source-%d","items":1010,"errors":1,"http_429":0,"duration_sec":300,%s}`+"\n", time.Now().UnixNano(), n, 100000+n, s.profiled())
		}
		round++
		s.write("new.jsonl", runs.String())
		s.output("crawl-ingest", "import", "new.jsonl")
		took, *peak = s.measured("crawl-checker", "check")
		return took
	}
}

func (b *bench) siteWithHistory(database string, sources, days int) *site {
	s := b.site(database)
	s.judgeHistory(database, sources, days)
	return s
}

func (s *site) judgeHistory(database string, sources, days int) {
	s.write("crawlwatch.toml", `retention = "forever"`)
	s.addHistory(sources, 0, days, false)
	if sqldb.IsPostgres(s.db) {
		s.sql("ANALYZE")
	}
	took, peak := s.measured("crawl-checker", "check")
	if sqldb.IsPostgres(s.db) {
		s.sql("VACUUM ANALYZE", "CHECKPOINT") // or autovacuum would do it in the middle of a measurement
	}
	report("%s, %d sources of %d runs: first pass %v, %.0f MiB", database, sources, days, took.Round(100*time.Millisecond), peak)
}

func (b *bench) pass() {
	sources, days, peak := b.size(5000, 50), b.size(365, 20), 0.0
	short := b.siteWithHistory("SQLite", sources, days)
	long := b.site("SQLite")
	long.write("crawlwatch.toml", `retention = "forever"`)
	short.sql("VACUUM INTO '" + long.db + "'")
	long.addHistory(sources, days, 10*days, true)
	long.sql("PRAGMA journal_mode = WAL")
	short.sql("CREATE INDEX plain_script ON crawl_runs (source, finished_at)")
	short.output("sync")

	// The interpreter itself, since python3 may be a version manager's script that takes as long again to start.
	python := strings.TrimSpace(short.output("python3", "-c", "import sys; print(sys.executable)"))
	times := medians(9, short.timer(python, "-c", plainScript, fmt.Sprint(sources)), long.steadyPass(sources, &peak), short.steadyPass(sources, &peak))
	report("SQLite: pass %v, %.0f MiB; plain script %v; %.2f times as long", times[2], peak, times[0], ratio(times[2], times[0]))
	report("SQLite, ten times the history: pass %v; %.2f times as long", times[1], ratio(times[1], times[2]))
	check(errors.Join(os.RemoveAll(short.dir), os.RemoveAll(long.dir)))
}

func (b *bench) postgresPass() {
	sources, days, peak := b.size(5000, 50), b.size(365, 20), 0.0
	postgres := b.siteWithHistory("PostgreSQL", sources, days)
	took := medians(9, postgres.steadyPass(sources, &peak))[0]
	report("PostgreSQL: pass %v, %.0f MiB", took, peak)
}

func (b *bench) fleet() {
	const days = 15
	sources := b.size(5000, 50)
	var smallPeak, largePeak float64
	small, large := b.siteWithHistory("PostgreSQL", sources, days), b.siteWithHistory("PostgreSQL", 10*sources, days)
	times := medians(7, small.steadyPass(sources, &smallPeak), large.steadyPass(10*sources, &largePeak))
	report("pass over %d sources %v, %.0f MiB; over %d %v, %.0f MiB; %.1f times as long", sources, times[0], smallPeak, 10*sources, times[1], largePeak, ratio(times[1], times[0]))
}
