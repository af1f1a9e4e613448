package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

func TestATableAndAFeedOfTheSameItemsAgree(t *testing.T) {
	t.Parallel()
	testkit.OnScraperDatabases(t, func(t *testing.T, database string) {
		s := siteOn(t, "")
		s.write("items.jl", `{"url": "/1", "title": "Kettle", "price": 9.5, "sold": true, "tags": ["a"], "brand": "Acme"}
{"url": "/2", "title": " \u00a0", "price": 0, "sold": false, "tags": [], "brand": "N/A"}
{"url": "/3", "title": "N/A", "price": null, "sold": null, "tags": null, "brand": ""}
{"url": "/4", "title": "null", "price": -1.25, "sold": true, "tags": ["b", "c"], "brand": null}
{"url": "/5", "title": "", "price": 3}
`)
		sql(t, database, "CREATE TABLE goods (url TEXT, title TEXT, price NUMERIC(6, 2), sold BOOLEAN, tags JSON, brand JSON)",
			`INSERT INTO goods VALUES ('/1', 'Kettle', 9.5, true, '["a"]', '"Acme"'), ('/2', ' `+"\u00a0"+`', 0, false, '[]', '"N/A"'),
			('/3', 'N/A', NULL, NULL, 'null', '""'), ('/4', 'null', -1.25, true, '["b", "c"]', 'null'), ('/5', '', 3, NULL, NULL, NULL)`)
		s.config("[defaults]\nnull_values = ['N/A', '-1.25']\n[sources.table]\ndatabase = %q\ntable = 'goods'", database)
		s.wrap("feed --feed out.jl", "cp items.jl out.jl").exits(0)
		s.wrap("table", "true").exits(0)

		feed, table := s.latest("feed"), s.latest("table")
		equal(t, feed.Nulls, map[string]int{"url": 0, "title": 3, "price": 2, "sold": 2, "tags": 3, "brand": 4})
		equal(t, []any{table.Items, table.Nulls, table.Examples, len(table.Samples)}, []any{feed.Items, feed.Nulls, feed.Examples, 0})
	})
}

func TestAWrappedRunIsCountedInMariaDB(t *testing.T) {
	s := newSite(t)
	database := testkit.MariaDB(t)
	s = s.with("SHOP_DB=" + database)
	sql(t, database, "CREATE TABLE goods (url TEXT, price INT, run CHAR(40), zoned TIMESTAMP, local DATETIME)",
		"INSERT INTO goods VALUES ('/old', NULL, 'r0', '2020-01-01', '2020-01-01')")
	// The server's clock is three hours ahead of UTC, as Nairobi's is.
	for _, settings := range []string{
		"run_column = 'run'", "time_column = 'local'\ntable_timezone = 'Africa/Nairobi'", "time_column = 'zoned'",
	} {
		s.config("[sources.a]\ndatabase = '${SHOP_DB}'\ntable = 'goods'\n%s", settings)
		sql(t, database, "DELETE FROM goods WHERE url <> '/old'")
		p := s.wrap("a", "echo $CRAWLWATCH_RUN_ID; "+untilGo+"; rm go").start().awaitOutput("\n")
		id := strings.TrimSpace(p.out.String())
		sql(t, database, fmt.Sprintf("INSERT INTO goods VALUES ('/1', 5, '%[1]s', now(), now()), ('/2', NULL, '%[1]s', now(), now())", id))
		s.write("go", "")
		p.exits(0)
		run := s.latest("a")
		equal(t, []any{settings, run.Items, run.Nulls["price"], run.Notes}, []any{settings, 2, 1, nil})
	}
	s.quiet(1)
}

func TestAWrongMariaDBPasswordIsBlindAndStaysSecret(t *testing.T) {
	s := newSite(t)
	address := testkit.Must(url.Parse(testkit.MariaDB(t)))
	address.User = url.UserPassword(address.User.Username(), "wrong/hunter2")
	s.config("[sources.a]\ndatabase = %q\ntable = 'goods'", address)
	contains(t, &s.wrap("a", "echo logging in with wrong/hunter2").exits(0).err, "Access denied", "!hunter2")
	equal(t, s.latest("a").Items, nil)
	s.tells("a: cannot be checked", "Access denied", "!hunter2")
	contains(t, s.ok("crawl-checker status a"), "blind, its table cannot be read", "!hunter2")
	contains(t, &s.command("crawl-checker doctor").exits(1).out, "Access denied", "!hunter2")
	equal(t, strings.Contains(s.read("ops.db")+s.read("ops.db-wal"), "hunter2"), false)
}

func TestASinkInMariaDB(t *testing.T) {
	s := newSite(t)
	mariadb := testkit.MariaDB(t)
	s.config(`[sources.a]
alert_after = 1
sinks.local = { database = "goods.db", table = "goods", hash_column = "hash" }
sinks.remote = { database = %q, table = "goods", hash_column = "hash", run_column = "run" }`, mariadb)
	for _, database := range []string{s.dir + "/goods.db", mariadb} {
		sql(t, database, "CREATE TABLE goods (id TEXT, hash TEXT, run TEXT)",
			"INSERT INTO goods VALUES ('B', 'x', 'r1'), ('a', 'y', 'r1'), ('é', 'z', 'r1')")
	}
	s.record(1, "a --run-id r1 --items 3")
	s.quiet(1)
	contains(t, s.ok("crawl-checker parity --verify"), "spread 0", "0 differences")
	s.record(1, "a --run-id r2 --items 2")
	s.tells("items were not stored", "scraped 2 items, but remote stored 0")

	sql(t, mariadb, "DELETE FROM goods WHERE id = 'a'", "UPDATE goods SET hash = 'Z' WHERE id = 'é'")
	contains(t, &s.command("crawl-checker parity --verify").exits(1).out, "a: missing from remote", "é: its hashes differ", "2 differences")
}

func TestCrawlwatchKeepsNoRecordsInMySQL(t *testing.T) {
	s := newSite(t)
	const refusal = "cannot keep its own records in MySQL"
	database := testkit.MariaDB(t)
	contains(t, s.fails(2, "crawl-checker status --db", database), refusal, "!hunter2")
	s.record(1, "a")
	contains(t, s.fails(2, "crawl-checker move", database), refusal, "!hunter2")
	p := s.command("crawl-ingest run --source a --db", database, "--", "echo", "ran").exits(0)
	contains(t, p.out.String()+p.err.String(), "ran\n", refusal, "!hunter2")
	s.config("database = %q", database)
	contains(t, s.with("CRAWLWATCH_DB=").fails(2, "crawl-checker validate"), "crawlwatch.toml:1", refusal, "!hunter2")
	equal(t, sql(t, database, "SHOW TABLES"), nil)

	s.config("[sources.a]\ntable = 'goods'\ndatabase = '%s?sslmode=require'", database)
	contains(t, s.fails(2, "crawl-checker validate"), "crawlwatch.toml:3", "unknown option", "!hunter2")
}
