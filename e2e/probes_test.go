package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

func TestPM2(t *testing.T) {
	s := newSite(t)
	needNodeModule(t, "pm2")
	home := testkit.Must(os.MkdirTemp("", "pm2-")) // a socket's path must be short
	testkit.Write(t, home, "touch", "")            // marks it as used, so that PM2 does not ask for news of updates
	s = s.with("PM2_HOME="+home, "PM2_DISCRETE_MODE=true", "PM2_DISABLE_VERSION_CHECK=true", "PATH="+testdata("node/node_modules/.bin")+":"+os.Getenv("PATH"))
	pm2 := testdata("node/node_modules/.bin/pm2")
	t.Cleanup(func() {
		_ = s.command(pm2 + " kill").Run()
		_ = os.RemoveAll(home)
	})
	s.config("[sources.a]\npm2_app = 'app'\ndisable = ['stale']")
	s.tells("a: cannot be checked", "no PM2 daemon")

	s.write("app.sh", "echo start >>starts; until [ -e crash ]; do sleep 0.05; done; exit 1")
	s.with("APP_VALUE=hunter2hunter2").ok(pm2 + " start app.sh --name app")
	s.tells(`recovered from "cannot be checked"`)
	s.write("crash", "")
	await(t, "the crashes", func() bool { return strings.Count(s.read("starts"), "start") > 13 })
	s.ok(pm2 + " stop app")
	s.now = s.now.Add(-14 * time.Minute)
	s.tells("restart storm", "restarts in 1m; the limit is 5 in 10m", "!hunter2")
	s.tells("process is down", "The PM2 app app is")
	check(t, os.Remove(s.dir+"/crash"))
	s.ok(pm2 + " reset app")
	s.ok(pm2 + " start app")
	s.tells(`recovered from "process is down"`)
	contains(t, sql(t, s.db, "SELECT state FROM crawl_sources UNION ALL SELECT body FROM crawl_outbox"), "!hunter2")

	s.ok(pm2 + " delete app")
	s.write("rests.sh", "exit 0")
	s.write("killed.sh", "kill -KILL $$")
	s.ok(pm2+" start rests.sh --name rests --no-autorestart --cron-restart", "0 0 29 2 *")
	s.ok(pm2+" start killed.sh --name killed --no-autorestart --cron-restart", "0 0 29 2 *")
	s.ok(pm2 + " start rests.sh --name unscheduled --no-autorestart --cron-restart 0")
	await(t, "them to end", func() bool { return strings.Count(s.ok(pm2+" jlist"), `"status":"stopped"`) >= 3 })
	s.config("[defaults]\ndisable = ['stale']\n[sources]\nrests.pm2_app = 'rests'\nkilled.pm2_app = 'killed'\nunscheduled.pm2_app = 'unscheduled'")
	s.pass()
	contains(t, s.pass(), "killed: process is down", "stopped by SIGKILL", "unscheduled: process is down", "!rests")
	check(t, os.Truncate(home+"/pm2.log", 0))
	contains(t, s.ok("crawl-checker check --dry-run --json"), `"source":"rests","rule":"process_down","field":"","state":"unknown"`)
}

// No systemd manager can run in a test, so a script prints what systemctl does.
func TestSystemdUnitAndHealthURL(t *testing.T) {
	s := newSite(t)
	health := receiver(t, nil)
	s = s.with("PATH=" + s.dir + ":" + os.Getenv("PATH"))
	check(t, os.Chmod(s.write("systemctl", "#!/bin/sh\ncat unit"), 0o755))
	s.config("[defaults]\ndisable = ['stale']\n[checker]\nprobe_timeout = '4s'\n[sources.unit]\nsystemd_unit = 'a.service'\n[sources.web]\nhealth_url = %q", health.URL)
	s.write("unit", "LoadState=not-found\nActiveState=inactive\n")
	s.tells("unit: cannot be checked", "systemd has no unit a.service")
	s.write("unit", "NRestarts=40\nLoadState=loaded\nActiveState=active\nSubState=running\n")
	s.tells(`recovered from "cannot be checked"`)
	s.write("unit", "NRestarts=18\nLoadState=loaded\nActiveState=active\nSubState=running\n")
	s.tells("restart storm", "18 restarts in 15m, an average of 12.0 per 10m")
	health.Outage(&rig.Reply{})
	s.tells(`recovered from "restart storm"`)
	s.tells("web: process is down", "!cannot be checked")
}

func TestScrapersThatKeepTheirOwnHeartbeat(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config(`[defaults]
max_phase = { metadata = "5m" }
max_age = "70m"
[sources.file]
watch_file = "beat"
[sources.row]
heartbeat_table = "scraper_heartbeat"
[sources.absent]
watch_file = "never"`)
		stamp := s.now.UTC().Format(time.RFC3339)
		sql(t, s.db, "CREATE TABLE scraper_heartbeat (id INTEGER, run_id TEXT, phase TEXT, detail TEXT, updated_at timestamptz)",
			"INSERT INTO scraper_heartbeat VALUES (1, 'r', 'metadata', '9 filings saved', '"+stamp+"')")
		s.write("beat", stamp+" complete all done\n")
		s.quiet(1)
		s.tells("row: hung in phase metadata", "9 filings saved", "the limit is 5m")
		sql(t, s.db, "UPDATE scraper_heartbeat SET phase = 'complete', updated_at = '"+s.now.Add(time.Hour).UTC().Format(time.RFC3339)+"'")
		s.tells(`row: recovered from "hung`)
		s.write("beat", fmt.Sprintln(s.now.Unix()))
		s.quiet(3)
		s.tells("absent: stale, never started", "Nothing in its heartbeat file")
	})
}

func TestCoverage(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		day := func(back int) string { return s.now.UTC().AddDate(0, 0, -back).Format(time.DateOnly) }
		s.config("[sources.a]\ncoverage_window = '20d'\ncoverage_lag = '3d'\ncoverage_table = 'scrape_coverage'")
		sql(t, s.db, "CREATE TABLE scrape_coverage (chunk_from timestamptz, chunk_to timestamptz)", "INSERT INTO scrape_coverage VALUES ('"+day(30)+"', '"+day(15)+" 23:59:59')")
		gap := day(14) + " to " + day(11)
		mend := "echo event=coverage from=" + day(14) + " to=" + day(11)
		s.wrap("a", "echo event=coverage from="+day(10)+" to="+day(2)).exits(0)
		contains(t, s.ok("crawl-checker coverage"), "gap: "+gap+" (4 days)", "#")
		s.quiet(1)
		s.tells("4 of the 20 days", gap)
		s.wrap("a", mend).exits(0)
		s.tells(`recovered from "days are missing"`)
	})
}

func TestParity(t *testing.T) {
	s := newSite(t)
	postgres := testkit.Postgres(t)
	s.config(`[sources.a]
alert_after = 1
sinks.local = { database = "goods.db", table = "goods", hash_column = "hash", run_column = "run" }
sinks.remote = { database = %q, query = "SELECT id, hash FROM goods;", hash_column = "hash" }`, postgres)
	for _, database := range []string{s.dir + "/goods.db", postgres} {
		sql(t, database, "CREATE TABLE goods (id TEXT, hash TEXT, run TEXT)", "INSERT INTO goods VALUES ('B', 'x', 'r1'), ('a', 'y', 'r1'), ('é', 'z', 'r1')")
	}
	s.record(1, "a --run-id r1 --items 3")
	s.quiet(1)
	contains(t, s.ok("crawl-checker parity --verify"), "spread 0", "0 differences")
	s.record(1, "a --run-id r2 --items 2")
	s.tells("items were not stored", "scraped 2 items, but local stored 0")

	sql(t, postgres, "DELETE FROM goods WHERE id = 'a'", "UPDATE goods SET hash = 'other' WHERE id = 'é'")
	contains(t, s.ok("crawl-checker parity a"), "local 3 rows, remote 2 rows; spread 1")
	contains(t, &s.command("crawl-checker parity --verify").exits(1).out, "a: missing from remote", "é: its hashes differ", "2 differences")
	s.record(1, "a")
	s.quiet(1)
	contains(t, s.ok("crawl-checker status"), "sinks disagree")
}
