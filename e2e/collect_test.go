package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"crawlwatch/examples/shop"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func itemLines(count int) string {
	var lines strings.Builder
	for n := range count {
		fmt.Fprintf(&lines, "{\"url\":\"/p/%d\",\"price\":1}\n", n)
	}
	return lines.String()
}

func daysAgo(days int) time.Time { return time.Now().UTC().Truncate(crawl.Day).AddDate(0, 0, -days) }

func (s *site) writeAt(at time.Time, name, content string) {
	check(s.t, os.Chtimes(s.write(name, content), at, at))
}

func itemsOf(runs []crawl.Run) (items []*int64) {
	for _, run := range runs {
		items = append(items, run.Items)
	}
	return items
}

// scrapyLog is that of a crawl of a minute. With fewer than 0 items it has no end.
func scrapyLog(start time.Time, items int) string {
	const layout = "2006-01-02 15:04:05"
	began, ended := start.Local().Format(layout), start.Add(time.Minute).Local().Format(layout)
	log := began + " [scrapy.utils.log] INFO: Scrapy 2.8.0 started (bot: shop)\n" + began + " [scrapy.core.engine] INFO: Spider opened\n"
	if items < 0 {
		return log
	}
	return log + fmt.Sprintf("%s [scrapy.statscollectors] INFO: Dumping Scrapy stats:\n"+
		"{'downloader/request_count': 7,\n 'finish_reason': 'finished',\n 'item_scraped_count': %d}\n"+
		"%[1]s [scrapy.core.engine] INFO: Spider closed (finished)\n", ended, items)
}

// watchAnother makes the first pass, after which new runs are news.
func (s *site) watchAnother() {
	s.record(1, "another --items 1")
	s.quiet(1)
}

func TestCollectThenBacktest(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.watchAnother()
		for day := 1; day <= 250; day++ {
			count := 40
			if day == 200 || day == 201 {
				count = 0
			}
			s.write("out/products-"+daysAgo(day-1).Format(time.DateOnly)+".jl", itemLines(count))
		}
		s.writeAt(daysAgo(1), "out/products-"+daysAgo(0).Format(time.DateOnly)+".jl", itemLines(40))
		const collect = "crawl-ingest collect --source products --feed out/*.jl*"
		contains(t, s.ok(collect), "Collected 250 runs, "+daysAgo(249).Format(time.DateOnly))
		contains(t, s.ok("crawl-checker backtest"), daysAgo(200).Format(time.DateOnly), "volume collapsed", "recovered after 2d", "1 finding")
		equal(t, s.latest("products").Nulls, map[string]int{"url": 0, "price": 0})
		s.quiet(1) // last year's fault is no news

		s.ok("crawl-checker prune")
		s.ok("sh -c", "gzip out/*1.jl && touch out/*2.jl")
		contains(t, s.ok(collect), "Collected 0 runs; 250 already there")
		contains(t, s.ok("crawl-checker backtest"), "250 runs")
	})
}

func TestCollectFromCronTellsWhatIsNew(t *testing.T) {
	s := newSite(t)
	s.watchAnother()
	for hours, items := range map[int]int{3: 40, 2: 0, 1: 40} {
		s.writeAt(time.Now().Add(-time.Duration(hours)*time.Hour), "out.jl."+fmt.Sprint(hours), itemLines(items))
	}
	contains(t, s.command("crawl-ingest collect --source a --feed out.jl.*").exits(0).err.String(), "3 runs timed by a modification time")
	s.tells("volume", "0 items")
}

func TestCollectLeavesARunningJob(t *testing.T) {
	s := newSite(t)
	const collect = "crawl-ingest collect --source a --feed out"
	hourAgo := time.Now().Add(-time.Hour)
	s.write("out/a.jl", itemLines(3))
	contains(t, s.ok(collect), "Collected 0 runs; 1 left for next time")

	writer := s.command("sh -c", "exec >>out/a.jl; echo open >&2; "+untilGo).start().awaitOutput("open")
	s.writeAt(hourAgo, "out/a.jl", itemLines(4))
	contains(t, s.ok(collect), "Collected 0 runs; 1 left for next time")
	s.write("go", "")
	writer.exits(0)
	contains(t, s.ok(collect), "Collected 1 run")
	equal(t, itemsOf(s.runs("a")), []int{4})
}

func TestCollectDoesNotDoubleAWrappedRun(t *testing.T) {
	s := newSite(t)
	s.wrap("a --feed out/a.jl", `mkdir out; echo '{"a":1}' >out/a.jl`).exits(0)
	contains(t, s.ok("crawl-ingest collect --source a --feed out/*.jl"), "Collected 0 runs; 1 already there")
}

func TestCollectPairsFeedsWithLogs(t *testing.T) {
	s := newSite(t)
	for day := 3; day <= 5; day++ {
		start := daysAgo(day).Add(6 * time.Hour)
		s.write("logs/crawl_"+start.Format("20060102")+".log", scrapyLog(start, day))
		s.writeAt(start.Add(time.Minute), "out/"+start.Format(time.DateOnly)+"/part.jl", itemLines(day))
	}
	const collect = "crawl-ingest collect --source a --feed out/* --log-file logs/*"
	contains(t, s.ok(collect), "Collected 3 runs")
	run := s.latest("a")
	equal(t, []any{run.StartedAt, run.Took(), run.Items, run.Requests, run.Profiled}, []any{daysAgo(3).Add(6 * time.Hour), "1m", 3, 7, true})

	s.ok("sh -c", "rm logs/$(ls logs | head -1); rm -r out/$(ls out | tail -1)")
	contains(t, s.ok(collect), "Collected 0 runs; 3 already there")
}

func TestCollectALogOfManyCrawlsAsItIsRotated(t *testing.T) {
	s := newSite(t)
	s.write("shop.log", scrapyLog(daysAgo(5), 50)+scrapyLog(daysAgo(4), -1)+scrapyLog(daysAgo(3), 30))
	contains(t, s.ok("crawl-ingest collect --source a --log-file shop.log*"), "Collected 3 runs")
	runs := s.runs("a")
	equal(t, []any{itemsOf(runs), runs[1].Status}, []any{[]any{30, nil, 50}, "failed"})

	s.ok("sh -c", "mv shop.log shop.log.1; gzip shop.log.1")
	s.write("shop.log", scrapyLog(daysAgo(2), 20)+scrapyLog(time.Now(), -1))
	contains(t, s.ok("crawl-ingest collect --source a --log-file shop.log*"), "Collected 1 run", "3 already there", "1 left for next time")
}

func TestCollectStoresNothingUnderAWrongSetting(t *testing.T) {
	s := newSite(t)
	for day := 3; day <= 5; day++ {
		s.write(daysAgo(day).Format("20060102.json"), `{"cars":[{"a":1},{"a":2}],"vans":[{"a":1},{"a":2},{"a":3}]}`)
	}
	const collect = "crawl-ingest collect --source a --feed 2*.json"
	contains(t, s.fails(1, collect), "left out 3 runs", "feed_key", "'cars'", "'vans'")
	contains(t, s.ok(collect+" --feed-key vans"), "Collected 3 runs")

	s.write(daysAgo(2).Format("20060102.json"), `{"vans": oops}`)
	contains(t, s.command(collect+" --feed-key vans").exits(0).err.String(), "stored 1 run that could not be read")
	equal(t, []any{itemsOf(s.runs("a")), len(s.latest("a").Blind)}, []any{[]any{nil, 3, 3, 3}, 1})

	contains(t, s.fails(1, "crawl-ingest collect --source a --feed none/*.json"), "no file matches none/*.json")
	contains(t, s.fails(2, "crawl-ingest collect --source a --feed a.json b.json"), "put a glob in quotes")
	contains(t, s.fails(2, "crawl-ingest collect --feed a.json"), "--source is required")
}

func TestCollectGitHistory(t *testing.T) {
	s := newSite(t)
	testkit.Need(t, "git", "the package git")
	commit := func(day int, script string) {
		s.with("GIT_AUTHOR_DATE="+daysAgo(day).Format(time.RFC3339)).ok("sh -c",
			"cd repo && "+script+" && git add -A && git -c user.name=scraper -c user.email=scraper@example.com commit -qm data")
	}
	s.ok("git init -q repo")
	for i, day := range []int{90, 89, 88, 87, 86, 85, 84, 83, 50, 49} {
		s.write("repo/old.jl", itemLines(40+i))
		commit(day, "true")
	}
	commit(48, "mkdir data && git mv old.jl 'data/new é.jl'")
	commit(47, "echo text >README")
	commit(46, "rm data/*")
	s.write("repo/data/new é.jl", itemLines(41))
	commit(45, "true")

	const collect = "crawl-ingest collect --source a --git"
	contains(t, s.ok(collect, "repo/data/new é.jl"), "Collected 12 runs", "set max_age")
	equal(t, itemsOf(s.runs("a"))[:4], []int{41, 0, 49, 48})
	equal(t, s.latest("a").FinishedAt, daysAgo(45))
	// The month with no commit is not called a missed run.
	contains(t, s.ok("crawl-checker backtest"), "volume collapsed", "!stale", "1 finding")

	s.ok("git clone -q --bare repo bare")
	contains(t, s.ok(collect, "bare/data/new é.jl"), "Collected 0 runs; 12 already there")
	contains(t, s.fails(1, collect, "repo/data"), "it is a folder")
	contains(t, s.fails(1, collect, "repo/other.jl"), "no commit has this file")
	contains(t, s.with("GIT_CEILING_DIRECTORIES="+filepath.Dir(s.dir), "LC_ALL=C").fails(1, collect, "a.jl"), "not a git repository")
}

func TestCollectScrapyd(t *testing.T) {
	s := newSite(t)
	scrapy := forkedScrapy(t)
	store, url := openShop(t)
	// This is how Scrapyd starts a job.
	job := func(name string) {
		s.write("logs/shop/products/"+name+".log", "")
		s.with("PYTHONDONTWRITEBYTECODE=1").ok(scrapy, "runspider", testdata("spider.py"), "-a", "url="+url,
			"-s", "LOG_FILE=logs/shop/products/"+name+".log", "-o", "items/shop/products/"+name+".jl")
	}
	const collect = "crawl-ingest collect --scrapyd ."
	job("first")
	contains(t, s.ok(collect), "Collected 1 run")
	equal(t, []any{counts(s.latest("products")), s.latest("products").Profiled}, []any{[]int{60, 0, 0, 63}, true})
	s.quiet(1)
	store.Break(shop.RenamedClass)
	job("second")
	contains(t, s.ok(collect), "Collected 1 run", "1 already there")
	s.tells("products: volume collapsed")

	start := time.Now().Add(-time.Hour)
	s.write("logs/shop/news/third.log", scrapyLog(start, -1))
	contains(t, s.ok(collect), "Collected 0 runs", "1 left for next time")
	s.writeAt(start, "logs/shop/news/third.log", scrapyLog(start, -1))
	contains(t, s.ok(collect), "Collected 1 run")
	equal(t, s.latest("news").Reason, "interrupted")
	contains(t, s.ok(collect), "Collected 0 runs; 3 already there")
	s.write("logs/shop/news/third.log", scrapyLog(start, 9)) // it had only been silent
	s.ok(collect)
	equal(t, []any{itemsOf(s.runs("news")), s.latest("news").Status}, []any{[]int{9}, "ok"})

	s.write("logs/blog/news/fourth.log", scrapyLog(start, 5))
	s.ok(collect)
	equal(t, itemsOf(s.runs("blog/news")), []int{5})
	equal(t, itemsOf(s.runs("news")), []int{9})
	equal(t, len(s.runs("shop/news")), 0)
	contains(t, s.fails(1, "crawl-ingest collect --scrapyd logs"), "name the folder that holds")
}

func TestCollectAfterARename(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		for _, day := range []int{402, 401, 400, 4, 3} {
			s.write("out/a-"+daysAgo(day).Format("20060102.jl"), itemLines(40))
		}
		s.write("shop.log", scrapyLog(daysAgo(9), 40)+scrapyLog(daysAgo(8), -1))
		const feeds = "crawl-ingest collect --feed out/* --source"
		const logs = "crawl-ingest collect --log-file *.log --source"
		s.ok(feeds, "shop")
		s.ok(logs, "shop")
		s.pass()
		s.ok("crawl-checker prune")
		s.ok("crawl-checker rename shop store")
		s.ok("sh -c", "gzip out/*")
		contains(t, s.ok(feeds, "store"), "Collected 0 runs; 5 already there")
		contains(t, s.ok(logs, "store"), "Collected 0 runs; 2 already there")

		// The late end of a crawl replaces its presumed one, and another file is new even with the same time and items.
		s.write("shop.log", scrapyLog(daysAgo(9), 40)+scrapyLog(daysAgo(8), 41))
		contains(t, s.ok(logs, "store"), "Collected 1 run")
		s.write("out/b-"+daysAgo(3).Format("20060102.jl"), itemLines(40))
		contains(t, s.ok(feeds, "store"), "Collected 1 run", "5 already there")
		equal(t, itemsOf(s.runs("store"))[:5], []int{40, 40, 40, 41, 40})
		contains(t, s.ok("crawl-checker backtest"), "8 runs")
		contains(t, s.ok(feeds, "another"), "Collected 6 runs")
	})
}

func TestImportAfterARename(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const rows = `{"finished_at":"2020-01-01T06:00:00.123456789+02:00","items":5,"nulls":{}}
			{"finished_at":"2020-01-02","duration_sec":1.5,"items":5,"nulls":{"price":1},"statuses":{"429":2}}
			{"started_at":"2020-01-03","status":"failed"}
			{"finished_at":"2020-01-04","items":5}` + "\n"
		const importAs = "crawl-ingest import runs.jsonl --source"
		s.write("runs.jsonl", rows)
		s.ok(importAs, "shop")
		s.ok("crawl-checker rename shop store")
		contains(t, s.ok(importAs, "store"), "Imported 0 runs; 4 already there")

		s.write("runs.jsonl", rows+`{"finished_at":"2020-01-04","items":6}
			{"finished_at":"2020-01-05","items":5}`)
		s.pass()
		contains(t, s.ok(importAs, "store"), "Imported 2 runs; 4 already there")
		s.pass()
		s.ok("crawl-checker prune")
		s.ok("crawl-checker rename store mall")
		s.ok(importAs, "mall")
		contains(t, s.ok("crawl-checker backtest"), "6 runs")
	})
}

func TestCollectToAServer(t *testing.T) {
	s := newSite(t)
	s.watchAnother()
	_, url := s.serve("crawl-ingest serve")
	for day, items := range map[int]int{5: 40, 4: 0, 3: 40} {
		s.write(daysAgo(day).Format("20060102.jl"), itemLines(items))
	}
	for range 2 {
		s.otherHost().with("CRAWLWATCH_DB=").ok("crawl-ingest collect --source a --feed 2*.jl --server", url)
	}
	equal(t, itemsOf(s.runs("a")), []int{40, 0, 40})
	s.quiet(1)
}

func TestRecordAJobThatHasEnded(t *testing.T) {
	s := newSite(t)
	start := time.Now().Add(-time.Hour).UTC().Truncate(time.Second)
	s.write("out.jl", itemLines(4)+`{"url":"/p/x"}`)
	s.write("job.log", scrapyLog(daysAgo(2), 50)+scrapyLog(start, 5))
	s.record(1, "a --feed out.jl --log-file job.log --errors 2")
	run := s.latest("a")
	equal(t, []any{counts(run), run.Nulls["price"], run.StartedAt, run.Took()}, []any{[]int{5, 2, 0, 7}, 1, start, "1m"})
	contains(t, s.ok("crawl-checker show", run.ID), "JSON Lines, an item on each line")

	s.writeAt(daysAgo(2), "out.jl", itemLines(50))
	s.record(1, "stale --feed out.jl --log-file job.log")
	equal(t, s.latest("stale").Items, 0)
	contains(t, s.latest("stale").Blind["feed"], "5 items were reported, but this run wrote nothing")

	s.write("job.log", scrapyLog(start, -1))
	s.record(1, "crashed --log-file job.log")
	equal(t, s.latest("crashed").Status, "failed")
	s.record(1, "forgiven --log-file job.log --status ok")
	equal(t, s.latest("forgiven").Status, "ok")

	contains(t, s.command("crawl-ingest record --source b --log-file none.log").exits(0).err.String(), "none.log")
	equal(t, []any{s.latest("b").Items, len(s.latest("b").Blind)}, []any{nil, 1})
	s.ok("sh -c", "crawl-ingest record --source piped --feed - <out.jl")
	equal(t, s.latest("piped").Items, 50)
}
