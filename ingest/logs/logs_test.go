package logs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
	"crawlwatch/internal/text"
)

func read(text string, chunk int, options Options) (run crawl.Run) {
	reader := NewReader(options)
	stream := reader.Stream()
	for piece := range slices.Chunk([]byte(text), chunk) {
		testkit.Must(stream.Write(piece))
	}
	stream.Close()
	summary := reader.Summary()
	summary.ApplyTo(&run)
	return run
}

var logs = map[string]string{
	"hello\nno event here": "? ? ? ? map[]",
	"2026-01-01 INFO app: event=item\n{\"event\":\"item\"}\nevent=fetch status=429\nlevel=ERROR event=fetch status=500\nevent=parse missing=price": "2 1 1 2 map[price:1]",
	"event=item\nevent=stats items=5 null.a=1\nevent=stats items=1,200\r\n":                                                                        "1,200 0 ? ? map[a:1]",
	`12:00 {"level":"info","msg":"event=stats items=7"}`:                                                                                           "7 0 ? ? map[]",
	`{"event":"stats","items":9,"nulls":{"a.b":2},"errors":null}`:                                                                                  "9 0 ? ? map[a.b:2]",
	"\x1b[32mevent\x1b[0m=stats items=3":                                                                                                           "3 0 ? ? map[]",
	"GET /a?event=item\nprevent=item\nlevel=ERROR msg=\"no such thing\"":                                                                           "? 1 ? ? map[]",
	"event=stats items=many": "? 0 ? ? map[]",
	"2026-12-25 08:24:22 [scrapy.core.scraper] DEBUG: Scraped from <200 http://x>\n{'text': 'a',\n 'b': 'x event=stats items=1 '}": "? ? ? ? map[]",
	"Dumping Scrapy stats:\n{u'httperror/response_ignored_status_count/503': 4,\n u'spider_exceptions/KeyError': 1}":               "0 5 0 0 map[]",
	"Dumping Scrapy stats:\n{'item_scraped_count': 4,\n":                                                                           "? ? ? ? map[]",
	"[crawlee.crawlers._basic] INFO  Current request statistics:\n│ requests_failed │ 1 │\n[BeautifulSoupCrawler] INFO  Final request statistics:\n┌──┬──┐\n" +
		"│ requests_finished │ 55 │\n│ requests_failed   │ 8  │\n│ retry_histogram   │ [44, 11, 0, 8] │\n└──┴──┘\n": "? 8 ? 98 map[]",
	"[HttpCrawler] INFO  Final request statistics:\n┌─┐\n│ requests_failed │ 2 │\n│ retry_histogram │ [44, 1... │\n└─┘":        "? 2 ? ? map[]",
	`[HttpCrawler] INFO  Final request statistics: ({"requests_finished": 63, "requests_failed": 0, "retry_histogram": [63]})`: "? 0 0 63 map[]",
}

func figures(run crawl.Run) string {
	return fmt.Sprint(text.Known(run.Items, "?"), " ", text.Known(run.Errors, "?"), " ", text.Known(run.HTTP429, "?"), " ", text.Known(run.Requests, "?"), " ", run.Nulls)
}

func TestFigures(t *testing.T) {
	for text, want := range logs {
		for _, chunk := range []int{1, 7, 1 << 20} {
			testkit.Equal(t, []string{text, figures(read(text, chunk, Options{}))}, []string{text, want})
		}
	}
	skipping := NewReader(Options{SkipPattern: regexp.MustCompile("already running")})
	testkit.Must(skipping.Stream().Write([]byte("it is already running\n")))
	testkit.Equal(t, skipping.Summary().Skipped, true)
}

func TestARepeatedLineIsNoProgress(t *testing.T) {
	for format, moving := range map[string]bool{
		"2026-12-25 08:2%d:23 [scrapy.extensions.logstats] INFO: Crawled 9 pages (at %[1]d pages/min), scraped 4 items (at 0 items/min)\n": false,
		"2026-12-25 08:24:23 [scrapy.extensions.logstats] INFO: Crawled %d pages (at 0 pages/min), scraped 4 items (at 0 items/min)\n":     true,
		`INFO request statistics: {"requestsFinishedPerMinute":%d,"requestsTotal":63,"crawlerRuntimeMillis":1%[1]d}` + "\n":                false,
		"time=2026-12-25T08:00:0%d.5Z event=phase phase=list\n":                                                                            false,
		"\r 40%%| 4/10 [00:0%d<00:09, 1.0it/s]": false,
		`[ParselCrawler] INFO  Current request statistics: ({"requests_finished": 1, "requests_finished_per_minute": 3%d, "crawler_runtime": 6%[1]d.2})` + "\n": false,
		"[ParselCrawler] INFO  Crawled 0/1 pages, 0 failed requests, desired concurrency %d.\n":                                                                 false,
		"[ParselCrawler] INFO  Crawled %d/9 pages, 0 failed requests, desired concurrency 2.\n":                                                                 true,
		"fetching 2026-09-0%d\n": true,
		"12:00:0%d event=item\n": true,
	} {
		reader := NewReader(Options{})
		stream := reader.Stream()
		for n := range 3 {
			testkit.Must(fmt.Fprintf(stream, format, n))
			testkit.Equal(t, []any{format, n, reader.Progressed()}, []any{format, n, moving || n == 0})
		}
	}
}

func FuzzLogs(f *testing.F) {
	for text := range logs {
		f.Add(text, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, chunk uint8) {
		whole := read(text, len(text)+1, Options{})
		whole.Source = "a"
		testkit.Check(t, whole.Prepare(crawl.Now()))
		testkit.Equal(t, figures(read(text, int(chunk)+1, Options{})), figures(whole))
		testkit.Equal(t, len(readPast(t, text)) > 0, true)
	})
}

func TestCrawleesTableIsProgressOnlyIfItsCountsMove(t *testing.T) {
	reader := NewReader(Options{})
	stream := reader.Stream()
	for minute, c := range []struct {
		runtime  string
		finished int
		moved    bool
	}{{"12.1ms", 1, true}, {"1min 0.1s", 1, false}, {"1h 12min 10.1s", 1, false}, {"1h 13min", 2, true}} {
		width := len(c.runtime)
		rule := strings.Repeat("─", width)
		testkit.Must(fmt.Fprintf(stream, "[ParselCrawler] INFO  Current request statistics:\n┌───┬─%s─┐\n│ requests_finished            │ %-*d │\n"+
			"│ requests_finished_per_minute │ %-*d │\n│ crawler_runtime              │ %s │\n└───┴─%[1]s─┘\n", rule, width, c.finished, width, 60/(minute+1), c.runtime))
		testkit.Equal(t, []any{c.runtime, reader.Progressed()}, []any{c.runtime, c.moved})
	}
}

func TestEndings(t *testing.T) {
	const (
		opened  = "[scrapy.core.engine] INFO: Spider opened\n"
		closed  = "[scrapy.core.engine] INFO: Spider closed (finished)\n"
		started = "[ParselCrawler] INFO  Current request statistics:\n"
		final   = `[ParselCrawler] INFO  Final request statistics: ({"requests_failed": 0})` + "\n"
	)
	dump := func(entry string) string { return "Dumping Scrapy stats:\n{" + entry + "}\n" }
	for text, want := range map[string]string{
		opened + closed: "ok",
		dump("'finish_reason': 'closespider_itemcount'"):                                                            "ok",
		dump("'finish_reason': 'start_error'"):                                                                      "failed (interrupted)",
		dump("'finish_reason': 'closespider_pagecount_no_item'"):                                                    "failed (interrupted)",
		dump("'feedexport/failed_count/S3FeedStorage': 1"):                                                          "failed (output_lost)",
		opened + "[scrapy.core.engine] INFO: Spider closed (shutdown)\n":                                            "failed (interrupted)",
		opened + "[scrapy.core.engine] ERROR: Error while reading start items and requests: gone.\n" + closed:       "failed (interrupted)",
		opened + opened + closed:                                                                                    "failed (interrupted)",
		"[twisted] CRITICAL: Unhandled error in Deferred:\n":                                                        "failed (interrupted)",
		opened + "[twisted] CRITICAL: Unhandled error in Deferred:\n" + closed:                                      "ok",
		opened + "[scrapy.core.scraper] WARNING: Dropped: old\n{'a': '[scrapy] ERROR: Error storing x'}\n" + closed: "ok",
		started + final: "ok",
		started:         "failed (interrupted)",
		started + "[ParselCrawler] INFO  Pausing...\n" + final:                                                     "failed (interrupted)",
		started + "[Shop] INFO  Pausing... Press CTRL+C again to force exit.\n" + final:                            "failed (interrupted)",
		started + "[ParselCrawler] ERROR Aborting crawler run due to error (abort_on_error=True)\n" + final:        "failed (interrupted)",
		started + "[ParselCrawler] INFO  Crawler.stop() was called with following reason: enough pages.\n" + final: "ok",
	} {
		reader := NewReader(Options{})
		testkit.Must(reader.Stream().Write([]byte(text)))
		summary, run := reader.Summary(), crawl.Run{Status: crawl.OK}
		summary.FailIfEndedBadly(&run)
		testkit.Equal(t, []string{text, run.Outcome()}, []string{text, want})
	}
}

func TestAFeedIsOnlyProgress(t *testing.T) {
	reader := NewReader(Options{})
	for range 2 {
		testkit.Equal(t, reader.Progressed(), false)
		testkit.Must(fmt.Fprintln(reader.Progress(), `{"event":"item","level":"error"}`))
		testkit.Equal(t, reader.Progressed(), true)
	}
	testkit.Equal(t, reader.Summary(), NewReader(Options{}).Summary())
}
