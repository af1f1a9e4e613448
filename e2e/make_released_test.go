package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

// For a new format version, have TestMakeSamples store each new kind of thing, and run
//
//	go test ./e2e -run MakeSamples -make-samples
//
// Then raise latestSamples, and test that the contents still mean the same. A released sample is never edited.
var makeSamples = flag.Bool("make-samples", false, "write the samples of today's schema to testdata/released")

// What the samples say in place of the folder and the host that they were made on.
const (
	sampleFolder   = "/srv/crawlwatch"
	sampleDatabase = sampleFolder + "/ops.db"
	sampleHost     = "scraper-host"
)

// sampleConfig is what the samples are made and opened under. With stale off, their age changes no verdict.
const sampleConfig = `retention = %q
defaults.disable = ["stale"]
sources.acked.remind_every = "15m"
sources.early.remind_every = "15m"
`

// TestMakeSamples fills a database with one of each thing that is stored. It writes the samples only if asked.
func TestMakeSamples(t *testing.T) {
	s := newSite(t)
	s.config(sampleConfig, "forever")
	s.storeHistories()
	s.storeAlerts()
	s.storeWhatWaits()
	spooled := s.spoolARun()

	// A new table fails this until the samples have a row in it.
	var empty []string
	for _, table := range s.tables("%") {
		if sql(t, s.db, "SELECT count(*) FROM "+table)[0] == "0" {
			empty = append(empty, table)
		}
	}
	equal(t, empty, []string{"crawl_importing", "crawl_schedulers", "crawl_slots", "crawl_triggers"})
	if *makeSamples {
		s.writeSamples(spooled)
	}
}

// catalog is a feed that differs from run to run, with this many distinct items among its 40.
func catalog(run, distinct int) string {
	var lines strings.Builder
	for n := range 40 {
		fmt.Fprintf(&lines, `{"url":"/p/%d","price":%d}`+"\n", n%distinct, 10+run+n%distinct)
	}
	return lines.String()
}

func (s *site) wrapCatalog(source string, run int) {
	s.write("items", catalog(run, 40))
	const script = "cp items out.jl; crawl-ingest beat --phase listing; echo event=stats status.200=41 status.404=1"
	s.wrap(source+" --feed out.jl", script).exits(0)
}

// passNow is a pass by the real clock, so that no time in a sample is later than its making.
func (s *site) passNow(code int) { s.command("crawl-checker check").exits(code) }

func (s *site) storeHistories() {
	// Enough runs for a checkpoint, and old enough to be pruned, with one collapse among them.
	var lines strings.Builder
	for i := range 560 {
		items := 100
		if i == 20 {
			items = 0
		}
		at := daysAgo(60).Add(time.Duration(i) * time.Hour)
		fmt.Fprintf(&lines, `{"run_id":"archive-%d","items":%d,"finished_at":%d}`+"\n", i, items, at.Unix())
	}
	s.ok("crawl-ingest import --source archive", s.write("runs.jsonl", lines.String()))
	s.record(1, "archive --items 100 --run-id archive-kept")
	for run := range 4 {
		s.wrapCatalog("catalog", run)
	}
	for _, source := range []string{"acked", "early", "whole", "partly"} {
		s.record(4, source+" --items 100 --null price=0")
	}
	for _, source := range []string{"proxy-a", "proxy-b", "held", "waiting", "gone"} {
		s.record(1, source+" --items 100")
	}
	s.passNow(0)
	s.config(sampleConfig, "30d")
	s.ok("crawl-checker prune")
	s.config(sampleConfig, "forever")
}

func (s *site) failByProxy(source string) {
	s.write("crash", "Traceback (most recent call last):\n  File \"scrape.py\", line 1, in <module>\n"+
		"requests.exceptions.ProxyError: Cannot connect to proxy\n")
	for range 2 {
		s.wrap(source, "cat crash >&2; exit 1").exits(1)
	}
}

func (s *site) storeAlerts() {
	s.failByProxy("proxy-a")
	s.failByProxy("proxy-b")
	for range 2 { // so that the others do not break with these
		s.passNow(0)
	}
	s.ok("crawl-checker silence held --for 36500d --reason example")
	for _, source := range []string{"acked", "held", "gone"} {
		s.record(1, source+" --items 0")
	}
	s.record(2, "whole --items 40 --null price=0")
	s.record(2, "partly --items 40 --null price=20")
	s.passNow(0)
	contains(s.t, texts(s.slack), "Incident", "acked: volume", "gone: volume", "whole: volume", "partly:", "!held")
	s.ok("crawl-checker ack acked --by ana --note", "site is down")
	s.ok("crawl-checker accept whole")
	s.ok("crawl-checker accept partly --rule volume")
	s.passNow(0)
}

// storeWhatWaits leaves work for the next pass.
func (s *site) storeWhatWaits() {
	s.record(1, "proxy-a --items 100") // an incident's chat hears of this with its next message
	s.passNow(0)
	s.slack.Outage(&rig.Reply{Status: 403})
	s.record(1, "waiting --items 0")
	s.passNow(1)
	s.ok("crawl-checker forget gone --yes")
	s.record(1, "early --items 0")
	s.ok("crawl-checker ack early --by bo")

	server, address := s.serve("crawl-ingest serve")
	const live = `{"source":"live","run_id":"live-1",`
	equal(s.t, send(s.t, "POST", address+"/api/v1/runs", "", live+`"status":"running"}`).status, 200)
	const pulse = live + `"pulse":true,"totals":{"items":420,"statuses":{"200":430,"403":61}}}`
	equal(s.t, send(s.t, "POST", address+"/api/v1/heartbeats", "", pulse).status, 200)
	server.signal(syscall.SIGTERM).exits(0)
	s.ok("crawl-checker stop live")
}

// spoolARun returns the spool file of a run whose database could not be opened.
func (s *site) spoolARun() string {
	unreachable := filepath.Join(s.write("file", ""), "ops.db")
	state := filepath.Join(s.dir, "other")
	s.write("items", catalog(0, 40))
	away := s.with("CRAWLWATCH_DB="+unreachable, "CRAWLWATCH_STATE_DIR="+state)
	away.wrap("spooled --feed out.jl", "cp items out.jl; echo event=stats status.200=41 status.403=2; exit 3").exits(3)
	files := testkit.Must(filepath.Glob(filepath.Join(state, "spool", "*.jsonl")))
	equal(s.t, len(files), 1)
	return strings.ReplaceAll(string(testkit.Must(os.ReadFile(files[0]))), unreachable, s.db)
}

// disguises pairs each trace of this machine with what stands for it.
func (s *site) disguises() []string {
	return []string{
		s.dir, sampleFolder,
		strings.TrimPrefix(s.slack.URL, "http://"), "chat.example",
		fmt.Sprintf(`"host":%q`, testkit.Must(os.Hostname())), fmt.Sprintf(`"host":%q`, sampleHost),
	}
}

func (s *site) disguiseDatabase() {
	disguises := s.disguises()
	var statements []string
	for _, table := range s.tables("%") {
		for _, column := range sql(s.t, s.db, "SELECT name FROM pragma_table_info('"+table+"') WHERE type = 'TEXT'") {
			for i := 0; i < len(disguises); i += 2 {
				const replace = "UPDATE %s SET %s = replace(%[2]s, '%s', '%s') WHERE instr(%[2]s, '%[3]s')"
				statements = append(statements, fmt.Sprintf(replace, table, column, disguises[i], disguises[i+1]))
			}
		}
	}
	sql(s.t, s.db, statements...)
}

func (s *site) writeSamples(spooled string) {
	t := s.t
	s.disguiseDatabase()
	// A copy has no free pages, in which the old values would linger. Small pages keep it small.
	sql(t, s.db, "VACUUM INTO '"+filepath.Join(s.dir, "sample.db")+"'")
	s.ok(testkit.Need(t, "sqlite3", "the package sqlite3"), "sample.db", "PRAGMA page_size = 512; VACUUM")

	var runs []string
	for _, run := range decode[[]crawl.Run](t, s.ok("crawl-checker runs --json --limit 1000")) {
		shown := decode[json.RawMessage](t, s.ok("crawl-checker show --json", run.ID))
		runs = append(runs, string(testkit.Must(json.Marshal(shown))))
	}

	postgres := testkit.Postgres(t)
	s.ok("crawl-checker move", postgres)
	sql(t, postgres, "DELETE FROM crawl_meta WHERE name = 'moved_from'")
	dump := s.ok(testkit.Need(t, "pg_dump", "the package postgresql"), "--no-owner", "--no-privileges", postgres)
	// An older psql does not know these lines.
	dump = regexp.MustCompile(`(?m)^\\(un)?restrict .*\n`).ReplaceAllString(dump, "")

	version := sql(t, s.db, "SELECT max(version) FROM crawl_schema")[0]
	for name, content := range map[string]string{
		"sqlite-%s.db":    s.read("sample.db"),
		"postgres-%s.sql": dump,
		"runs-%s.json":    "[\n" + strings.Join(runs, ",\n") + "\n]\n",
		"spool-%s.jsonl":  strings.NewReplacer(s.disguises()...).Replace(spooled),
	} {
		contains(t, content, "!"+filepath.Base(filepath.Dir(s.dir)), "!127.0.0.1", "!"+webhookSecret)
		path := testdata("released/" + fmt.Sprintf(name, version))
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) // a released sample is never rewritten
		check(t, err)
		testkit.Must(file.WriteString(content))
		check(t, file.Close())
	}
}
