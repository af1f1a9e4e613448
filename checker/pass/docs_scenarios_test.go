// The race detector would make these scenarios take minutes.
//go:build !race

package pass_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// docScenarios has a row for each quote of a page, in the page's order.
var docScenarios = map[string][]docScenario{
	"README.md": {
		{about: "blocked (blocked), volume (blocked)", play: smallShop.once(listing(0), answered(map[string]int64{"200": 3, "403": 60}), withErrors(60))},
	},
	"docs/alerts.md": {
		{about: "failed (proxy)", play: daily{good: 3, usual: []twist{listing(60)}, each: threeShops}.
			twice(crashing(crawl.ErrorProxy, "ProxyError: Cannot connect to proxy"))},
	},
	"docs/getting-started.md": {
		{about: "volume", source: "trial", play: recorded(60, 0)},
		{about: "volume [recovered]", source: "trial", play: recorded(60, 0, 60)},
	},
	wholeMessages: {
		{about: "volume", play: usualJob().twice(listing(700))},
		{about: "dropped", play: usualJob().twice(listing(1020), func(d *draft) { d.Dropped = new(int64(180)) })},
		{about: "null_share price", play: usualJob().twice(lacking(480, "price"))},
		{about: "fields", play: usualJob(lacking(1200, "scraped_at")).twice(withOtherFields)},
		{about: "duplicates", play: usualJob().twice(func(d *draft) { d.items = slices.Repeat(d.items[:24], 50) })},
		{about: "values price", play: usualJob().twice(pricesTimes(1.17))},
		{about: "segment category", play: usualJob(categorised).twice(func(d *draft) { d.items = d.items[:1050] })},
		{about: "turnover", play: usualJob(keyedByID).twice(withNewIDs)},
		{about: "frozen", play: usualJob().fails(3, cachedOn(-3))},
		{about: "blocked (blocked), volume (blocked)", play: usualJob().once(listing(0), answered(map[string]int64{"403": 61}), withErrors(61))},
		{about: "http_429 (rate_limited)", play: usualJob(answered(map[string]int64{"200": 1260})).twice(answered(map[string]int64{"200": 1260, "429": 85}))},
		{about: "error_rate", play: usualJob().twice(listing(1110), withErrors(90))},
		{about: "stale", play: usualJob().then(passesAfter(36*time.Hour+15*time.Minute, 15*time.Minute))},
		{about: "failed (crash)", play: usualJob().twice(crashing(crawl.ErrorException, "KeyError: 'price'"))},
		{about: "parts", play: daily{good: 14, each: fourShards}.then(awaitTheMissingShard)},
		{about: "hung", play: usualJob(taking(8 * time.Hour)).then(fallSilent)},
		{about: "requests", play: usualJob().twice(answered(map[string]int64{"200": 2400}))},
		{about: "duration", play: usualJob().twice(taking(25 * time.Minute))},
		{about: "overlap", play: skipThreeRuns},
		{about: "memory", play: usualJob().twice(func(d *draft) { d.PeakMemory = 899 << 20 })},
		{about: "restart_storm", source: "stream", play: crashSixTimes},
		{about: "process_down", settings: "[sources.stream]\nhealth_url = '$URL'", play: passesAfter(0, 15*time.Minute)},
		{about: "coverage", source: "filings", settings: "coverage_window = '30d'", play: leaveDaysOut},
		{about: "parity", source: "filings", settings: twoSinks, play: loseWrites},
		{about: "blind", source: "filings", play: daily{}.twice(inRivalLists)},
		{about: "probe", source: "filings", settings: "table = 'filings'", play: daily{good: 1}.play},
		{about: "unreadable", play: usualJob().then(insertABadRow)},
		{about: "gate", play: holdADoubtfulRun},
	},
	"checker/pass/testdata/other_messages.md": {
		{about: "null_share brand, null_share color, null_share price, null_share size, null_share stock", source: "shop",
			play: usualJob(listing(60), detailed).twice(lacking(60, "brand", "color", "price", "size", "stock"))},
		{about: "volume", play: usualJob(growing(0)).twice(growing(-2))},
		{about: "null_share price", play: usualJob(growing(0)).twice(func(d *draft) { lacking(50*(d.day+2), "price")(d) })},
		{about: "volume (layout)", play: smallShop.once(listing(0), answered(map[string]int64{"200": 3}))},
		{about: "volume (layout) [forgotten]", source: "store", settings: "[sources.products]", play: forgetABrokenSource},
		{about: "null_share description", play: usualJob(describedBySite).twice(lacking(150, "description"))},
		{about: "values price", play: usualJob().twice(pricesTimes(100))},
		{about: "values published", play: usualJob(publishedAs(time.DateOnly)).twice(publishedAs("02/01/2006"))},
		{about: "blocked (blocked)", play: usualJob().then(beRefusedWhileRunning)},
		{about: "values price", settings: "expect = { price = { type = 'number', min = 0.01 } }", play: usualJob().twice(thirtyFreeItems)},
	},
}

var smallShop = daily{good: 9, usual: []twist{listing(60), answered(map[string]int64{"200": 63})}}

var (
	detailed = everyItem(func(i int, item feedItem) {
		item["brand"], item["color"] = fmt.Sprint("Brand ", i%7), []string{"red", "green", "blue"}[i%3]
		item["size"], item["stock"] = 36+i%11, i*13%40
	})
	describedBySite = everyItem(func(i int, item feedItem) {
		item["site"] = []string{"south", "east", "west", "centre", "coast", "hills", "islands", "north"}[i/150]
		item["description"] = fmt.Sprint("All about item ", i)
	})
	categorised = everyItem(func(i int, item feedItem) {
		item["category"] = []string{"Books", "Garden", "Home", "Music", "Shoes", "Sports", "Tools", "Toys"}[i/150]
	})
	withOtherFields = everyItem(func(i int, item feedItem) {
		const names = "address angle brand city country depth district floor height label lane length level model " +
			"owner region shelf size state stock street unit vendor volume ward weight width zone"
		for name := range strings.FieldsSeq(names) {
			item[name] = i % 9
		}
	})
	// With its URL, an item would be known again under another id.
	keyedByID = everyItem(func(i int, item feedItem) {
		item["id"] = 500_000 + i
		delete(item, "url")
	})
	thirtyFreeItems = everyItem(func(i int, item feedItem) {
		if i < 30 {
			item["price"] = 0
		}
	})
)

func withErrors(count int64) twist { return func(d *draft) { d.Errors = &count } }

func withNewIDs(d *draft) {
	everyItem(func(i int, item feedItem) { item["id"] = 520_000 + d.day*2000 + i })(d)
}

func pricesTimes(factor float64) twist {
	return everyItem(func(_ int, item feedItem) { item["price"] = math.Round(item["price"].(float64)*factor*100) / 100 })
}

func inRivalLists(d *draft) {
	d.list(1222)
	d.document = map[string]any{"contracts": d.items[:1125], "leases": d.items[1125:]}
}

func publishedAs(layout string) twist {
	return everyItem(func(i int, item feedItem) { item["published"] = lastRunEnds.AddDate(0, 0, -30-i%300).Format(layout) })
}

func cachedOn(day int) twist {
	return func(d *draft) {
		d.day = day
		d.list(len(d.items))
	}
}

// growing is an output that keeps its items as they are, and gains 50 on each day up to the last.
func growing(lastDay int) twist {
	return func(d *draft) {
		count := 3400 + 50*min(d.day, lastDay)
		unchanging := draft{}
		unchanging.list(count)
		d.items = unchanging.items
		lacking(count, "scraped_at")(d)
	}
}

func threeShops(s *stage, twists ...twist) {
	for _, name := range []string{"shop-01", "shop-02", "shop-03"} {
		s.source = name
		s.scrape(twists...)
	}
}

func (s *stage) scrapeShards(shards ...int) {
	for _, shard := range shards {
		s.scrape(func(d *draft) {
			d.items = d.items[shard*300:][:300]
			d.Work = []string{"--crawl", fmt.Sprint("shard=", shard)}
		})
	}
}

func fourShards(s *stage, _ ...twist) { s.scrapeShards(0, 1, 2, 3) }

func awaitTheMissingShard(s *stage) {
	for day := range 2 {
		s.now = lastRunEnds.AddDate(0, 0, 1+day)
		s.scrapeShards(0, 1, 3)
		s.passAfter(time.Hour)
	}
}

func passesAfter(waits ...time.Duration) func(*stage) {
	return func(s *stage) {
		for _, wait := range waits {
			s.passAfter(wait)
		}
	}
}

// recorded stores runs that have only a count, as crawl-ingest record does, and checks after each but the first.
func recorded(counts ...int64) func(*stage) {
	return func(s *stage) {
		for i, count := range counts {
			if i > 1 {
				s.skipMessage()
			}
			s.now = s.now.Add(time.Minute)
			s.save(crawl.Run{ID: s.newID(), Source: s.source, Status: crawl.OK, StartedAt: s.now, FinishedAt: s.now, Figures: crawl.Figures{Items: &count}})
			if i > 0 {
				s.passAfter(0)
			}
		}
	}
}

func forgetABrokenSource(s *stage) {
	daily{good: 6}.once(listing(0))(s)
	s.skipMessage()
	s.now = s.now.Add(2 * time.Hour)
	testkit.Must(action.Forget(s.t.Context(), s.Fleet, s.source, nil))
	s.passAfter(15 * time.Minute)
}

// The job takes 8 hours as a rule, or its duration would be the first news.
func fallSilent(s *stage) {
	s.now = lastRunEnds.Add(16 * time.Hour)
	s.beat(s.start(), crawl.Heartbeat{Phase: "details", Detail: "page 17"})
	passesAfter(6*time.Hour+time.Minute, 15*time.Minute)(s)
}

func beRefusedWhileRunning(s *stage) {
	s.now = lastRunEnds.Add(crawl.Day - 5*time.Minute)
	run := s.start()
	check := func(wait time.Duration, refused int64) {
		s.now = s.now.Add(wait)
		s.beat(run, crawl.Heartbeat{Totals: &crawl.Figures{Items: new(int64(0)), Requests: &refused, Statuses: map[string]int64{"403": refused}}})
		s.passAfter(0)
	}
	check(30*time.Second, 70)
	check(75*time.Second, 70+247)
}

// The job is hourly and too young for a limit on its duration, or the run that hangs would be the news.
func skipThreeRuns(s *stage) {
	for range 7 {
		s.scrape()
		s.now = s.now.Add(time.Hour)
	}
	s.beat(s.start(), crawl.Heartbeat{})
	for range 3 {
		s.now = s.now.Add(time.Hour)
		s.save(crawl.Run{ID: s.newID(), Source: s.source, Status: crawl.Skipped, StartedAt: s.now, FinishedAt: s.now})
		s.passAfter(0)
	}
}

func crashSixTimes(s *stage) {
	crashes := func(count int) {
		for range count {
			s.now = s.now.Add(time.Minute)
			s.scrape(taking(time.Second), func(d *draft) { crash(&d.Run) })
		}
		s.passAfter(time.Minute)
	}
	crashes(2)
	s.skipMessage() // that its runs fail
	crashes(4)
}

func leaveDaysOut(s *stage) {
	for _, days := range []crawl.Days{{From: "2026-11-01", To: "2026-12-09"}, {From: "2026-12-13", To: "2026-12-27"}} {
		s.scrape(func(d *draft) { d.Coverage = []crawl.Days{days} })
		s.now = s.now.Add(time.Hour)
	}
	passesAfter(0, 15*time.Minute)(s)
}

const twoSinks = "[sources.filings.sinks.local]\ntable = 'filings'\n[sources.filings.sinks.warehouse]\ntable = 'copy'"

func loseWrites(s *stage) {
	s.sql(`CREATE TABLE filings AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 1200) SELECT id FROM n`)
	s.sql(`CREATE TABLE copy AS SELECT id FROM filings WHERE id > 12`)
	daily{}.twice()(s)
}

func insertABadRow(s *stage) {
	s.sql(`INSERT INTO crawl_runs (run_id, source, started_at, status, items) VALUES ('nightly-42', 'products', '27/12/2026 06:30', 'ok', 1200)`)
	s.passAfter(15 * time.Minute)
}

// The job fetches only what is new. One item with no price is too little for null_share, and enough for the gate.
func holdADoubtfulRun(s *stage) {
	onlyNew := func(d *draft) { d.items = d.items[(20+d.day)*5:][:3+d.day&1] }
	usualJob(onlyNew).once(func(d *draft) { d.items = d.items[:1] }, lacking(1, "price"))(s)
	result := testkit.Must(s.Gate(s.t.Context(), s.source, 0))
	testkit.Check(s.t, action.NoteGate(s.t.Context(), s.Fleet, &report.GateAnswer{GateResult: *result}))
	s.passAfter(15 * time.Minute)
}
