package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/testkit"
)

func TestAPlaceThatCannotBeRead(t *testing.T) {
	t.Parallel()
	const stored = "echo '[scrapy.extensions.feedexport] INFO: Stored jl feed (1 items) in: out.jl'"
	for name, c := range map[string]struct{ settings, broken, mended, cause string }{
		"feed":           {"feed = 'out.jl'", "echo oops >out.jl", `echo '{"a":1}' >out.jl`, "out.jl: line 1"},
		"announced feed": {"", stored, `echo '{"a":1}' >out.jl; ` + stored, "which Scrapy said it had stored, was not found"},
		"unset variable": {"feed = '${FEED}'", "true", `echo '{"a":1}' >out.jl`, "FEED is not set"},
		"log":            {"log_file = 'job.log'", "true", "echo event=stats items=1 >job.log", "job.log: no such file"},
		"figure":         {"", "echo event=stats items=many", "echo event=stats items=1", `"many" is not a count`},
		"stats file":     {"stats_file = 's.json'", "true", `echo '{"items":1}' >s.json`, "s.json: no such file"},
		"stats key":      {"stats_file = 's.json'", `echo '{"rows":1}' >s.json`, `echo '{"items":1}' >s.json`, "has none of the keys"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.config("[sources.a]\nmin_items = 1\n%s", c.settings)
			s.wrap("a", c.broken).exits(0)
			s.quiet(1)
			equal(t, s.state("a"), "pending")
			s.wrap("a", c.broken).exits(0)
			s.tells("a: blind", c.cause, "!has no data")
			contains(t, &s.command("crawl-checker doctor").exits(1).out, c.cause)
			s.with("FEED=out.jl").wrap("a", c.mended).exits(0)
			s.tells(`recovered from "blind`)
			equal(t, s.state("a"), "ok")
		})
	}
}

func TestATableThatCannotBeReadIsOneAlert(t *testing.T) {
	s := newSite(t)
	s.config("[sources.a]\ntable = 'goods'")
	s.wrap("a", "true").exits(0)
	s.tells("a: cannot be checked", "no such table")
	s.wrap("a", "true").exits(0)
	s.quiet(1)
	contains(t, s.ok("crawl-checker status"), "blind, its table cannot be read")
	sql(t, s.db, "CREATE TABLE goods (id TEXT)", "INSERT INTO goods VALUES ('a')")
	s.tells(`recovered from "cannot be checked"`)
	equal(t, []any{s.state("a"), s.latest("a").Notes}, []any{"ok", nil})
}

func TestWhatWasWrittenIsBelieved(t *testing.T) {
	s := newSite(t)
	const claim = `printf 'INFO: Dumping Scrapy stats:\n{\047item_scraped_count\047: 100}\n';`
	s.wrap("a --feed out.jl", claim+`yes '{"a":1}' | head -60 >out.jl`).exits(0)
	equal(t, s.latest("a").Items, 60)
	contains(t, s.latest("a").Notes, "100 items were reported, but the feed holds 60")
	s.quiet(1)
	for _, script := range []string{claim, "echo event=stats items=100"} {
		s.wrap("a --feed out.jl", script).exits(0)
		equal(t, s.latest("a").Items, 0)
	}
	s.tells("a: volume collapsed; blind", "100 items were reported, but this run wrote nothing to the feed", "!list selector")
}

func TestDataThatIsNeverChecked(t *testing.T) {
	s := newSite(t)
	_, url := openShop(t)
	contains(t, &s.scrapy(url, "-s", "LOG_FILE=job.log").exits(0).err, "--log-file")
	s.quiet(1)
	equal(t, s.state("products"), "unknown")
	contains(t, s.ok("crawl-checker status"), "data not checked", "--log-file")
	contains(t, &s.command("crawl-checker doctor").exits(1).out, "products: data not checked", "--log-file", `disable = ["volume"]`)
	_, address := s.serve("crawl-checker serve --every 1h")
	contains(t, get(t, address, "").body, "data not checked", `!class="state ok"`)
	contains(t, get(t, address+"/source?name=products", "").body, "data not checked", "--log-file")

	s.config("[sources.products]\ndisable = ['volume']")
	equal(t, []string{s.state("products"), s.ok("crawl-checker doctor")}, []string{"ok", "No problems found.\n"})
}

func TestFieldsPastTheCapAreReported(t *testing.T) {
	s := newSite(t)
	var attributes []string
	for n := range 1200 {
		attributes = append(attributes, fmt.Sprintf(`"a%d":1`, n))
	}
	for _, price := range []string{"1", "1", "1", "null", "null"} {
		s.write("next", strings.Repeat(`{"attrs":{`+strings.Join(attributes, ",")+`},"price":`+price+"}\n", 20))
		s.wrap("a --feed out.jl", "cp next out.jl").exits(0)
	}
	s.tells("a: price is missing")
	contains(t, s.ok("crawl-checker status"), "202 fields not checked, past the limit of 1,000", "max_null_share")
	contains(t, &s.command("crawl-checker doctor").exits(1).out, "202 fields not checked")
}

func TestTimesWithNoZone(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const second = "2006-01-02 15:04:05"
		// scrape writes rows in a zone's local time, after those of a run 10 minutes earlier.
		scrape := func(kind, layout, zone, settings string, rows int) (items *int64, notes []string) {
			s.config("[sources.a]\ntable = 'goods'\ntime_column = 'seen'\n%s", settings)
			insert := func(at time.Time) {
				sql(t, s.db, "INSERT INTO goods VALUES ('"+at.In(testkit.Must(time.LoadLocation(zone))).Format(layout)+"')")
			}
			sql(t, s.db, "DROP TABLE IF EXISTS goods", "CREATE TABLE goods (seen "+kind+")")
			insert(time.Now().Add(-10 * time.Minute))
			_ = os.Remove(s.dir + "/go")
			p := s.with("TZ="+zone).wrap("a", "echo ready; "+untilGo).start().awaitOutput("ready")
			for range rows {
				insert(time.Now())
			}
			s.write("go", "")
			p.exits(0)
			return s.latest("a").Items, s.latest("a").Notes
		}
		for _, kind := range []string{"text", "timestamp"} {
			for zone, rows := range map[string]int{"America/New_York": 3, "Europe/Berlin": 0, "Asia/Kathmandu": 2} {
				items, notes := scrape(kind, second, zone, "table_timezone = '"+zone+"'", rows)
				equal(t, []any{kind, zone, items, notes}, []any{kind, zone, rows, nil})
				items, notes = scrape(kind, second, zone, "", rows)
				equal(t, []any{kind, zone, items}, []any{kind, zone, nil})
				contains(t, notes, "the table could not be read", "set table_timezone")
			}
		}
		items, _ := scrape("text", time.RFC3339, "Europe/Berlin", "table_timezone = 'America/New_York'", 2)
		equal(t, items, 2)
		items, _ = scrape("timestamp", second, "UTC", "", 2)
		equal(t, items, 2)
		for _, c := range [][]string{{"date", time.DateOnly, "holds dates only"}, {"text", "Monday at 15", "day at "}} {
			items, notes := scrape(c[0], c[1], "UTC", "", 2)
			equal(t, items, nil)
			contains(t, notes, "the table could not be read", c[2])
		}
	})
}

func TestServeShowsAFailedPassAtOnce(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 5")
	_, address := s.serve("crawl-checker serve --every 200ms")
	shows := func(text string) func() bool {
		return func() bool { return strings.Contains(get(t, address, "").body, text) }
	}
	await(t, "a good pass", shows("Nothing is firing"))
	s.config("[sources.a]\nmax_agee = '1h'")
	await(t, "the failure", shows("The last pass failed"))
	contains(t, get(t, address, "").body, "max_agee", `class="blind"`, "!seems to have stopped")
	contains(t, get(t, address+"/api/v1/sources", "").body, "max_agee", `"ping":"withheld"`)
	s.config("")
	await(t, "a good pass", shows("Nothing is firing"))

	// A database that can be read and not written, as under another's lock, without the 30 seconds' wait.
	sql(t, s.db, "CREATE TRIGGER refuse BEFORE INSERT ON crawl_meta BEGIN SELECT RAISE(FAIL, 'database is locked'); END")
	await(t, "the failure", shows("database is locked"))
	contains(t, get(t, address, "").body, "The last pass failed", `class="blind"`)
}

func TestAnEmptyFeedOutranksEventStats(t *testing.T) {
	s := newSite(t)
	const claim = "echo event=stats items=100;"
	for range 4 {
		s.wrap("a --feed out.jl", claim+`yes '{"price":1}' | head -100 >out.jl`).exits(0)
	}
	s.quiet(1)
	s.wrap("a --feed out.jl", claim+": >out.jl").exits(0)
	equal(t, s.latest("a").Items, 0)
	s.tells("a: output was lost", "100 items were reported, but the feed holds 0", "!price is missing")
}
