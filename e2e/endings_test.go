package e2e

import (
	"testing"

	"crawlwatch/internal/rig"
)

func TestScrapyEndsBadlyAndExitsZero(t *testing.T) {
	t.Parallel()
	closedPort, err := rig.FreeAddress()
	check(t, err)
	for name, c := range map[string]struct {
		args         []string
		reason, note string
	}{
		"a refused upload":      {[]string{"-s", `FEEDS={"ftp://user:pw@` + closedPort + `/products.jl": {"format": "jl"}}`}, "output_lost", " (ConnectionRefusedError"},
		"a full disk":           {[]string{"-o", "/dev/full:jl"}, "output_lost", "No space left on device"},
		"an unwritable folder":  {[]string{"-O", "/proc/products.jl"}, "output_lost", "could not store its output: FileNotFoundError"},
		"an unknown storage":    {[]string{"-s", `FEEDS={"nowhere://products.jl": {"format": "jl"}}`}, "output_lost", "Unknown feed storage scheme"},
		"a failed last commit":  {[]string{"-a", "fault=commit"}, "output_lost", "Scraper close failure"},
		"broken start requests": {[]string{"-a", "fault=start"}, "interrupted", "start requests"},
	} {
		t.Run(name, func(t *testing.T) {
			own := receiver(t, nil)
			s := newSite(t).with("HEARTBEAT_URL=" + own.URL)
			s.config("[defaults]\nalert_after = 1")
			_, url := openShop(t)
			s.scrapy(url, c.args...).exits(0)
			run := s.latest("products")
			equal(t, []any{run.Status, run.Reason, len(own.Take())}, []any{"failed", c.reason, 0})
			s.tells(map[string]string{"output_lost": "products: output was lost", "interrupted": "products: run was interrupted"}[c.reason], c.note)
		})
	}
}

func TestASpidersOwnReasonIsQuoted(t *testing.T) {
	s := newSite(t)
	_, url := openShop(t)
	s.record(3, "products --items 60")
	s.quiet(1)
	s.scrapy(url, "-a", "fault=quota").exits(0)
	equal(t, s.latest("products").Status, "ok")
	s.record(1, "products --items 60")
	s.tells("volume collapsed, and has since recovered", "finish_reason was quota_used_up")
}

func TestAPipelineBeginsToDropItems(t *testing.T) {
	s := newSite(t)
	_, url := openShop(t)
	s.config("[defaults]\ndisable = ['volume']")
	s.record(2, "products --items 60 --dropped 0")
	s.scrapy(url).exits(0)
	s.scrapy(url, "-a", "fault=drop").exits(0)
	s.quiet(1)
	s.scrapy(url, "-a", "fault=drop").exits(0)
	contains(t, s.ok("crawl-checker show", s.latest("products").ID), "dropped", "15  (from Scrapy stats)", "it usually drops 0%")
	s.tells("products: items are being dropped", "15 of 60 items dropped (25%)", "no stock level")
}

func TestCrawleeEndsEarlyAndExitsZero(t *testing.T) {
	s := newSite(t)
	needNodeModule(t, "@crawlee/cheerio")
	_, url := openShop(t)
	for fault, note := range map[string]string{"exit": "never its end", "interrupt": "Pausing..."} {
		s.with("FAULT="+fault).crawlee("a", url).exits(0)
		run := s.latest("a")
		equal(t, run.Outcome(), "failed (interrupted)")
		contains(t, run.Notes, note)
	}
}

func TestARunThatFailedOrWorkedIsNeverSkipped(t *testing.T) {
	s := newSite(t)
	s.config("[defaults]\nretry_backoff = '0s'\nskip_pattern = 'already running'")
	for script, want := range map[string]string{
		"echo event=skip url=/p/7 reason=duplicate; exit 1":            "failed",
		"echo Scraped: why event=skip matters; exit 1":                 "failed",
		"crawl-ingest run --source inner -- echo event=skip; exit 1":   "failed",
		"echo already running; exit 1":                                 "failed",
		"echo event=skip url=/p/7 reason=duplicate":                    "ok",
		"echo event=skip id=1; echo event=skip id=2":                   "ok",
		"echo event=skip; echo event=stats items=4":                    "ok",
		"echo event=skip; echo event=fetch status=200":                 "ok",
		`echo Scraped: why event=skip matters; echo '{"a":1}' >out.jl`: "ok",
		"echo event=skip reason=locked":                                "skipped",
		"echo already running":                                         "skipped",
	} {
		_ = s.wrap("a --retries 1 --feed out.jl", script).Run()
		run := s.latest("a")
		equal(t, []any{script, run.Status, len(run.Attempts) == 2}, []any{script, want, want == "failed"})
	}
}
