package logs

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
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
	"GET /a?event=item\nprevent=item\nlevel=ERROR msg=\"no such thing\"":                                                                           "? ? ? ? map[]",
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
	return fmt.Sprint(crawl.Known(run.Items, "?"), " ", crawl.Known(run.Errors, "?"), " ", crawl.Known(run.HTTP429, "?"), " ", crawl.Known(run.Requests, "?"), " ", run.Nulls)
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
		"fetching 2026-09-0%d\n":                true,
		"12:00:0%d event=item\n":                true,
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
	})
}
