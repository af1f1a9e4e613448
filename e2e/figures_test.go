package e2e

import (
	"fmt"
	"io"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

func TestFeedCountsOnlyWhatThisRunWrote(t *testing.T) {
	s := newSite(t)
	for _, step := range []struct {
		script string
		items  any
		note   string
	}{
		{"true", 0, "wrote nothing"},
		{`printf '{"a":1}\n{"a":2}\n' >out.jl`, 2, ""},
		{"true", 0, "wrote nothing"},
		{`printf '{"a":1}\n{"a":2}\n' >out.jl`, 2, ""},
		{`printf '{"a":1}\n{"a":2}\n{"a":3}\n' >out.jl`, 3, ""},
		{`printf '{"a":4}\n' >>out.jl`, 1, ""},
		{`printf '{"a":5}\n{"a":' >>out.jl`, 1, "cut off at line 2"},
		{`printf '{"a":1}\noops\n{"a":1}\n' >out.jl`, 2, "line 2"},
		{`printf '{"a":1}\noops\n{"a":1}\noops\noops\n{"a":1}\n' >out.jl`, nil, "out.jl: line"},
	} {
		s.wrap("a --feed out.jl", step.script).exits(0)
		run := s.latest("a")
		equal(t, []any{step.script, run.Items}, []any{step.script, step.items})
		if step.note == "" {
			equal(t, []any{step.script, run.Notes}, []any{step.script, nil})
		} else {
			contains(t, run.Notes, step.note)
		}
	}
}

func TestFiguresComeFromTheBestPlace(t *testing.T) {
	s := newSite(t)
	s.config(`[sources.a]
feed = "out/*.csv"
null_values = ["N/A"]
stats_file = "stats.json"
stats_keys = { errors = "totals.rows_failed" }
patterns = { requests = 'made ([\d,]+) requests', http_429 = "Too Many", items = 'saved (\d+)' }
log_file = "job.log"`)
	s.write("job.log", "Too Many from yesterday\n")
	const job = `mkdir -p out; printf 'sku,price\n1,N/A\n2,5\n' >out/a.csv; echo '{"totals":{"rows_failed":4}}' >stats.json; echo Too Many >>job.log; echo saved 7, made 1,200 requests;`
	s.wrap("a", job).exits(0)
	run := s.latest("a")
	equal(t, []any{counts(run), run.Nulls["price"]}, []any{[]int{2, 4, 1, 1200}, 1})
	contains(t, s.ok("crawl-checker show", run.ID), "2  (from feed", "4  (from stats file", "1,200  (from pattern")
	s.wrap("a", job+"echo event=stats items=9").exits(0)
	equal(t, []any{s.latest("a").Items, s.latest("a").Reason}, []any{2, "output_lost"})

	contains(t, &s.wrap("b", "true").exits(0).err, "--feed")
	contains(t, &s.wrap("b", "true").exits(0).err, "!--feed")
	equal(t, counts(s.latest("b")), []any{nil, nil, nil, nil})
}

func TestEachSiteIsASource(t *testing.T) {
	s := newSite(t)
	s.wrap("job", "echo event=stats site=north items=50; echo event=stats site=south items=70").exits(0)
	equal(t, s.latest("job").Items, 120)
	s.quiet(1)
	s.wrap("job", "echo event=stats site=north items=0; echo event=stats site=south items=70").exits(0)
	s.tells("north: volume collapsed")
}

func TestTables(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config(`[sources.byrun]
query = "SELECT url, price FROM goods WHERE run = :run_id AND ':run_id' <> ''"
null_values = ["it's unknown"]
[sources.bytime]
table = "goods"
time_column = "seen"
max_null_share = { price = "10%%" }
alert_after = 1
[sources.norun]
table = "goods"
time_column = "seen"
max_age = "2h"`)
		sql(t, s.db, "CREATE TABLE goods (url TEXT, price TEXT, run TEXT, seen TEXT)", "INSERT INTO goods VALUES ('/old', NULL, 'r0', '2020-01-01 00:00:00')")
		p := s.wrap("byrun", `echo $CRAWLWATCH_RUN_ID; until [ -e go ]; do sleep 0.02; done`).start().awaitOutput("\n")
		at := time.Now().In(time.FixedZone("", -5*3600)).Format(time.RFC3339)
		for i, price := range []string{"'1'", "'0'", "NULL", "' '", "'it''s unknown'"} {
			sql(t, s.db, fmt.Sprintf("INSERT INTO goods VALUES ('/p/%d', %s, '%s', '%s')", i, price, strings.TrimSpace(p.out.String()), at))
		}
		s.write("go", "")
		p.exits(0)
		equal(t, []any{s.latest("byrun").Items, s.latest("byrun").Nulls}, []any{5, map[string]int{"price": 3, "url": 0}})

		s.record(1, "bytime --started-at "+at)
		s.tells("bytime", "price missing in 2 of 5 items (40%); the limit", "!/p/2")
		s.now = s.now.Add(2 * time.Hour)
		s.quiet(1)
		s.tells("norun: stale", "The last new row was")

		s.config(`[sources.vandal]
query = "WITH gone AS (DELETE FROM goods RETURNING *) SELECT * FROM gone"`)
		contains(t, &s.wrap("vandal", "true").exits(0).err, "table could not be read")
		equal(t, sql(t, s.db, "SELECT count(*) FROM goods"), []string{"6"})
	})
}

func TestImportShowsABarOnATerminal(t *testing.T) {
	s := newSite(t)
	p := s.command("crawl-ingest import", s.write("runs.jsonl", `{"source":"a"}`))
	p.onTerminal()
	p.exits(0).awaitOutput("importing").awaitOutput("Imported 1 run")
}

func TestAnImportThatIsStoppedLeavesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		p := s.command("crawl-ingest import -")
		input := testkit.Must(p.StdinPipe())
		p.start()
		// This is more than a pipe holds, so the import is under way when it returns.
		testkit.Must(io.WriteString(input, strings.Repeat(`{"source":"old","items":1}`+"\n", 20_000)))
		s.record(1, "live")
		contains(t, p.signal(syscall.SIGINT).exits(1).err.String(), "nothing was imported")
		equal(t, sql(t, s.db, "SELECT source FROM crawl_runs"), []string{"live"})
	})
}

func TestImport(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var history strings.Builder
		history.WriteString("Run history\n\nSource;Finished At;Items;null.price\n")
		for day, items := range []string{"1.200", "1200", "1200", "0", "1200"} {
			fmt.Fprintf(&history, "old;%d.12.2025 06:30;%s;0\r\nbroken;2025-12-%d;%d;\r\n", day+13, items, day+13, 900*(4-day)/max(4-day, 1))
		}
		s.record(1, "live")
		s.quiet(1)
		equal(t, s.ok("crawl-ingest import", s.write("runs.csv", history.String())), "Imported 10 runs; 0 already there.\n")
		equal(t, s.ok("crawl-ingest import runs.csv"), "Imported 0 runs; 10 already there.\n")
		s.tells("broken: volume collapsed")

		bad := s.write("bad.jsonl", `{"source":"new","items":1}`+"\n\n"+`{"source":"new","items":-1}`)
		contains(t, s.fails(1, "crawl-ingest import", bad), "bad.jsonl: line 3: items", "nothing was imported")
		equal(t, len(s.runs("new")), 0)

		s.ok("crawl-ingest import --source jobs", s.write("job.json", `{"job_id":"job_2025-04-07_02:00","status":"success","duration_sec":312,"scraped_sites":["a","b"],"errors":["x"]}`))
		job := s.latest("jobs")
		equal(t, []any{job.ID, job.FinishedAt, job.Items, job.Errors}, []any{"job_2025-04-07_02:00", "2025-04-07T02:05:12Z", nil, 1})

		other := siteOn(t, "")
		equal(t, other.ok("crawl-ingest import", s.db), "Imported 12 runs; 0 already there.\n")
		equal(t, other.runs("old"), s.runs("old"))
	})
}
