package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/spool"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/store"
	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
)

// ackOf is what status says of a source's acknowledgement.
func (s *site) ackOf(source string) *store.Ack {
	s.t.Helper()
	type report struct{ Sources []struct{ Ack *store.Ack } }
	return decode[report](s.t, s.ok("crawl-checker status --json", source)).Sources[0].Ack
}

func (s *site) sourceNames() (names []string) {
	s.t.Helper()
	type report struct{ Sources []struct{ Source string } }
	for _, source := range decode[report](s.t, s.ok("crawl-checker status --json")).Sources {
		names = append(names, source.Source)
	}
	slices.Sort(names)
	return names
}

// withPager adds PagerDuty to the site's chat.
func (s *site) withPager() *rig.Receiver {
	pager := receiver(s.t, nil)
	channels := fmt.Sprintf("channels.chat = { type = 'slack', url = %q }\n", s.slack.URL) +
		fmt.Sprintf("channels.pager = { type = 'pagerduty', url = %q, routing_key = '%032d' }\n", pager.URL, 7)
	s.config("%s", channels)
	return pager
}

// openPages takes what PagerDuty has heard, and returns how many incidents that opened and how many it left open.
func openPages(t *testing.T, pager *rig.Receiver) []int {
	open := map[string]bool{}
	opened := 0
	for _, request := range pager.Take() {
		event := decode[map[string]any](t, request.Body)
		key := fmt.Sprint(event["dedup_key"])
		if event["event_action"] == "resolve" {
			delete(open, key)
		} else if !open[key] {
			open[key] = true
			opened++
		}
	}
	return []int{opened, len(open)}
}

// collapseShop gives the source shop a baseline, and then an alert that has been told.
func (s *site) collapseShop() {
	s.t.Helper()
	s.record(4, "shop --items 100")
	s.quiet(1)
	s.record(1, "shop --items 0")
	s.tells("shop: volume collapsed")
}

func (s *site) openStore() *store.Store {
	db := testkit.Must(store.Open(s.t.Context(), s.db))
	s.t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestAckShowsWhoWhenAndWhy(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.collapseShop()
		equal(t, s.ackOf("shop"), nil)
		s.with("SUDO_USER=", "LOGNAME=ana").ok("crawl-checker ack shop")
		equal(t, s.ackOf("shop").By, "ana")

		note := "site is\ndown \x1b[2J password=hunter2 " + strings.Repeat("é", 2000)
		s.ok("crawl-checker ack shop --by", "Bo\xff", "--note", note)
		contains(t, s.pass(), "acknowledged by ana", "site is down", "(Earlier by ana.)", "!hunter2")
		ack := s.ackOf("shop")
		contains(t, ack.Note, "site is down", "…", "!hunter2", "!\x1b")
		equal(t, []any{ack.By, len(ack.Note) <= 500, time.Since(ack.At) < time.Hour}, []any{"Bo\uFFFD", true, true})
		contains(t, s.ok("crawl-checker status"), "(acknowledged by Bo\uFFFD at 2", "UTC: site is down")
		_, address := s.serve("crawl-checker serve")
		contains(t, send(t, "GET", address+"/api/v1/alerts", "", "").body, `"acked_by":"Bo`, `"ack_note":"site is down`)

		s.record(1, "fine --items 1")
		contains(t, s.fails(1, "crawl-checker ack fine"), "no open alert")
		contains(t, s.fails(1, "crawl-checker ack shpo"), `did you mean "shop"`)
	})
}

func TestAckBetweenPasses(t *testing.T) {
	t.Parallel()
	const reminding = "defaults.remind_every = '15m'\n"
	start := func(s *site, items ...string) {
		s.config(reminding)
		s.record(4, "shop --items 100")
		s.quiet(1)
		for _, count := range items {
			s.record(1, "shop --items "+count)
		}
		contains(s.t, s.ok("crawl-checker ack shop --by ana"), "Acknowledged 1 alert", "not held back")
		equal(s.t, s.ackOf("shop").By, "ana")
	}
	t.Run("is announced once", func(t *testing.T) {
		onBoth(t, func(t *testing.T, s *site) {
			start(s, "0")
			s.tells("volume collapsed")
			s.quiet(2)
			equal(t, s.ackOf("shop").By, "ana")
			equal(t, sql(t, s.db, "SELECT count(*) FROM crawl_acks"), []string{"0"})
		})
	})
	t.Run("covers no later alert", func(t *testing.T) {
		s := newSite(t)
		start(s, "0")
		s.record(1, "shop --items 100")
		s.record(1, "shop --items 0")
		equal(t, s.ackOf("shop"), nil)
		s.tells("volume collapsed")
		s.tells("still open")
	})
	t.Run("covers no other rule", func(t *testing.T) {
		s := newSite(t)
		start(s, "0")
		s.record(2, "shop --status failed")
		equal(t, s.ackOf("shop"), nil)
		s.tells("volume collapsed", "failed")
		s.tells("still open", "!volume collapsed")
	})
	t.Run("lapses", func(t *testing.T) {
		s := newSite(t)
		start(s, "40", "40")
		s.record(1, "shop --items 0")
		equal(t, s.ackOf("shop"), nil)
		s.tells("volume collapsed")
		s.tells("still open")
	})
	t.Run("covers the worsening that was shown", func(t *testing.T) {
		s := newSite(t)
		start(s, "40", "40")
		s.tells("volume dropped")
		s.record(1, "shop --items 0")
		equal(t, s.ackOf("shop"), nil)
		s.ok("crawl-checker ack shop --by bo")
		contains(t, s.pass(), "much worse", "acknowledged by bo")
		s.quiet(1)
		equal(t, s.ackOf("shop").By, "bo")
	})
	t.Run("tells one silence of a scraper from the next", func(t *testing.T) {
		s := newSite(t)
		s.config(reminding + "defaults.max_age = '1h'\ndefaults.alert_after = 1")
		succeeded := func(source string, ago time.Duration) {
			s.record(1, source+" --items 5 --finished-at "+time.Now().Add(-ago).Format(time.RFC3339))
		}
		for _, source := range []string{"same", "again"} {
			succeeded(source, 5*time.Hour)
			s.ok("crawl-checker ack " + source)
		}
		succeeded("again", 2*time.Hour)
		equal(t, len(s.pass()), 2)
		s.tells("again: still open")
	})
}

func TestRenameKeepsTheBaselineAndTheOpenAlert(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		pager := s.withPager()
		s.collapseShop()
		s.ok("crawl-checker ack shop --by ana")
		contains(t, s.ok("crawl-checker rename shop store"), "Renamed shop to store, with 5 runs and 1 alert (1 open).")
		equal(t, sql(t, s.db, "SELECT count(*) FROM crawl_queue"), []string{"0"})
		s.tells("store: acknowledged by ana")
		s.quiet(1)
		equal(t, s.sourceNames(), []string{"store"})
		equal(t, []string{s.state("store"), s.ackOf("store").By}, []string{"firing", "ana"})
		s.record(1, "store --items 100")
		s.tells(`store: recovered from "volume`)
		equal(t, openPages(t, pager), []int{1, 0})
		s.record(1, "store --items 0")
		s.tells("store: volume collapsed", "median 100")
	})
}

func TestRenameKeepsTheThreadAndWaitingMessages(t *testing.T) {
	s := newSite(t)
	api := receiver(t, func(rig.Request) rig.Reply {
		return rig.Reply{Status: 200, Body: `{"ok":true,"channel":"C1","ts":"1503435956.000010"}`}
	})
	s.config("checker.dashboard_url = 'https://watch.example'\n"+
		"channels.bot = { type = 'slack', token = 'xoxb-1234567890-secret', channel = '#ops', url = %q }", api.URL)
	s.record(4, "shop --items 100")
	s.record(2, "shop --items 40")
	s.pass()
	api.Outage(&rig.Reply{Status: 403})
	s.record(1, "shop --items 0")
	s.failedPass(1)
	s.ok("crawl-checker rename shop store")
	api.Outage(nil)
	api.Take()
	s.pass()
	contains(t, api.Take()[0].Body, "thread_ts=1503435956.000010", "store%3A+much+worse", "name%3Dstore", "!shop")
}

func TestRenameMerges(t *testing.T) {
	t.Parallel()
	t.Run("the scraper was renamed first", func(t *testing.T) {
		onBoth(t, func(t *testing.T, s *site) {
			s.record(6, "shop --items 100")
			s.record(2, "store --items 100")
			s.quiet(1)
			s.record(1, "store --items 100")
			contains(t, s.ok("crawl-checker rename --merge shop store"), "store already had 3 runs")
			s.quiet(2)
			equal(t, []any{s.sourceNames(), len(s.runs("store"))}, []any{[]string{"store"}, 9})
			s.record(2, "store --items 40")
			s.tells("store: volume dropped", "median 100")
		})
	})
	t.Run("both names have the alert", func(t *testing.T) {
		onBoth(t, func(t *testing.T, s *site) {
			pager := s.withPager()
			s.collapseShop()
			s.record(1, "store --items 0")
			s.tells("store: volume collapsed")
			s.ok("crawl-checker rename --merge shop store")
			s.tells("a rename merged two sources", "The problem goes on", "!recovered", "!corrected")
			s.quiet(1)
			s.record(1, "store --items 100")
			s.tells(`store: recovered from "volume`)
			equal(t, openPages(t, pager), []int{2, 0})
		})
	})
	t.Run("a mistyped name has gone stale", func(t *testing.T) {
		s := newSite(t)
		s.config("defaults.max_age = '1d'\ndefaults.alert_after = 1")
		s.record(1, "shpo --items 100 --finished-at "+time.Now().Add(-48*time.Hour).Format(time.RFC3339))
		s.tells("shpo: stale")
		s.collapseShop()
		s.ok("crawl-checker rename --merge shpo shop")
		s.tells(`shop: recovered from "stale`, "!volume")
		s.quiet(1)
		equal(t, s.state("shop"), "firing")
	})
	t.Run("but not two copies of one run", func(t *testing.T) {
		onBoth(t, func(t *testing.T, s *site) {
			past := s.write("runs.jsonl", `{"items":5,"finished_at":"2026-01-01"}`)
			s.ok("crawl-ingest import --source shop", past)
			s.ok("crawl-ingest import --source store", past)
			contains(t, s.fails(1, "crawl-checker rename --merge shop store"), "would count twice")
			s.ok("crawl-checker exclude", s.runs("store")[0].ID)
			s.ok("crawl-checker rename --merge shop store")
		})
	})
	t.Run("the new name's runs end the alert", func(t *testing.T) {
		s := newSite(t)
		s.collapseShop()
		s.record(2, "store --items 100")
		s.quiet(1)
		s.ok("crawl-checker rename --merge shop store")
		s.tells(`store: "volume`, `" closed, because a rename merged two sources`, "100 items")
		s.record(1, "store --items 0")
		s.tells("volume collapsed")
	})
}

func TestRenameDoesNotWidenASilence(t *testing.T) {
	s := newSite(t)
	s.record(1, "other --items 1")
	s.ok("crawl-checker silence other --for 1w")
	contains(t, s.fails(1, "crawl-checker rename other s*"), "holds a *")
	s.collapseShop()
}

func TestRenameAndTheConfig(t *testing.T) {
	s := newSite(t)
	const section = "sources.%s = { min_items = 50, alert_after = 1 }\n"
	s.config(section, "shop")
	s.record(1, "shop --items 10")
	s.tells("shop: volume")
	contains(t, s.fails(1, "crawl-checker rename shop store"), "still lists shop", "crawlwatch.toml the name store")
	contains(t, s.fails(1, "crawl-checker forget shop --yes"), "still lists shop")
	s.config(section+section, "shop", "store")
	contains(t, s.fails(1, "crawl-checker rename shop store"), "lists both names")
	const window = "maintenance.night = { sources = [%q], schedule = '0 0 29 2 *', duration = '1m' }"
	s.config(section+window, "store", "shop")
	contains(t, s.fails(1, "crawl-checker rename shop store"), "the maintenance window night name shop and not store")
	s.config(section+window, "store", "sh*")
	contains(t, s.fails(1, "crawl-checker rename shop", ""), "the new name is required")
	contains(t, s.fails(1, "crawl-checker rename shop shop"), "the same")
	contains(t, s.fails(1, "crawl-checker rename shpo store"), `did you mean "shop"`)
	contains(t, s.ok("crawl-checker rename shop store"), "not covered by the maintenance window night")
	s.quiet(2)
	equal(t, []any{s.sourceNames(), s.state("store")}, []any{[]string{"store"}, "firing"})

	// A pass between the edit and the command says what is true of the config, and the rename puts the limit back.
	s.config(section, "mall")
	s.tells(`store: "volume`, `" closed by a config edit`)
	s.ok("crawl-checker rename store mall")
	s.tells("mall: volume", "50")
	equal(t, s.sourceNames(), []string{"mall"})
}

func TestRenameAndForgetWaitForRunsOnTheirWay(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		scraper := s.wrap("shop", untilGo).start()
		s.awaitRun("shop", crawl.Running)
		s.awaitPulse(s.runs("shop")[0].ID)
		for _, host := range []*site{s, s.otherHost()} {
			contains(t, host.fails(1, "crawl-checker rename shop store"), "is in progress")
			contains(t, host.fails(1, "crawl-checker forget shop --yes"), "is in progress")
		}
		s.write("go", "")
		scraper.exits(0)

		sql(t, s.db, "INSERT INTO crawl_runs (run_id, source, started_at) VALUES ('lost', 'shop', '2026-01-01')")
		contains(t, s.fails(1, "crawl-checker rename shop store"), "crawl-checker exclude lost")
		s.ok("crawl-checker exclude lost")

		waiting := crawl.Run{ID: "waiting", Source: "shop"}
		check(t, waiting.Prepare(crawl.Now()))
		destination := spool.Destination{Database: sqldb.Identity(s.db)}
		check(t, testkit.Must(spool.Create(filepath.Join(s.dir, "state"), destination, waiting)).Leave())
		contains(t, s.ok("crawl-checker rename shop store"), "with 3 runs")
		equal(t, s.sourceNames(), []string{"store"})
	})
}

func TestAnEditWaitsForAPassAnImportAndAPruning(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		ctx, db := t.Context(), s.openStore()
		tryEdit := func() error { return db.Edit(ctx, 0, func(*store.Edit) error { return nil }) }
		lead := testkit.Must(db.TakeLead(ctx, 0))
		contains(t, tryEdit(), "a pass is going on")
		lead.Release()
		release := testkit.Must(db.ExcludeEdits(ctx))
		contains(t, tryEdit(), "a pruning")
		release()

		// Whenever the rename comes, the import's runs are all under one name.
		s.record(1, "shop --items 1")
		count := testkit.Size(20_000, 2000)
		var lines strings.Builder
		for i := range count {
			fmt.Fprintf(&lines, `{"source":"shop","items":1,"finished_at":%d}`+"\n", 1_700_000_000+i)
		}
		importing := s.command("crawl-ingest import", s.write("runs.jsonl", lines.String())).start()
		await(t, "the import", func() bool {
			return tryEdit() != nil || sql(t, s.db, "SELECT count(*) FROM crawl_runs")[0] != "1"
		})
		s.ok("crawl-checker rename shop store")
		importing.exits(0)
		equal(t, []any{s.sourceNames(), sql(t, s.db, "SELECT count(*) FROM crawl_queue WHERE source = 'store'")},
			[]any{[]string{"store"}, []string{fmt.Sprint(count + 1)}})
	})
}

func TestRenameAndForgetInAnAdoptedTable(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		sql(t, s.db, `CREATE TABLE crawl_runs (run_id TEXT PRIMARY KEY, source TEXT CHECK (source <> 'refused'),
			started_at TEXT, finished_at TEXT, status TEXT, items INTEGER, errors INTEGER, http_429 INTEGER, own TEXT)`,
			`INSERT INTO crawl_runs VALUES ('a', 'shop', NULL, '2026-01-01', 'ok', 5, 0, 0, 'kept')`)
		s.quiet(1)
		s.record(1, "other --items 1")
		contains(t, s.fails(1, "crawl-checker rename shop refused"), "crawl_runs")
		equal(t, s.sourceNames(), []string{"other", "shop"})
		s.ok("crawl-checker rename shop store")
		equal(t, sql(t, s.db, "SELECT own FROM crawl_runs WHERE source = 'store'"), []string{"kept"})
		contains(t, s.command("crawl-checker forget store").exits(1).out.String(), "Another program made crawl_runs")
	})
}

// tables lists the tables, or with a column's name those that have it.
func (s *site) tables(column string) []string {
	query := `SELECT DISTINCT m.name FROM sqlite_master m, pragma_table_info(m.name) c
		WHERE m.type = 'table' AND c.name LIKE '%s' ORDER BY 1`
	if sqldb.IsPostgres(s.db) {
		query = `SELECT DISTINCT table_name::text FROM information_schema.columns
			WHERE table_schema = current_schema() AND column_name LIKE '%s' ORDER BY 1`
	}
	return sql(s.t, s.db, fmt.Sprintf(query, column))
}

// tablesWith lists the tables that have a row of a source.
func (s *site) tablesWith(source string) []string {
	return slices.DeleteFunc(s.tables("source"), func(table string) bool {
		return sql(s.t, s.db, "SELECT count(*) FROM "+table+" WHERE source = '"+source+"'")[0] == "0"
	})
}

// fillEveryTable leaves a row of a source wherever one can be.
func (s *site) fillEveryTable(source string) {
	var lines strings.Builder
	for i := range 1100 {
		at := time.Now().Add(time.Duration(i-1100) * 12 * time.Hour)
		fmt.Fprintf(&lines, `{"source":%q,"items":100,"finished_at":%q}`+"\n", source, at.Format(time.RFC3339Nano))
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", lines.String()))
	s.wrap(source, "crawl-ingest beat --phase list; echo event=stats items=0").exits(0)
	s.ok("crawl-ingest beat --phase complete --source", source)
	s.tells("volume collapsed")
	s.ok("crawl-checker prune")
	s.record(1, source+" --items 0")
	s.ok("crawl-checker ack", source)
	s.ok("crawl-checker silence --for 1d", source)
	sql(s.t, s.db, "INSERT INTO crawl_slots VALUES ('"+source+"', 1, 'host')",
		"INSERT INTO crawl_triggers VALUES ('"+source+"', 1)",
		"INSERT INTO crawl_threads SELECT id, 'bot', 'thread' FROM crawl_alerts WHERE source = '"+source+"'")
}

// A new table with a source column fails this until fillEveryTable fills it, and then until the store lists it.
func TestRenameAndForgetReachEveryTable(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.fillEveryTable("shop")
		all := s.tables("source")
		equal(t, s.tablesWith("shop"), all)
		history := s.ok("crawl-checker backtest --json")

		contains(t, s.ok("crawl-checker rename shop store"), "pruned runs", "1 silence", "store is silenced until")
		equal(t, []any{s.tablesWith("shop"), s.tablesWith("store")}, []any{[]string{}, all})
		equal(t, s.ok("crawl-checker backtest --json"), strings.ReplaceAll(history, `"shop"`, `"store"`))
		for runs, err := range s.openStore().History(t.Context(), store.EmptyQueue("store"), time.Time{}) {
			check(t, err)
			equal(t, slices.ContainsFunc(runs, func(run crawl.Run) bool { return run.Source != "store" }), false)
		}

		s.fillEveryTable("shop")
		s.ok("crawl-checker rename --merge shop store")
		equal(t, s.tablesWith("shop"), []string{})

		s.ok("crawl-checker forget store --yes")
		contains(t, s.failedPass(1), "nothing to watch")
		contains(t, texts(s.slack), "the source was forgotten")
		for _, table := range s.tables("%") {
			if !slices.Contains([]string{"crawl_meta", "crawl_schema", "sqlite_sequence"}, table) {
				equal(t, []any{table, sql(t, s.db, "SELECT count(*) FROM "+table)}, []any{table, []string{"0"}})
			}
		}
	})
}

func TestForgetAsksFirstAndClosesItsAlerts(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		pager := s.withPager()
		s.record(1, "other --items 1")
		s.collapseShop()
		answering := func(answer string) *process {
			p := s.command("crawl-checker forget shop")
			p.Stdin = strings.NewReader(answer)
			return p
		}
		for _, answer := range []string{"", "n\n", "\n", "yes please\n"} {
			p := answering(answer).exits(1)
			contains(t, p.out.String(), "5 runs and 1 alert (1 open)", "cannot be undone")
			contains(t, p.err.String(), "Forget shop? [y/N]", "nothing was deleted")
		}
		equal(t, len(s.runs("shop")), 5)
		contains(t, answering("y\n").exits(0).out.String(), "Deleted shop")
		equal(t, []any{s.sourceNames(), len(s.runs("other"))}, []any{[]string{"other"}, 1})
		contains(t, s.fails(1, "crawl-checker forget shop --yes"), "nothing is stored")

		s.tells(`shop: "volume`, `" closed, because the source was forgotten`, "!recovered")
		equal(t, openPages(t, pager), []int{1, 0})
		equal(t, s.tablesWith("shop"), []string{})
		s.quiet(1)
	})
}

func TestForgetKeepsAnEndingThatPagerDutyHasNotHad(t *testing.T) {
	s := newSite(t)
	pager := s.withPager()
	s.record(1, "other --items 1")
	s.collapseShop()
	pager.Outage(&rig.Reply{Status: 403})
	s.record(1, "shop --items 100")
	s.pass()
	s.ok("crawl-checker forget shop --yes")
	s.failedPass(1)
	pager.Take()
	pager.Outage(nil)
	s.pass()
	contains(t, pager.Take()[0].Body, `"event_action":"resolve"`)
	equal(t, s.tablesWith("shop"), []string{})
}

func TestForgetAndMergeCloseAThreadWithoutResolvingIt(t *testing.T) {
	s := newSite(t)
	stamp := 0
	api := receiver(t, func(rig.Request) rig.Reply {
		stamp++
		return rig.Reply{Status: 200, Body: fmt.Sprintf(`{"ok":true,"channel":"C1","ts":"%d"}`, stamp)}
	})
	s.config("channels.bot = { type = 'slack', token = 'xoxb-1234567890-secret', channel = '#ops', url = %q }", api.URL)
	for _, source := range []string{"shop", "store", "other"} {
		s.record(4, source+" --items 100")
	}
	for _, source := range []string{"shop", "store"} {
		s.record(1, source+" --items 0")
		s.pass()
	}
	for _, chore := range []string{"rename --merge shop store", "forget store --yes"} {
		api.Take()
		s.ok("crawl-checker " + chore)
		s.pass()
		requests := api.Take()
		contains(t, requests[len(requests)-1].Body, "text=%2AClosed.", "!Resolved")
	}
}

func TestForgetOneSourceOfAnIncident(t *testing.T) {
	s := newSite(t)
	for _, source := range []string{"a", "b"} {
		s.record(4, source+" --items 100")
	}
	s.quiet(1)
	for _, source := range []string{"a", "b"} {
		for range 2 {
			s.wrap(source, `python3 -c 'raise OSError("ProxyError: cannot connect")'`).exits(1)
		}
	}
	s.tells("Incident", "2 sources failing")
	s.ok("crawl-checker forget a --yes")
	s.quiet(1)
	s.record(1, "b --items 100")
	s.tells("Incident closed", "1 source recovered: b.", "Closed without a recovery: a.")
	equal(t, s.tablesWith("a"), []string{})
}

func TestEndingOneSilenceSaysWhatStillHolds(t *testing.T) {
	s := newSite(t)
	s.record(1, "shop-a --items 1")
	s.record(1, "shop-b --items 1")
	s.ok("crawl-checker silence shop-a --for 1h --reason deploy")
	s.ok("crawl-checker silence shop-* --for 1w --reason migration")
	contains(t, s.ok("crawl-checker status shop-a"), "(silenced with all of shop-* until 2", "(migration), and", "(deploy)")
	contains(t, s.ok("crawl-checker silence --remove shop-a"),
		"Removed 1 silence.", "shop-a is still silenced with all of shop-*", "(migration).", "!shop-b", "!deploy")
	contains(t, s.command("crawl-checker silence --remove shop-a").exits(1).out.String(), "still silenced", "!Removed")

	start := time.Now().UTC().Add(-time.Hour)
	s.config("sources.shop-b.paused = true\n"+
		"maintenance.daily = { schedule = '%d %d * * *', timezone = 'UTC', duration = '3h' }",
		start.Minute(), start.Hour())
	contains(t, s.ok("crawl-checker silence --remove shop-*"), "shop-b is still paused", "!silenced",
		"shop-a and shop-b are still in the maintenance window daily until "+text.Moment(start.Add(3*time.Hour)))
}

func TestEveryCommandHasAGroupAManualAndACompletion(t *testing.T) {
	s := newSite(t)
	for program, heading := range map[string]string{"crawl-checker": "Set up:", "crawl-ingest": "Record runs:"} {
		help, manual := s.ok(program+" --help"), strings.ReplaceAll(s.ok(program+" manual"), `\-`, "-")
		_, ungrouped, _ := strings.Cut(help, "Additional Commands:\n")
		ungrouped, _, _ = strings.Cut(ungrouped, "\n\n")
		contains(t, help, heading)
		equal(t, strings.Count(ungrouped, "\n")+1, 2) // help and completion
		for line := range strings.Lines(s.ok(program+" __complete", "")) {
			name, _, isCommand := strings.Cut(line, "\t")
			if isCommand && !strings.Contains(ungrouped, "  "+name+" ") {
				contains(t, manual, `.SS \&`+program+" "+name)
			}
		}
	}
}
