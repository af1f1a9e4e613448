package e2e

import (
	"testing"
	"time"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

func TestAPatternIsSettingsAndNoSource(t *testing.T) {
	s := newSite(t)
	s.config(`[sources."shop-*"]
command = 'echo "{\"shop\": \"$CRAWLWATCH_SOURCE\", \"email\": \"ann@example.com\"}" >items.jsonl'
feed = "items.jsonl"
private_fields = ["email"]
min_items = 2
alert_after = 1
max_age = "1h"
owner = "Shops team"
[sources."shop-old-*"]
retired = true
[sources."none-*"]
max_age = "1m"
command = "true"
schedule = "0 6 * * *"`)
	validated := s.command("crawl-checker validate").exits(0)
	contains(t, &validated.out, "0 sources, 0 channels, 3 patterns")
	contains(t, &validated.err, "starts only the sources that are listed", "none-*", "!shop-*")
	s.record(1, "other --items 1")
	s.record(1, "shop-old-1 --items 1")
	s.quiet(2)
	contains(t, s.fails(1, "crawl-checker status shop-a"), "not found")

	s.ok("crawl-ingest run --source shop-a")
	contains(t, s.ok("crawl-checker show --json", s.runs("shop-a")[0].ID), `"items":1`, "!ann@example.com")
	s.tells("shop-a", "Shops team", "1 item")
	contains(t, s.ok("crawl-checker status --json"), "shop-a", "other", "!shop-*", "!none-*", "!shop-old-1")
	contains(t, s.fails(2, "crawl-ingest schedule"), "no source in the config has a command")
	contains(t, s.ok("crawl-checker rename shop-a store-a"), `not covered by [sources."shop-*"]`)

	_, url := s.serve("crawl-ingest serve")
	contains(t, get(t, url+"/api/v1/sources/shop-new/profiling", "").body, "email")
	contains(t, get(t, url+"/api/v1/sources/other/profiling", "").body, "!email")
}

func TestDoctorFindsAMistypedPattern(t *testing.T) {
	s := newSite(t)
	s.config("[sources.'shop-*']\n[sources.'news-*']\n[sources.'blog-*']\n[sources.blog-a]")
	s.record(1, "shop_berlin --items 5")
	s.record(1, "blog-b --items 5")
	contains(t, &s.command("crawl-checker doctor").exits(1).out, `"shop-*" matches no source, while "shop_berlin" reports`, "!news-*", "!blog")
}

func TestGateOfAPattern(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[sources.'shop-*']\nmin_items = 10\n[sources.shop-old]\nretired = true\n[sources.shop-gone]")
		s.record(1, "other --items 0")
		s.record(1, "shop-old --items 1")
		s.gate("shop-*", "no_run", "shop-gone: held back. It has no run.", "Of 1 source, 0 good and 1 held back.")
		s.checkCommand().exits(0)
		s.config("[sources.'shop-*']\nmin_items = 10\n[sources.shop-old]\nretired = true")
		s.gate("shop-*", "no_run", "No watched source matches")

		s.record(1, "shop-a --items 100 --finished-at "+ago(time.Hour))
		s.record(1, "shop-b --items 100")
		s.gate("shop-*", "good", "Of 2 sources, 2 good and 0 held back.", "!shop-a")
		s.gate("shop-* --within 30m", "too_old", "shop-a: held back", "!shop-b")
		s.record(1, "shop-b --items 3")
		s.with("CRAWLWATCH_SERVER=http://"+testkit.Must(rig.FreeAddress())).record(1, "shop-c --items 100")
		s.gate("shop-*", "bad", "shop-b: held back", "3 items", "shop-c: held back", "still in the spool", "1 good and 2 held back")
		type listed struct{ Source, Outcome string }
		type all struct{ Sources []listed }
		equal(t, decode[all](t, s.command("crawl-checker gate shop-* --json").exits(heldBack).out.String()),
			all{[]listed{{"shop-a", "good"}, {"shop-b", "bad"}, {"shop-c", "spooled"}}})

		id := s.record(1, "shop-* --items 100")
		equal(t, s.gate("shop-*", "good", "has 100 items").RunID, id)
	})
}

func TestAPatternsSourcesAreProbed(t *testing.T) {
	s := newSite(t)
	sql(t, s.dir+"/shop.db", "CREATE TABLE a (id)", "CREATE TABLE b (id)", "INSERT INTO a VALUES (1), (2), (3)")
	s.config(`[sources."shop-*"]
database = "shop.db"
table = "a"
sinks = { a = { database = "shop.db", table = "a" }, b = { database = "shop.db", table = "b" } }`)
	s.record(1, "shop-a")
	s.checkCommand().exits(0)
	equal(t, s.latest("shop-a").Items, 3)
	contains(t, s.ok("crawl-checker parity"), "shop-a")
}

func TestANameThatLeavesTheConfigIsNotStaleByAPattern(t *testing.T) {
	s := newSite(t)
	const pattern = "[sources.'shop-*']\nmax_age = '5m'\n"
	s.config(pattern + "[sources.shop-gone]")
	s.record(1, "other --items 5")
	s.quiet(2)
	s.tells("shop-gone", "never started")
	s.config(pattern)
	s.tells("shop-gone", "closed")
	s.quiet(2)
}
