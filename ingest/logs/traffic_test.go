package logs

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
)

func traffic(figures crawl.Figures) string {
	return crawl.DescribeCounts(figures.Statuses) + " | " + crawl.DescribeCounts(figures.NetworkErrors)
}

func TestScrapySamplesGiveTheirTraffic(t *testing.T) {
	for name, want := range map[string]string{
		"robots404.log":    "63 × 200 | ",
		"http429.log":      "63 × 200, 12 × 429 | ",
		"http500.log":      "58 × 200, 15 × 500 | ",
		"blocked403.log":   "1 × 403 | ",
		"conn_refused.log": " | 3 × refused",
	} {
		run := read(sample(name), 1<<20, Options{})
		testkit.Equal(t, []string{name, traffic(run.Figures), run.FinishReason}, []string{name, want, "finished"})
	}
}

func TestARefusalBehindAProxyIsTheProxys(t *testing.T) {
	run := read(sample("conn_refused.log"), 1<<20, Options{Proxied: func(*url.URL) bool { return true }})
	testkit.Equal(t, []any{traffic(run.Figures), run.Error.Kind}, []any{" | 3 × proxy", "proxy"})
}

func TestTotalsSoFar(t *testing.T) {
	const at = "2026-09-30 06:30:00 [scrapy."
	const opened = at + "core.engine] INFO: Spider opened\n"
	const ignored = at + "spidermiddlewares.httperror] INFO: Ignoring response <403 http://a/1>: HTTP status code is not handled\n"
	progress := func(pages, items int) string {
		return fmt.Sprintf(at+"extensions.logstats] INFO: Crawled %d pages (at 9 pages/min), scraped %d items (at 0 items/min)\n", pages, items)
	}
	const retried = at + "downloadermiddlewares.retry] DEBUG: Retrying <GET http://a/2> (failed 1 times): 429 Unknown Status\n"
	const crawled = at + "core.engine] DEBUG: Crawled (200) <GET http://a/3> (referer: None)\n"
	const exhausted = retried +
		at + "downloadermiddlewares.retry] ERROR: Gave up retrying <GET http://a/2> (failed 2 times): 429 Unknown Status\n" +
		at + "core.engine] DEBUG: Crawled (429) <GET http://a/2> (referer: None)\n" +
		at + "spidermiddlewares.httperror] INFO: Ignoring response <429 http://a/2>: HTTP status code is not handled\n"
	const scraped = at + "core.engine] DEBUG: Crawled (404) <GET http://a/robots.txt> (referer: None)\n" + crawled +
		at + "core.scraper] DEBUG: Scraped from <200 http://a/3>\n{'a': 1}\n"
	const started = "INFO  CheerioCrawler: Starting the crawler.\n"
	const blocked = "WARN  CheerioCrawler: Reclaiming failed request back to the list or queue. Request blocked - received 403 status code.\n" +
		` {"id":"a","url":"http://a/1","retryCount":1}` + "\n"
	const periodic = `INFO  Statistics: CheerioCrawler request statistics: {"requestsTotal":7}` + "\n"
	for log, want := range map[string]string{
		opened + scraped + exhausted:                 "1 3: 1 × 200, 2 × 429 | ",
		opened + ignored + ignored + progress(10, 4): "4 10: 2 × 403, 8 × other | ",
		// A LogFormatter has silenced the records of responses, and then those of items.
		opened + retried + retried + progress(10, 4): "4 12: 2 × 429, 10 × other | ",
		opened + crawled + progress(1, 4):            "4 1: 1 × 200 | ",
		// Failures count only beside the requests of the same moment.
		opened + progress(0, 0) + ignored + ignored: "0 0:  | ",
		ignored + ignored: "? ?:  | ",
		opened + opened + ignored + progress(10, 4): "? ?:  | ",
		started + blocked:                      "? ?:  | ",
		started + blocked + periodic + blocked: "? 8: 1 × 403, 7 × other | ",
		"event=fetch url=/?status=500 status=200\nevent=fetch error=\"connection refused\"\nevent=item\n": "1 2: 1 × 200 | 1 × refused",
	} {
		reader := NewReader(Options{})
		testkit.Must(reader.Stream().Write([]byte(log)))
		totals := reader.Totals()
		got := text.Known(totals.Items, "?") + " " + text.Known(totals.Requests, "?") + ": " + traffic(totals)
		testkit.Equal(t, []string{log, got}, []string{log, want})
	}
}

func TestTheCrashInAnOutput(t *testing.T) {
	const traceback = "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    get()\n"
	for output, want := range map[string]string{
		traceback + "KeyError: 'a'\nlisting, printed late\n": "exception KeyError: 'a'",
		traceback + "KeyError: 'a'\n\nDuring handling of the above exception, another exception occurred:\n\n" +
			traceback + "MemoryError\n": "out_of_memory MemoryError",
		traceback + "requests.exceptions.ProxyError: Connection refused\n":                  "proxy requests.exceptions.ProxyError: Connection refused",
		traceback + "requests.exceptions.HTTPError: 403 Client Error: Forbidden\n":          "status requests.exceptions.HTTPError: 403 Client Error: Forbidden",
		traceback + "OSError: [Errno 28] No space left on device\r\n":                       "disk_full OSError: [Errno 28] No space left on device",
		"  File \"a.py\", line 1\n    def\n       ^\nSyntaxError: invalid syntax\n":         "exception SyntaxError: invalid syntax",
		"Error: getaddrinfo ENOTFOUND shop.example\n    at lookup (node:dns:1:1)\n":         "dns Error: getaddrinfo ENOTFOUND shop.example",
		"page.goto: net::ERR_PROXY_CONNECTION_FAILED\nCall log:\n\n    at /a.mjs:3:12\n":    "proxy page.goto: net::ERR_PROXY_CONNECTION_FAILED",
		"fatal error: concurrent map writes\n\ngoroutine 7 [running]:\n":                    "exception fatal error: concurrent map writes",
		traceback + "KeyError: 'a'\n2026-09-30 06:30:00,120 INFO going on with page 2\n":    "",
		"Error: a product called this\nshop.example: 40 items\nconnection refused by Ann\n": "",
	} {
		run := crawl.Run{Status: crawl.Failed, Output: output}
		NoteCrash(&run)
		got := ""
		if run.Error != nil {
			got = fmt.Sprint(run.Error.Kind, " ", run.Error.Line)
		}
		testkit.Equal(t, []string{output, got}, []string{output, want})

		for _, reason := range []crawl.Reason{crawl.ReasonTimeout, crawl.ReasonSignal} {
			run.Error, run.Reason = nil, reason
			NoteCrash(&run)
			testkit.Equal(t, run.Error != nil, reason == crawl.ReasonSignal && strings.HasPrefix(want, "out_of_memory"))
		}
	}
}
