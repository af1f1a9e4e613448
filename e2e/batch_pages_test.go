package e2e

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"crawlwatch/checker/report"
)

// shardOfGoods is one part of a crawl of the source shop. Its price is as for goods, and "#.5" if it is empty.
type shardOfGoods struct {
	number       int
	price, flags string
}

// shardsOfGoods are healthy ones.
func shardsOfGoods(numbers ...int) (shards []shardOfGoods) {
	for _, number := range numbers {
		shards = append(shards, shardOfGoods{number: number})
	}
	return shards
}

// crawlGoods records shards of 60 items side by side, and returns their ids.
func (s *site) crawlGoods(hoursAgo int, flags string, shards ...shardOfGoods) (ids []string) {
	start := time.Now().Add(-time.Duration(hoursAgo)*time.Hour - 6*time.Minute)
	for i, shard := range shards {
		items := strings.ReplaceAll(goods(hoursAgo, cmp.Or(shard.price, "#.5")), "/p/", fmt.Sprintf("/p/%d/", shard.number))
		feed := fmt.Sprintf("s%d.jsonl", shard.number)
		s.write(feed, items)
		end := start.Add(5*time.Minute + time.Duration(i)*time.Second)
		ids = append(ids, s.record(1, fmt.Sprintf("shop --errors 1 --feed %s --started-at %s --finished-at %s %s %s",
			feed, start.Format(time.RFC3339), end.Format(time.RFC3339), flags, shard.flags)))
	}
	return ids
}

// crawlGoodsWell records five hourly crawls of three shards, and returns the ids of the last.
func (s *site) crawlGoodsWell(untilHoursAgo int) (ids []string) {
	for hours := untilHoursAgo + 4; hours >= untilHoursAgo; hours-- {
		ids = s.crawlGoods(hours, "", shardsOfGoods(1, 2, 3)...)
	}
	return ids
}

func TestPagesShowACrawlAsOne(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	good := s.crawlGoodsWell(2)
	address := s.dashboard()
	s.crawlGoods(1, "", shardOfGoods{number: 1, price: "null"}, shardOfGoods{number: 2}, shardOfGoods{number: 3})
	bad := s.crawlGoods(0, "--batch <b>night</b>", shardOfGoods{number: 1, price: "null"}, shardOfGoods{number: 2}, shardOfGoods{number: 3})
	s.tells("price missing in 60 of 180 items")

	contains(t, b.open(address), "180 / 180 3 parts")
	b.open(address + "/source?name=shop")
	contains(t, b.text("#problems"), "See run "+bad[2])
	contains(t, b.eval("document.querySelector('#first-bad').innerHTML"), "/run?id="+good[2])
	equal(t, b.eval("document.querySelectorAll('.chart a').length"), "7")
	contains(t, b.eval("document.querySelector('.chart a:last-of-type').textContent"), "180, expected at least 90; 3 parts")
	contains(t, b.text("#first-bad"), "The first bad crawl", "items 180 180", "Last good crawl")
	contains(t, b.text("#fields"), "in the crawl that ended", "number 66.7%", "from 10.5 to 69.5")
	equal(t, b.eval("document.querySelectorAll('#runs .crawl').length"), "7")
	contains(t, b.text("#runs"), "price is missing · 3 parts 180 3 – 5m 2s feed=s1.jsonl ended well 60 1 – 5m feed=s2.jsonl")

	contains(t, b.follow("#runs .member a"), "run "+bad[0]+" its crawl is bad", "A part of the crawl <b>night</b>")
	contains(t, b.text("#parts [aria-current]"), "feed=s1.jsonl")
	contains(t, b.text("#figures"), "items 180 180", "Last good crawl", "parts 3 3", `of one part, "feed=s1.jsonl"`)
	contains(t, b.text("#items"), "0% are gone", "/p/1/", "price", "missing")
	contains(t, b.open(address+"/field?source=shop&name=price"), "Last good crawl", "filled 100% 66.7%", "from the crawl that ended", "/p/1/")

	contains(t, words(s.ok("crawl-checker show", bad[1])), "part feed=s2.jsonl", "with 180 items in 3 parts",
		"feed=s1.jsonl "+bad[0]+" ok 60", "THIS CRAWL", "price number 60 (33.3%)", "10.5 to 69.5, median 39.5", "rough estimates")
	diff := decode[report.Diff](t, s.ok("crawl-checker diff shop --json --run", bad[1]))
	equal(t, []any{diff.Run.ID, *diff.Run.Items, diff.Run.Parts, diff.Good.ID, *diff.Good.Items, diff.Items.Gone},
		[]any{bad[2], int64(180), 3, good[2], int64(180), 0.0})
	contains(t, diff.Items.Examples[0].Item, "/p/1/")
	contains(t, words(s.ok("crawl-checker runs shop")), "CRAWL PART", "<b>night</b> feed=s1.jsonl", good[2]+" feed=s2.jsonl")
	contains(t, s.ok("crawl-checker backtest shop"), "shop: 7 crawls", "0 to 180 items")
	contains(t, s.ok("crawl-checker suggest shop"), "Over 7 crawls", "usually has 180 items")
	contains(t, s.ok("crawl-checker accept shop --run", bad[0]), bad[0]+" with its crawl (180 items in 3 parts) is the new normal", "!Still")
	contains(t, s.ok("crawl-checker accept shop"), "is already accepted")
}

func TestPagesNameFailedMissingAndAwaitedParts(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	s.crawlGoodsWell(5)
	address := s.dashboard()
	failed := s.crawlGoods(4, "", shardOfGoods{number: 1}, shardOfGoods{number: 2, flags: "--status failed"}, shardOfGoods{number: 3})
	s.crawlGoods(3, "", shardsOfGoods(1, 2, 3)...)
	s.crawlGoods(2, "", shardsOfGoods(1, 3)...)
	s.crawlGoods(1, "", shardsOfGoods(1, 3)...)
	awaited := s.crawlGoods(0, "", shardsOfGoods(2)...)[0]

	contains(t, b.open(address), "a part is missing", "A new crawl has 1 of its usual 3 parts")
	b.open(address + "/source?name=shop")
	contains(t, b.text("#awaited"), "Not judged yet", "without feed=s1.jsonl, feed=s3.jsonl. The rest is awaited until")
	contains(t, b.text("#runs"), "awaiting the rest until", "feed=s1.jsonl awaited", "a part is missing · 2 of its usual 3 parts",
		"feed=s2.jsonl missing", "a part failed · 3 parts 180 3", "feed=s2.jsonl failed 60")
	equal(t, b.eval("document.querySelectorAll('.chart a').length"), "9")
	equal(t, b.eval("document.querySelector('.chart .low').getAttribute('d').split('M').length - 1"), "2")

	contains(t, b.open(address+"/run?id="+awaited), "not judged yet", "feed=s3.jsonl awaited", "!are gone", "!Last good")
	contains(t, b.open(address+"/run?id="+failed[0]), "its crawl is bad", "feed=s2.jsonl failed", "items 180 180", "errors 3 3")
	contains(t, s.ok("crawl-checker diff shop --run", awaited), "not compared: the crawl is not complete yet")
	contains(t, s.fails(1, "crawl-checker accept shop --run", awaited), "accept it once it is judged")
	contains(t, s.fails(1, "crawl-checker accept shop --run", failed[0]), "has failed in run "+failed[1])
	contains(t, s.ok("crawl-checker status --json"), `"parts":2`, `"waiting":{`, `"usual_parts":3`)

	s.crawlGoods(0, "", shardsOfGoods(1, 3)...)
	contains(t, b.open(address+"/source?name=shop"), "ok · 3 parts", "!awaited", "!awaiting")
}

func TestMessagesAndPagesFollowAPartThatGoesAndIsTriedAgain(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	s.crawlGoodsWell(4)
	address := s.dashboard()
	s.crawlGoods(3, "", shardsOfGoods(1, 3)...)
	s.crawlGoods(2, "", shardsOfGoods(1, 3)...)
	s.tells("shop: a part is missing", "2 of its usual 3 parts, without feed=s2.jsonl")

	tried := s.crawlGoods(1, "--batch last", shardOfGoods{number: 1}, shardOfGoods{number: 2, flags: "--status failed"}, shardOfGoods{number: 3})[1]
	s.crawlGoods(0, "--batch last", shardsOfGoods(2)...)
	s.tells("recovered", "3 parts")
	b.open(address + "/run?id=" + tried)
	contains(t, b.text("#parts"), "An earlier try of a part of the crawl last", "ok · 3 parts 180",
		"feed=s2.jsonl failed, tried again 60 1 – 5m 1s feed=s2.jsonl ended well")
}

func TestACrawlStandsOnOnePageOfRuns(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	post := s.poster()
	for hours := 12; hours > 0; hours-- {
		for part := range 9 {
			end := time.Now().Add(-time.Duration(hours)*time.Hour + time.Duration(part)*time.Second)
			post("runs", `{"source":"shop","items":50,"batch":"b%d","finished_at":%q}`, hours, end.Format(time.RFC3339))
		}
	}
	post("runs", `{"source":"shop","items":50,"status":"skipped"}`) // which moves the end of the page into a crawl
	address := s.dashboard()
	b.open(address + "/runs?source=shop")
	equal(t, strings.Count(b.text("#runs"), "9 parts 450"), 10)
	equal(t, strings.Count(b.follow("[rel=next]"), "9 parts 450"), 2)
	b.follow(".member a")
	equal(t, b.eval("document.querySelectorAll('#parts .member').length"), "9")
}

func TestPagesTellWhatWasAddedReportedOrCutShort(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	post := s.poster()
	lines := strings.SplitAfter(goods(0, "#.5"), "\n")
	for hours := 4; hours >= 0; hours-- {
		end := time.Now().Add(-time.Duration(hours) * time.Hour)
		s.write("all.jsonl", strings.Join(lines[:60-10*hours], ""))
		s.record(1, "archive --feed all.jsonl --finished-at "+end.Format(time.RFC3339))
		post("runs", `{"source":"upsert","items":12,"reported_items":900,"nulls":{"price":0},"finished_at":%q}`, end.Format(time.RFC3339))
		minutes := min(60, 6+60*hours)
		post("runs", `{"source":"worker","items":%d,"slice_sec":3600,"started_at":%q,"finished_at":%q}`,
			minutes, end.Add(-time.Duration(minutes)*time.Minute).Format(time.RFC3339), end.Format(time.RFC3339))
	}
	address := s.dashboard()
	latestPoint := func(source string) string {
		b.open(address + "/source?name=" + source)
		return b.eval("document.querySelector('.chart a:last-of-type').textContent")
	}

	contains(t, b.open(address), "10 added")
	contains(t, s.ok("crawl-checker status archive --json"), `"added_items":10`, `"parts":null`, `"waiting":null`)
	contains(t, latestPoint("upsert"), ": 900")
	contains(t, b.follow("#runs td a"), "items in the table", "12 of the 900 reported")
	contains(t, latestPoint("worker"), "a short slice")
	contains(t, b.follow("#runs td a"), "This slice was cut short", "!of the crawl")
	contains(t, s.ok("crawl-checker runs"), "worker", "!PART")
}

func TestASmallRunShowsItsOwnFill(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	for run, price := range strings.Fields("1 2 3 4 5 6 8 9 10 11 null") {
		s.write("new.jsonl", fmt.Sprintf(`{"url":"/a/%d","price":%s}`+"\n"+`{"url":"/b/%[1]d","price":7}`+"\n", run, price))
		s.record(1, "news --feed new.jsonl")
	}
	address := s.dashboard()
	contains(t, b.open(address+"/field?source=news&name=price"), "filled 50%")
	contains(t, b.eval("document.querySelector('.chart a:last-of-type').textContent"), "(1 of 10) in the newest items")
}
