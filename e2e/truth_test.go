package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

func TestARetryAddsToWhatTheFirstAttemptWrote(t *testing.T) {
	s := newSite(t)
	s.config("[defaults]\nretry_backoff = '0s'")
	for redirect, want := range map[string]int{">>": 1000, ">": 20} {
		s.wrap("a --retries 1 --feed out.jl", `write() { yes '{"a":1}' | head -$1 `+redirect+`out.jl; echo event=stats items=$1; }
			if rm tried 2>/dev/null; then write 20; else write 980; : >tried; exit 1; fi`).exits(0)
		equal(t, []any{redirect, s.latest("a").Items}, []any{redirect, want})
	}
}

func TestAnAddressIsNotTakenForAFile(t *testing.T) {
	s := newSite(t)
	for settings, remedy := range map[string]string{
		"feed = 's3://key:hunter2pw@bucket/a.jl'":           "only a local file",
		"log_file = 'https://logs.example/a'":               "only a local file",
		"table = 't'\ndatabase = 'mongodb://u:hunter2pw@h'": "postgres:// URL",
		"sinks.a = { table = 't', database = 'dbname=x' }":  "postgres:// URL",
	} {
		s.config("[sources.a]\n%s", settings)
		contains(t, s.fails(2, "crawl-checker validate"), "crawlwatch.toml:", remedy, "!hunter2pw")
	}
	s.config("")
	for _, database := range []string{"host=db user=u password=hunter2pw", "Server=db;Pwd=hunter2pw", "u:hunter2pw@tcp(db)/x", "sqlite:ops.db"} {
		contains(t, s.fails(2, "crawl-checker status --db", database), "postgres://USER@HOST", "!hunter2pw")
		p := s.command("crawl-ingest run --source a --db", database, "--", "echo", "ran").exits(0)
		contains(t, p.out.String()+p.err.String(), "ran\n", "postgres://USER@HOST", "!hunter2pw")
	}
	equal(t, testkit.Must(filepath.Glob(s.dir+"/*[=:]*")), nil)

	s.wrap("b --feed s3://bucket/a.jl", "true").exits(0)
	equal(t, s.latest("b").Items, nil)
	contains(t, s.latest("b").Blind, "only a local file")
}

func TestAnAlertDatesFromItsFirstBadRun(t *testing.T) {
	s := newSite(t)
	s.now = time.Date(2026, 12, 22, 7, 0, 0, 0, time.UTC)
	for day, missing := range []int{0, 0, 0, 60, 60} {
		s.record(1, fmt.Sprintf("a --run-id day%d --items 60 --null price=%d --finished-at 2026-12-%[1]dT06:00:00Z", 18+day, missing))
	}
	s.tells("price is missing", "Since 2026-12-21 06:00 UTC.")
	contains(t, s.ok("crawl-checker status --json"), `"since":"2026-12-21T06:00:00Z","since_run_id":"day21","fired_at":"2026-12-22T06:00:00Z"`)
	s.record(1, "a --items 60 --null price=0 --finished-at 2026-12-22T07:00:00Z")
	s.tells("recovered", "It lasted 25h")
}

func TestAnOpenAlertSaysWhyAfterACleanRun(t *testing.T) {
	s := newSite(t)
	for range 4 {
		s.record(1, "a --items 60 --http-429 30")
		s.record(1, "a --items 60 --http-429 0")
	}
	s.tells("a: rate limited")
	contains(t, s.ok("crawl-checker status"), "rate limited (HTTP 429): Still open: it comes and goes, so it takes 5 good checks in a row (1 so far)")
	s.record(4, "a --items 60 --http-429 0")
	s.tells(`recovered from "rate limited`, "!Still open")
	contains(t, sql(t, s.db, "SELECT body FROM crawl_alerts"), `"message":"30 responses with status 429`, "!Still open")
}

func TestADigestSaysWhomItOnlyCounted(t *testing.T) {
	s := newSite(t)
	s.importCrashes(93)
	digest := s.pass()[0]
	for _, source := range sql(t, s.db, "SELECT source FROM crawl_outbox") {
		want := map[bool]string{true: "sent in a digest", false: "counted in a digest"}[strings.Contains(digest, source+":")]
		equal(t, sql(t, s.db, "SELECT fate FROM crawl_outbox WHERE source = '"+source+"'"), []string{want})
	}
	equal(t, len(sql(t, s.db, "SELECT DISTINCT fate FROM crawl_outbox")), 2)
}

func TestASecretThatBeginsWithASlash(t *testing.T) {
	s := newSite(t).with("AWS_SECRET_ACCESS_KEY=/k3Jd9sLq0Zx/8VbN2mPw7RtYu1CeHa5GfOiD4Xy")
	s.config("[defaults]\nalert_after = 1")
	s.wrap("a", `echo "ERROR: refused for $AWS_SECRET_ACCESS_KEY"; exit 1`).exits(1)
	s.tells("refused for [redacted]", "!k3Jd9s")
	contains(t, s.latest("a").Output, "!k3Jd9s")
}
