package logs

import (
	"regexp"
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// layouts are how real loggers write a record, with each one's words for info, warning and error.
var layouts = map[string]string{
	"LEVEL:shop:MESSAGE": "INFO WARNING ERROR",
	"2026-09-30 06:30:11,429 - shop - LEVEL - MESSAGE":                  "INFO WARNING CRITICAL",
	"2026-09-30 06:30:11,403 LEVEL shop: MESSAGE":                       "INFO WARNING ERROR",
	"2026-09-30 06:30:11,403 shop LEVEL MESSAGE":                        "INFO WARNING ERROR",
	"2026-09-30 06:30:11 shop         LEVEL    MESSAGE":                 "INFO WARNING ERROR",
	"2026-09-30 06:30:11,403 [LEVEL] MESSAGE":                           "INFO WARNING ERROR",
	"2026-09-30 06:30:11,403:shop:LEVEL:MESSAGE":                        "INFO WARNING ERROR",
	"[2026-09-30 06:30:11,404] {shop.py:429} LEVEL - MESSAGE":           "INFO WARNING ERROR",
	"[2026-09-30 06:30:11,405: LEVEL/MainProcess] MESSAGE":              "INFO WARNING ERROR",
	"shop - LEVEL - MESSAGE":                                            "INFO WARNING ERROR",
	"Sep 30 06:30:11 host shop[7]: LEVEL:root:MESSAGE":                  "INFO WARNING ERROR",
	"2026-09-30 06:30:11.414 | LEVEL  | shop:on_error:429 - MESSAGE":    "INFO WARNING ERROR",
	`{"text": "06:30:11.4 | LEVEL | a:b:4 - MESSAGE\n", "record": {}}`:  "INFO WARNING ERROR",
	"2026-09-30 06:30:11 [LEVEL    ] MESSAGE":                           "info warning error",
	`{"level":LEVEL,"time":1798261811429,"pid":429,"msg":"MESSAGE"}`:    "30 40 50",
	`{"name":"shop","pid":18083,"level":LEVEL,"msg":"MESSAGE","v":0}`:   "20 40 60",
	`{"level":"LEVEL","message":"MESSAGE"}`:                             "info warn error",
	`web-1 | {"severity": "LEVEL", "message": "MESSAGE"}`:               "INFO WARNING ERROR",
	"\x1b[31mLEVEL\x1b[39m: MESSAGE":                                    "info warn error",
	"2026/09/30 06:30:15 LEVEL MESSAGE":                                 "INFO WARN ERROR",
	`time=2026-09-30T06:30:15.788Z level=LEVEL msg="MESSAGE"`:           "INFO WARN ERROR",
	`time="2026-09-30T06:30:15Z" level=LEVEL msg="MESSAGE"`:             "info warning fatal",
	`{"level":"LEVEL","ts":1798261815.7886,"msg":"MESSAGE"}`:            "info warn dpanic",
	"2026-09-30T06:30:15.788Z\tLEVEL\tshop/main.go:429\tMESSAGE":        "info warn error",
	`ts=2026-09-30T06:30:15Z level=LEVEL err="MESSAGE"`:                 "info warn error",
	`{"level":"LEVEL","error":"MESSAGE","time":"2026-09-30T06:30:15Z"}`: "info warn error",
	"2026-09-30 06:30:11 shop LEVEL: MESSAGE":                           "INFO WARNING CRITICAL",
	"LEVEL MESSAGE":                      "INFO WARNING ERROR",
	"\x1b[31mLEVEL\x1b[0m[0000] MESSAGE": "INFO WARN ERRO",
	"\x1b[90m6:30AM\x1b[0m \x1b[31mLEVEL\x1b[0m \x1b[1mMESSAGE\x1b[0m": "INF WRN ERR",
}

func record(layout, level, message string) string {
	return strings.NewReplacer("LEVEL", level, "MESSAGE", message).Replace(layout) + "\n"
}

func expectFigures(t *testing.T, log string, options Options, want string) {
	t.Helper()
	testkit.Equal(t, []string{log, figures(read(log, 1<<20, options))}, []string{log, want + " map[]"})
}

func TestLevelsOfOrdinaryLoggers(t *testing.T) {
	const traceback = "Traceback (most recent call last):\n  File \"a.py\", line 429\n    ERROR = 1\nshop.Error: ERROR: gone\n"
	for layout, words := range layouts {
		levels := strings.Fields(words)
		healthy := record(layout, levels[0], "ERROR pages: 0, last status 429")
		expectFigures(t, healthy, Options{}, "? 0 ? ?")
		failing := healthy + record(layout, levels[2], "error while fetching") + traceback
		expectFigures(t, failing, Options{}, "? 1 ? ?")
		expectFigures(t, failing+record(layout, levels[1], "retrying after HTTP 429"), Options{}, "? 1 1 ?")
		expectFigures(t, failing, Options{TotalsOnly: true}, "? ? ? ?")
	}
	refused := "2026-09-30 06:30:11,403 ERROR shop: 429 Too Many Requests\n"
	expectFigures(t, strings.Repeat(refused, 200), Options{}, "? 200 200 ?")
}

func TestWhatIsNoLevel(t *testing.T) {
	for _, line := range []string{
		"an error occurred", "Error: fetch failed", "Found ERROR in the page", "3 ERROR pages", "status: ERROR",
		"2026/09/30 06:30:15 got ERROR from the shop", "2026/09/30 06:30:15 error while fetching",
		"GET /docs/ERROR/1", "7,ERROR,disk", "ERROR_COUNT=3", "status=ERROR", "SUCCESS: saved",
		`{"title":"ERROR: a novel","level":"error"}`, `{"name":"orc","level":50,"time":"3 h"}`,
		`{'title': 'x level=error msg=y '}`, `scraped {"level":"error","message":"hello"}`, `  "level": "error",`,
		"FATAL ATTRACTION", "NOTICE OF SALE", "CVE-2026-1 | CRITICAL | overflow", "[CRITICAL] CVE-2026-1",
		`{"id":"CVE-2026-1","severity":"CRITICAL","timestamp":"2026-09-30"}`, `{"severity":"critical","message":"flood"}`,
		`{"river":"Elbe","level":"critical","time":"2026-09-30T06:30:11Z"}`,
		"2026-09-30 06:30:11 [py.warnings] WARNING: a.py:1: ScrapyDeprecationWarning: old",
	} {
		expectFigures(t, line, Options{}, "? ? ? ?")
	}
}

func TestLevelsAreTheLowestAuthority(t *testing.T) {
	const own = "ERROR:shop:HTTP 429\n"
	for other, want := range map[string]string{
		"event=fetch status=200":               "? 1 0 1", // which says nothing of errors
		"event=a level=error":                  "? 2 1 ?",
		"INFO:shop:parsed event=a level=error": "? 2 1 ?",
		"event=stats errors=7":                 "? 7 1 ?",
		"2026-09-30 06:30:11 [scrapy.core.scraper] ERROR: Spider error processing <GET http://a>":         "? ? ? ?",
		"2026-09-30 06:30:11 ERROR scrapy.core.scraper: Spider error processing <GET http://a>":           "? ? ? ?",
		`{"event": "Gave up retrying", "level": "error", "logger": "scrapy.downloadermiddlewares.retry"}`: "? ? ? ?",
		"WARN  CheerioCrawler:AutoscaledPool: Memory is critically overloaded.":                           "? ? ? ?",
		"[ParselCrawler] ERROR Request to http://a failed":                                                "? ? ? ?",
		"ERROR ShopCrawler: gone": "? 2 1 ?",
	} {
		expectFigures(t, own+other, Options{}, want)
	}
	expectFigures(t, own, Options{Patterns: map[string]*regexp.Regexp{"errors": regexp.MustCompile("^Lost")}}, "? 0 1 ?")
}

func TestWhichMessagesTellOf429(t *testing.T) {
	for want, messages := range map[bool][]string{
		true: {
			"429 Client Error: for url: http://a/429", "HTTP Error 429: slow down", `"HTTP/1.1 429 "`, "status=429",
			"Request failed with status code 429", `{"res":{"statusCode":429}}`, `{"url":"http://a/b","code":429}`,
			"too many 429 error responses", "got 429 from http://a", "received a 429, sleeping", "Rate limited (429)",
			"item 429: status 429.", "429 too many requests",
		},
		false: {
			"GET http://a/p/429 failed", "GET http://a/p?status=429 failed", "id=429 error=timeout", "id=429 status=500",
			"product 429: error in price", "took 429 ms", "got 429 items", "status=4290", "status=1429", "error 429.5",
			"06:30:11,429 error", "429 errors so far", "zip code 429", "page 429 - too many redirects", "sku 429 status 500",
		},
	} {
		for _, message := range messages {
			testkit.Equal(t, []any{message, tellsOf429([]byte(message))}, []any{message, want})
		}
	}
}
