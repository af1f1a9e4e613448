package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
)

func TestNothingToWatchOrBrokenConfig(t *testing.T) {
	s := newSite(t)
	contains(t, s.failedPass(1), "nothing to watch")
	s.record(1, "a")
	s.config("[sources.a]\n\nmax_age = 26")
	contains(t, s.failedPass(2), "crawlwatch.toml:3:", `"26h"`)
	s.config("[channels.ops]\ntype = 'slack'\nurl = '${UNSET_HOOK}'")
	contains(t, s.failedPass(2), "crawlwatch.toml:3:", "UNSET_HOOK is not set")
	contains(t, &s.wrap("a", "true").exits(0).err, "!WARN")
}

func TestInitValidateAndTestAlert(t *testing.T) {
	s := newSite(t).with("CRAWLWATCH_CONFIG=fresh.toml")
	s.ok("crawl-checker init")
	s.fails(1, "crawl-checker init")
	contains(t, s.ok("crawl-checker validate"), "is valid")
	s.ok("crawl-checker test-alert")
	contains(t, texts(s.slack), "test alert")
	s.slack.Outage(&rig.Reply{Status: 404, Body: "no_service"})
	contains(t, &s.command("crawl-checker test-alert").exits(1).out, "no_service", "!SuperSecret")
	s.fails(2, "crawl-checker no-such-command")
}

func TestTableOfAPythonScript(t *testing.T) {
	s := newSite(t)
	python := func(statements string) {
		s.ok(testkit.Need(t, "python3", "the package python3")+" -c", "import sqlite3,sys; sqlite3.connect('ops.db').executescript(sys.argv[1])", statements)
	}
	const create = `CREATE TABLE crawl_runs (run_id TEXT PRIMARY KEY, source TEXT, started_at, finished_at, status TEXT, items INTEGER, errors INTEGER, http_429 INTEGER);`
	python(create + `INSERT INTO crawl_runs VALUES ('a', 'py', '2026-01-01T09:00:00+09:00', '2026-01-01T09:00:01+09:00', 'ok', 0, 0, 0),
		('b', 'py', '2026-01-01 01:00:00', '2026-01-01 01:00:01', 'ok', 100, 0, 0), ('c', 'py', '2026-01-01T02:00:00Z', '2026-01-01T02:00:01.123456+00:00', 'ok', 100, NULL, NULL)`)
	s.quiet(1)
	python(`INSERT INTO crawl_runs (run_id, source, started_at, status) VALUES ('d', 'py', datetime('now'), 'running')`)
	s.quiet(1)
	python(`UPDATE crawl_runs SET status = 'ok', items = 0, finished_at = datetime('now') WHERE run_id = 'd';
		INSERT OR REPLACE INTO crawl_runs VALUES ('e', 'other', 'yesterday', NULL, 'ok', 1, 0, 0)`)
	contains(t, s.pass(), "py: volume collapsed", "other: unreadable row", `"yesterday" is not a time`)
	s.quiet(1)
	s.ok("crawl-checker exclude e")
	s.tells("runs that it rested on have changed")
	equal(t, sql(t, s.db, "SELECT count(*) FROM pragma_table_info('crawl_runs')"), []string{"8"})
	contains(t, s.ok("crawl-checker prune"), "Deleted 0 runs", "--adopted")

	python(`DROP TABLE crawl_runs;` + create + `INSERT INTO crawl_runs VALUES ('f', 'fresh', datetime('now'), datetime('now'), 'ok', 0, 0, 0)`)
	s.tells("fresh: volume collapsed")
}

func TestExcludeEditAndAccept(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(7, "a --items 1000")
		s.record(1, "a --items 0 --adhoc")
		s.quiet(1)
		id := s.record(1, "a --items 0")
		contains(t, s.ok("crawl-checker check --dry-run"), "a: volume would fire")
		s.tells("volume collapsed")
		s.ok("crawl-checker exclude", id)
		s.tells("runs that it rested on have changed", "!recovered")

		s.record(2, "a --items 100")
		s.tells("100 items; expected at least 500")
		s.record(8, "a --items 100")
		s.quiet(1)
		s.config("[sources.a]\nmin_volume = '5%%'")
		s.tells("closed by a config edit", "!recovered")
		s.config("")
		s.tells("volume dropped")
		contains(t, s.ok("crawl-checker accept a"), "100 items", "!Still")
		s.tells("accepted", "!recovered")
		s.record(2, "a --items 100")
		s.quiet(1)

		s.record(1, "a --items 0")
		s.record(1, "a --items 100")
		s.tells("volume collapsed, and has since recovered")
		contains(t, s.ok("crawl-checker backtest --json"), `"closed_by":"new_normal"`, `"closed_by":"recovered"`)
		s.write("crawlwatch.toml", s.ok("crawl-checker suggest"))
		contains(t, s.read("crawlwatch.toml"), "would have alerted", "[sources.a]", "min_volume")
		s.ok("crawl-checker validate")
	})
}

func TestAcceptingTheRunThatFired(t *testing.T) {
	s := newSite(t)
	s.record(3, "a --items 100")
	s.record(2, "a --items 30")
	s.tells("volume dropped")
	s.ok("crawl-checker accept a")
	s.tells("the new level was accepted")
}

func TestRetiringASourceClosesItsAlerts(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 0")
	s.record(1, "b")
	s.tells("volume collapsed")
	s.config("[sources.a]\nretired = true")
	s.tells("closed by a config edit")
	contains(t, s.ok("crawl-checker status --json"), `"source":"b"`, `!"source":"a"`)
}

func TestEditBetweenTwoStalePasses(t *testing.T) {
	s := newSite(t)
	s.config("[sources.a]\nmax_age = '25h'")
	s.record(1, "a --finished-at "+s.now.Add(-30*time.Hour).Format(time.RFC3339))
	s.quiet(1)
	s.config("[sources.a]\nmax_age = '25h'\nmax_429 = 3\ndisable = ['http_429']\nremind_every = '1h'")
	s.tells("a: stale", "The last successful run was 30h 30m ago", "the limit is 25h")
	reminders := 0
	for range 20 {
		reminders += len(s.pass())
	}
	equal(t, reminders, 5)
}

func TestRunStampedByAWrongClock(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(1, "a --items 100 --finished-at 2099-01-01")
		s.ok("crawl-checker check")
		s.record(1, "a --items 0")
		s.ok("crawl-checker check")
		contains(t, texts(s.slack), "volume collapsed")
	})
}

func TestTwoCheckersAndOneKilledMidRequest(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(1, "a --items 0")
		first, second := s.command("crawl-checker check").start(), s.otherHost().command("crawl-checker check").start()
		first.exits(0)
		second.exits(0)
		equal(t, len(s.slack.Take()), 1)
		s.deadMan.Take()

		s.record(1, "b --items 0")
		s.slack.Script(rig.Reply{})
		doomed := s.command("crawl-checker check").start()
		await(t, "the request", func() bool { return len(s.slack.Requests()) == 1 })
		survivor := s.otherHost().command("crawl-checker check").start()
		equal(t, len(s.deadMan.Take()), 0)
		doomed.signal(syscall.SIGKILL).exits(-1)
		survivor.exits(0)
		messages := texts(s.slack)
		equal(t, []any{len(messages), len(s.deadMan.Take())}, []any{1, 1})
		contains(t, messages[0], "b: volume collapsed")
	})
}

func TestRetriesCarryTheSameBody(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 0")
	s.slack.Script(rig.Reply{Status: 503}, rig.Reply{Status: 429, RetryAfter: "1"}, rig.Reply{Status: 200, Body: `{"ok":false,"error":"ratelimited"}`})
	contains(t, &s.checkCommand().exits(0).err, "HTTP 503", "HTTP 429", "ratelimited")
	requests := s.slack.Requests()
	equal(t, []any{len(requests), requests[0].Body, len(s.slack.Take())}, []any{4, requests[3].Body, 1})
	s.deadMan.Take()

	s.record(1, "b --items 0")
	s.slack.Script(rig.Reply{Status: 400, Body: "invalid_blocks"})
	equal(t, s.pass(), []string{"b: volume is firing. See crawl-checker status."})
}

func (s *site) importSources(count, items int) {
	var runs strings.Builder
	for i := range count {
		fmt.Fprintf(&runs, `{"source":"shop-%d","items":%d}`+"\n", i, items)
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", runs.String()))
}

// importCrashes has each source fail with an error of its own, so that they make no incident.
func (s *site) importCrashes(count int) {
	var runs strings.Builder
	for i := range 2 * count {
		fmt.Fprintf(&runs, `{"source":"shop-%d","run_id":"crash-%d","status":"failed","error":{"kind":"exception","fatal":true,"line":"KeyError: %[1]d"}}`+"\n", i/2, i)
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", runs.String()))
}

func TestManySourcesMakeOneMessage(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		count := testkit.Size(1200, 200)
		s.importSources(count, 0)
		s.tells("Incident: volume collapsed.* "+text.Number(count)+" sources failing", "shop-0: volume collapsed", "!recovered")
		s.importSources(count, 10)
		s.tells(text.Number(count) + " sources recovered")
	})
}

func TestManyFaultsMakeOneDigest(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		count := testkit.Size(5000, 200) // more than SQLite would take in one statement
		if sqldb.IsPostgres(s.db) {
			count = min(count, 1200)
		}
		s.importCrashes(count)
		s.tells(text.Number(count)+" sources in trouble", "shop-0: runs are failing", "more, left out here; see crawl-checker status", "!recovered")
		s.importSources(count, 10)
		s.tells(text.Number(count) + " alerts recovered")
	})
}

func TestSilenceAckAndEscalation(t *testing.T) {
	s := newSite(t)
	lead, others := receiver(t, slackWebhook), receiver(t, slackWebhook)
	s.config(`[channels.team]
type = "slack"
url = "${ALERT_WEBHOOK_URL}"
sources = ["shop-*"]
[channels.lead]
type = "slack"
url = %q
escalate_after = "30m"
min_severity = "critical"
[channels.others]
type = "slack"
url = %q
sources = ["news"]
[maintenance.always]
schedule = "* * * * *"
duration = "5m"
sources = ["shop-closed"]
[sources.shop-paused]
paused = true
[sources.shop-a]
owner = "data <team>"
runbook_url = "https://wiki.example/a?b=1&c=2"
[checker]
dashboard_url = "https://watch.example/"`, lead.URL, others.URL)
	s.ok("crawl-checker silence shop-a --for 20m --reason deploy")
	contains(t, s.ok("crawl-checker silence --list"), "shop-a", "deploy")
	for _, name := range []string{"shop-a", "shop-closed", "shop-paused"} {
		s.record(1, name+" --items 0")
	}
	s.quiet(1)
	s.tells("shop-a: volume collapsed", "Owner: data &lt;team&gt;", "<https://wiki.example/a?b=1&amp;c=2|Runbook>", "<https://watch.example/source?name=shop-a|Dashboard>")
	s.record(1, "shop-b --items 0")
	s.tells("shop-b")
	s.ok("crawl-checker ack shop-b")
	equal(t, texts(lead), nil)
	s.tells("shop-b: acknowledged by")
	s.quiet(3)
	escalated := texts(lead)
	equal(t, len(escalated), 1)
	contains(t, escalated[0], "shop-a: escalated")
	s.record(1, "shop-a --items 5")
	s.tells("recovered")
	contains(t, texts(lead), `shop-a: recovered from "volume`)
	equal(t, texts(others), nil)
	s.ok("crawl-checker silence --remove shop-a")
	s.fails(1, "crawl-checker silence --remove shop-a")
}

func TestDeadChannelIsReportedOnTheOthers(t *testing.T) {
	s := newSite(t)
	dead := receiver(t, nil)
	s.config("[channels.a]\ntype = 'slack'\nurl = '${ALERT_WEBHOOK_URL}'\n[channels.b]\ntype = 'slack'\nurl = %q", dead.URL)
	dead.Outage(&rig.Reply{Status: 410, Body: "channel_is_archived"})
	s.record(1, "a --items 0")
	contains(t, s.pass(), "a: volume collapsed", "channel b is failing", "channel_is_archived")
	for i := range 6 {
		s.record(1, fmt.Sprint("brief", i, " --items 0"))
		s.tells("collapsed")
		s.record(1, fmt.Sprint("brief", i, " --items 5"))
		s.tells("recovered")
	}
	dead.Outage(nil)
	s.tells(`"channel b is failing" is over`)
	caughtUp := texts(dead)
	equal(t, len(caughtUp), 1)
	contains(t, caughtUp[0], "1 source in trouble", "came and went")
}

func TestDeadManOptions(t *testing.T) {
	s := newSite(t)
	second, failure := receiver(t, nil), receiver(t, nil)
	s.config(`[checker]
heartbeat_url = ["${CHECKER_HEARTBEAT_URL}", %q]
heartbeat_fail_url = %q
heartbeat_method = "POST"
heartbeat_headers = { Authorization = "Bearer abc" }`, second.URL, failure.URL+"?status=down")
	s.failedPass(1)
	equal(t, failure.Take()[0].URI, "/?status=down")
	s.record(1, "a")
	s.quiet(1)
	ping := second.Take()[0]
	equal(t, []any{ping.Method, ping.Header.Get("Authorization"), len(failure.Take())}, []any{"POST", "Bearer abc", 0})
	for _, body := range []string{"OK (not found)", "OK (rate limited)", `{"ok":false}`, "<!DOCTYPE html><html>"} {
		second.Script(rig.Reply{Status: 200, Body: body})
		contains(t, &s.checkCommand().exits(1).err, "dead-man URL 2 of 2")
	}
}

func TestPruneKeepsWhatIsNeeded(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var runs strings.Builder
		for day := 600; day > 0; day-- {
			at := s.now.AddDate(0, 0, -day).Format(time.RFC3339)
			fmt.Fprintf(&runs, `{"source":"fine","items":100,"finished_at":%q}`+"\n"+`{"source":"broken","items":%d,"finished_at":%q}`+"\n", at, 10+90*(day/301), at)
		}
		s.config("[defaults]\ndisable = ['stale']")
		s.ok("crawl-ingest import", s.write("runs.jsonl", runs.String()))
		s.tells("broken: volume dropped")
		s.ok("crawl-checker prune")
		equal(t, []any{len(s.runs("fine")), len(s.runs("broken")) > 307, len(s.runs("broken")) < 350}, []any{179, true, true})
		s.config("[defaults]\ndisable = ['stale', 'hung']") // rebuilds the baseline from what is left
		s.quiet(1)
		contains(t, s.ok("crawl-checker status broken"), "FIRING", "median 100")
	})
}

func TestMoveToPostgres(t *testing.T) {
	s := newSite(t)
	target := testkit.Postgres(t)
	s.record(3, "a --items 100 --null price=1")
	s.record(1, "a --items 0")
	s.tells("volume collapsed")
	s.record(1, "b --items 0")
	contains(t, s.ok("crawl-checker move", target), "Copied 5 runs")
	s.fails(1, "crawl-checker move", target)
	moved := s.with("CRAWLWATCH_DB=" + target)
	equal(t, moved.runs(""), s.runs(""))
	moved.tells("b: volume collapsed")
	moved.record(1, "a --items 100")
	moved.tells(`a: recovered from "volume`)
}

func TestDoctor(t *testing.T) {
	s := newSite(t)
	s.record(1, "product --items 5 --null prize=0")
	s.quiet(1)
	equal(t, s.ok("crawl-checker doctor"), "No problems found.\n")

	s.config("[sources.products]\n[sources.other]\nmax_null_share = { price = '5%%' }")
	s.record(1, "other --items 5 --null prize=0")
	s.with("CRAWLWATCH_DB="+filepath.Join(s.dir, "gone", "ops.db")).record(1, "lost")
	sql(t, s.db, "DELETE FROM crawl_meta WHERE name = 'last_pass'")
	contains(t, &s.with("ALERT_WEBHOOK_URL=", "HEARTBEAT_URL="+s.deadMan.URL+"/ping?a=1").command("crawl-checker doctor --user nobody").exits(1).out,
		"no alert channel", "shared with HEARTBEAT_URL", "timer is not running", `"products" is configured but has never reported, while "product"`,
		`nearest field is "prize"`, "nobody cannot write the database", "spool is not draining", "Remedy:")
	contains(t, &s.with("CHECKER_HEARTBEAT_URL=").command("crawl-checker doctor").exits(1).out, "no dead-man URL")
}

func TestDamagedSpoolFileIsAnnouncedAndKept(t *testing.T) {
	s := newSite(t)
	s.record(1, "a")
	s.write("state/spool/torn.jsonl", `{"version":1,"runs":[{"sour`)
	s.tells("a spooled run cannot be stored", "torn.jsonl.damaged")
	s.quiet(1)
	equal(t, s.read("state/spool/torn.jsonl.damaged"), `{"version":1,"runs":[{"sour`)
}

func TestFiftyProcessesMigrateAtOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var all []*process
		for i := range testkit.Size(50, 10) {
			all = append(all, s.command("crawl-ingest import", s.write(fmt.Sprint(i), fmt.Sprintf(`{"source":"a","items":%d}`, i))))
		}
		for _, p := range all {
			p.start()
		}
		for _, p := range all {
			p.exits(0)
		}
		equal(t, len(s.runs("a")), len(all))
	})
}
