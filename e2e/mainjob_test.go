package e2e

import (
	"net/http/httptest"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/examples/shop"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

func openShop(t *testing.T) (*shop.Shop, string) {
	store := &shop.Shop{}
	server := httptest.NewServer(store.Handler())
	t.Cleanup(server.Close)
	return store, server.URL + "/list/1"
}

func (s *site) scrapy(url string, args ...string) *process {
	return s.spider(forkedScrapy(s.t), url, args...)
}

// stoppableScrapy is unbuffered. Otherwise Scrapy loses a TERM that comes while it writes a line:
// its handler logs first, and Python refuses a write within a write.
func (s *site) stoppableScrapy(url string, args ...string) *process {
	return s.with("PYTHONUNBUFFERED=1").spider(freshScrapy(s.t), url, args...)
}

func (s *site) spider(scrapy, url string, args ...string) *process {
	return s.with("PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+testdata("")).
		command("crawl-ingest run --source products --", append([]string{scrapy, "runspider", testdata("spider.py"), "-a", "url=" + url}, args...)...)
}

// crawlee leaves out the optimizing compiler, which costs so short a crawl more than it saves.
func (s *site) crawlee(source, url string) *process {
	return s.command("crawl-ingest run --source "+source+" -- node --no-opt", testdata("node/crawler.mjs"), url)
}

func TestScrapyBreaksSilently(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		store, url := openShop(t)
		crawlWith := func(fault shop.Fault) {
			store.Break(fault)
			s.scrapy(url, "-O", "products.jl").exits(0)
		}
		for range 5 {
			crawlWith(shop.None)
			s.quiet(1)
		}
		equal(t, counts(s.latest("products")), []int{60, 0, 0, 63})

		crawlWith(shop.RenamedClass)
		s.tells("products: volume collapsed", "0 items; expected at least 30 (50% of the median 60)", "list selector", "!recovered")
		for range testkit.Size(10, 1) {
			crawlWith(shop.RenamedClass)
			s.quiet(1)
		}
		crawlWith(shop.None)
		s.tells(`products: recovered from "volume`, "It lasted")

		for fault, says := range map[shop.Fault][]string{
			shop.NoPrices:     {"price missing in 24 of 60 items (40%); the limit", "!http://127.0.0.1", "crawl-checker diff products"},
			shop.RateLimit:    {"12 responses with status 429 in 75 requests; the limit is 0"},
			shop.ServerErrors: {"5 errors for 55 items is 9.1%; the limit is 5%", "responses were 500"},
		} {
			crawlWith(fault)
			s.quiet(3)
			crawlWith(fault)
			s.tells(says...)
			crawlWith(shop.None)
			s.tells("recovered")
		}
	})
}

func TestScrapyPipelineErrorsAndAppendedFeed(t *testing.T) {
	s := newSite(t)
	store, url := openShop(t)
	s.spider(freshScrapy(t), url, "-o", "products.json").exits(0)
	store.Break(shop.NoPrices)
	s.scrapy(url, "-o", "products.json").exits(0)
	equal(t, s.latest("products").Nulls, map[string]int{"name": 0, "price": 24, "url": 0})
	equal(t, s.latest("products").Items, 60)
	s.scrapy(url, "-a", "strict=1").exits(0)
	equal(t, counts(s.latest("products")), []int{36, 24, 0, 63})
}

func TestScrapyStoppedByTermIsInterrupted(t *testing.T) {
	s := newSite(t)
	_, url := openShop(t)
	s.stoppableScrapy(url, "-s", "DOWNLOAD_DELAY=0.2", "-s", "CONCURRENT_REQUESTS=1").start().awaitOutput("Scraped from").signal(syscall.SIGTERM).exits(0)
	run := s.latest("products")
	equal(t, []any{run.Status, run.Reason, run.Notes}, []any{"failed", "interrupted", []string{"Scrapy's finish_reason was shutdown"}})
}

func TestCrawleeLosesPrices(t *testing.T) {
	s := newSite(t)
	needNodeModule(t, "@crawlee/cheerio")
	store, url := openShop(t)
	s.config("[sources.products]\nmax_null_share = { price = '5%%' }")
	crawlWith := func(fault shop.Fault) {
		store.Break(fault)
		s.crawlee("products", url).exits(0)
	}
	crawlWith(shop.None)
	equal(t, counts(s.latest("products")), []int{60, 0, 0, 63})
	crawlWith(shop.NoPrices)
	s.quiet(1)
	crawlWith(shop.NoPrices)
	s.tells("price missing in 24 of 60 items")
	crawlWith(shop.RenamedClass)
	s.tells("volume collapsed")
}

func TestKilledWrapper(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		kill := func(host *site) {
			wrapper := host.wrap("a", "sleep 600").start()
			await(t, "a pulse", func() bool {
				runs := s.runs("a")
				return len(runs) > 0 && runs[0].Status == crawl.Running && len(sql(t, s.db, "SELECT 1 FROM crawl_heartbeats WHERE pulse_at > 0 AND run_id = '"+runs[0].ID+"'")) == 1
			})
			check(t, syscall.Kill(-wrapper.Process.Pid, syscall.SIGKILL))
			wrapper.exits(-1)
		}
		kill(s)
		s.quiet(1)
		equal(t, s.latest("a").Reason, "killed")
		contains(t, s.ok("crawl-checker status"), "pending", "killed")

		// On another host only the pulse can tell, and only once it has been seen stopped twice.
		remote := s.otherHost()
		kill(remote)
		s.quiet(2)
		equal(t, s.latest("a").Status, "running")
		sql(t, s.db, "UPDATE crawl_heartbeats SET pulse_at = pulse_at - 600000000")
		s.quiet(1)
		s.tells("run was killed", "2 runs in a row")

		s.ok("crawl-ingest record --source a --run-id", s.latest("a").ID)
		s.tells("runs that it rested on have changed", "!recovered")
	})
}

func TestHungAndNeverStarted(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[sources.stuck]\nmax_silence = '10m'\nmax_age = '10m'\n[sources.absent]\nmax_age = '40m'")
		wrapper := s.wrap("stuck", "echo event=phase phase=login; until [ -e go ]; do sleep 0.05; done").start()
		s.awaitRun("stuck", crawl.Running)
		await(t, "the phase", func() bool { return len(sql(t, s.db, "SELECT 1 FROM crawl_heartbeats WHERE phase = 'login'")) == 1 })
		s.quiet(1)
		s.tells("stuck: hung", "alive but has made no progress in phase login", "!killed")
		s.quiet(2) // stale is firing too, and is no news
		s.tells("absent: stale, never started", "the limit is 40m")
		contains(t, s.ok("crawl-checker status"), "FIRING, running", "never started")
		s.write("go", "")
		wrapper.exits(0)
		s.now = time.Now().Add(-15 * time.Minute)
		s.tells(`stuck: recovered from "hung`)
	})
}

func TestSlackDown(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(3, "a --items 100")
		s.quiet(1)
		s.slack.Outage(&rig.Reply{Status: 500, Body: "rollup_error"})
		s.record(1, "a --items 0")
		contains(t, s.failedPass(1), "rollup_error")
		s.record(1, "a --items 100")
		s.failedPass(1)
		contains(t, s.ok("crawl-checker status"), "channel webhook is failing")
		s.slack.Outage(nil)
		messages := s.pass()
		equal(t, len(messages), 2)
		contains(t, messages[0], "volume collapsed")
		contains(t, messages[1], "recovered")
		s.quiet(1)
	})
}

func TestDrill(t *testing.T) {
	t.Parallel()
	output, err := exec.Command("go", "run", "crawlwatch/examples/drill").CombinedOutput()
	contains(t, string(output), "products: volume collapsed", `products: recovered from "volume`, "price has changed scale", `recovered from "price has changed scale"`)
	check(t, err)
	equal(t, strings.Count(string(output), "dead-man pings 1"), 12)
}
