package main

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"crawlwatch/internal/outbound"
	"crawlwatch/internal/sqldb"
)

const historyFile = "history.jsonl"

// shellLoad has the sqlite3 shell put the same runs into one table, indexed by id and by source.
const shellLoad = `CREATE TEMP TABLE lines (line TEXT);
.mode ascii
.separator "\037" "\n"
.import ` + historyFile + ` lines
CREATE TABLE runs (run_id TEXT PRIMARY KEY, source, started_at, finished_at, status, items, errors, http_429, nulls);
CREATE INDEX runs_source ON runs (source, finished_at);
INSERT INTO runs SELECT line->>'run_id', line->>'source', line->>'started_at', line->>'finished_at',
	line->>'status', line->>'items', line->>'errors', line->>'http_429', line->>'nulls' FROM lines;
`

const nullCounts = `"nulls":{"url":0,"name":0,"price":12,"brand":100,"stock":0,"rating":31}`

const historyLine = `{"run_id":"%x","source":"source-%d","started_at":%q,"finished_at":%q,"status":"ok",` +
	`"items":%d,"errors":1,"http_429":0,` + nullCounts + "}\n"

// writeHistory gives the runs ids in no order, as real ones are. That is the costly case for an index.
func (s *site) writeHistory(sources, runs int, every time.Duration) {
	file := must(os.Create(filepath.Join(s.dir, historyFile)))
	out := bufio.NewWriter(file)
	latest := time.Now().UTC().Add(-time.Minute)
	for source := range sources {
		for back := runs - 1; back >= 0; back-- {
			end := latest.Add(-time.Duration(back) * every)
			start := end.Add(-5 * time.Minute)
			id := sha256.Sum256(fmt.Append(nil, source, back))
			items := 1000 + (source*7+back*13)%40
			fmt.Fprintf(out, historyLine, id[:10], 100000+source, start.Format(time.RFC3339), end.Format(time.RFC3339), items)
		}
	}
	check(errors.Join(out.Flush(), file.Close()))
}

func (b *bench) history() {
	const year = 365
	sources := b.size(500, 5)
	b.historyOf("SQLite", sources, year, 3)
	b.historyOf("PostgreSQL", sources, year, 3)
	b.historyOf("SQLite", 10*sources, year, 1)
	b.historyOf("SQLite", sources, 10*year, 1)

	b.waits(2*sources, year)

	runs := b.size(100_000, 3000)
	s := b.site("SQLite")
	s.writeHistory(1, runs, 10*time.Minute)
	s.output("crawl-ingest", "import", historyFile)
	took, peak := s.measured("crawl-checker", "check")
	report("one source of %d runs: first pass %v, %.0f MiB", runs, took.Round(10*time.Millisecond), peak)
}

func (b *bench) historyOf(database string, sources, runs, rounds int) {
	s := b.site(database)
	defer func() { check(os.RemoveAll(s.dir)) }()
	s.write("crawlwatch.toml", `retention = "forever"`)
	s.write("load.sql", shellLoad)
	s.writeHistory(sources, runs, 24*time.Hour)
	label := fmt.Sprintf("%s, %d sources of %d runs", database, sources, runs)

	shell := func() time.Duration {
		for _, name := range []string{"plain.db", "ops.db", "ops.db-wal", "ops.db-shm"} {
			check(os.RemoveAll(filepath.Join(s.dir, name)))
		}
		if sqldb.IsPostgres(s.db) {
			s.sql("DROP SCHEMA public CASCADE", "CREATE SCHEMA public", "CHECKPOINT")
		}
		return s.timed("sqlite3", "-bail", "plain.db", ".read load.sql")
	}
	var importPeak, passPeak float64
	times := medians(rounds, shell,
		s.gauge(&importPeak, "crawl-ingest", "import", historyFile), s.gauge(&passPeak, "crawl-checker", "check"))
	report("%s: the sqlite3 shell %v", label, times[0])
	report("%s: import %v, %.0f MiB; %.1f times the shell", label, times[1], importPeak, ratio(times[1], times[0]))
	report("%s: first pass %v, %.0f MiB; %.1f times the shell", label, times[2], passPeak, ratio(times[2], times[0]))
	s.edits(label)
}

// edits times the pass after an edit of [defaults] that no verdict on a run depends on.
func (s *site) edits(label string) {
	edits := 0
	afterEdit := func(template string, values ...string) func() time.Duration {
		return func() time.Duration {
			edits++
			line := fmt.Sprintf(template, values[edits%len(values)])
			s.write("crawlwatch.toml", "retention = 'forever'\n[defaults]\n"+line)
			return s.timed("crawl-checker", "check")
		}
	}
	quiet := s.timer("crawl-checker", "check")
	for _, edit := range []struct {
		key   string
		timer func() time.Duration
	}{
		{key: "severity", timer: afterEdit("severity = { volume = %q }", "critical", "warning")},
		{key: "max_age", timer: afterEdit("max_age = %q", "3d", "4d")},
	} {
		times := medians(3, edit.timer, quiet)
		report("%s: after a %s edit %v; quiet pass %v; %.1f times as long",
			label, edit.key, times[0], times[1], ratio(times[0], times[1]))
	}
}

// waits has a wrapper and the server store runs, one after another, during an import and the pass that judges it.
func (b *bench) waits(sources, runs int) {
	s := b.site("SQLite")
	s.writeHistory(sources, runs, 24*time.Hour)
	server := s.serve("--listen", "crawl-ingest", "serve")
	defer server.stop()
	post := func() time.Duration {
		began := time.Now()
		must(outbound.Do(context.Background(), http.MethodPost, server.url+"/api/v1/runs", nil, []byte(`{"source":"posted"}`)))
		return time.Since(began)
	}

	for _, args := range [][]string{{"crawl-ingest", "import", historyFile}, {"crawl-checker", "check"}} {
		command := s.command(args...)
		check(command.Start())
		ended := make(chan error, 1)
		go func() { ended <- command.Wait() }()
		var recording, posting time.Duration
		for len(ended) == 0 {
			recording = max(recording, s.timed("crawl-ingest", "record", "--source", "recorded"))
			posting = max(posting, post())
		}
		check(<-ended)
		report("%d sources of %d runs: during the %s, record took at most %v and a post %v",
			sources, runs, args[1], recording.Round(time.Millisecond), posting.Round(time.Millisecond))
	}
}
