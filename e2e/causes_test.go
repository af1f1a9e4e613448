package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"crawlwatch/examples/shop"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

// causes lists, once each, those of a source's findings that fail. One with no cause gives "".
func (s *site) causes(source string) (causes []string) {
	s.t.Helper()
	type report struct {
		Sources []struct{ Findings []finding.Finding }
	}
	for _, f := range decode[report](s.t, s.ok("crawl-checker status --json", source)).Sources[0].Findings {
		if f.State == finding.Pending || f.State == finding.Firing {
			causes = append(causes, string(f.Cause))
		}
	}
	slices.Sort(causes)
	return slices.Compact(causes)
}

func TestRealCrawlersGetTheRightCause(t *testing.T) {
	t.Parallel()
	crawlers := map[string]func(s *site, url string) *process{
		"Scrapy": func(s *site, url string) *process { return s.scrapy(url, "-O", "products.jl") },
		"Crawlee": func(s *site, url string) *process {
			needNodeModule(s.t, "@crawlee/cheerio")
			return s.crawlee("products", url)
		},
	}
	closed := "http://" + testkit.Must(rig.FreeAddress())
	wantsPassword := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	t.Cleanup(wantsPassword.Close)
	for _, c := range []struct {
		name, url, proxy string
		fault            shop.Fault
		cause            string
		says             []string
	}{
		{name: "403", fault: shop.Forbidden, cause: "blocked", says: []string{
			"products: blocked by the site", "0 items, usually 60. ", " responses were 403; usually none are.", "user agent", "!selector",
		}},
		{name: "429", fault: shop.Throttled, cause: "rate_limited", says: []string{"rate limited", "responses were 429", "add a delay"}},
		{name: "503", fault: shop.Unavailable, cause: "site_down", says: []string{"answers with errors", "responses were 503"}},
		{name: "404", fault: shop.Gone, cause: "moved", says: []string{"not found", "60 of 63 responses were 404"}},
		{name: "layout", fault: shop.RenamedClass, cause: "layout", says: []string{"3 of 3 responses were 2", "list selector", "!blocking"}},
		{name: "refused", url: closed + "/list/1", cause: "network", says: []string{"requests could not connect", "The error: ", "!proxy is failing"}},
		{name: "dead proxy", proxy: closed, cause: "proxy", says: []string{"the proxy is failing", "failed at the proxy", "The error: "}},
		{name: "proxy password", proxy: wantsPassword.URL, cause: "proxy", says: []string{"the proxy is failing", " 407"}},
	} {
		for crawler, crawl := range crawlers {
			t.Run(crawler+" "+c.name, func(t *testing.T) {
				s := newSite(t)
				store, url := openShop(t)
				s.record(3, "products --items 60 --errors 0 --status-count 200=63")
				s.quiet(1)
				store.Break(c.fault)
				if c.url != "" {
					url = c.url
				}
				crawl(s.with("http_proxy="+c.proxy), url).exits(0)
				s.tells(c.says...)
				cause := c.cause
				if crawler == "Scrapy" && cause == "network" { // which has the same words for a proxy that a request names
					cause = ""
				}
				equal(t, s.causes("products"), []string{cause})
			})
		}
	}
}

func TestACrashIsQuoted(t *testing.T) {
	t.Parallel()
	store, url := openShop(t)
	store.Break(shop.RenamedClass)
	closed := "http://" + testkit.Must(rig.FreeAddress())
	goCache := strings.TrimSpace(string(testkit.Must(exec.Command("go", "env", "GOCACHE").Output())))
	const goProgram = "package main\n\nfunc main() {\n\tvar rows []string\n\tprintln(rows[0])\n}\n"
	for name, c := range map[string]struct{ script, cause, says string }{
		"Python":      {`python3 -c 'print("listing"); {}["price"]'`, "crash", "It ended with: KeyError: 'price'."},
		"Python, 404": {`python3 -c 'import urllib.request as r; r.urlopen("` + url + `/x")'`, "moved", "HTTP Error 404: Not Found."},
		"Node":        {`node -e 'null.price'`, "crash", "TypeError: Cannot read properties of null (reading 'price')."},
		"Node, fetch": {`node -e 'fetch("` + closed + `")'`, "network", "TypeError: fetch failed (Error: connect ECONNREFUSED"},
		"Node, heap":  {`node --max-old-space-size=16 -e 'for (a = [];;) a.push({a})'`, "out_of_memory", "heap out of memory."},
		"Go":          {`go run crash.go`, "crash", "panic: runtime error: index out of range [0] with length 0."},
		"Playwright": {
			fmt.Sprintf("node %s $(command -v %s) %s", testdata("node/browser.mjs"), chromiumProgram(), url),
			"crash", "locator.click: Timeout 300ms exceeded. (waiting for locator('.product')).",
		},
		"no error": {`echo "giving up"; exit 1`, "", "2 runs in a row have failed"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			testkit.Need(t, "node", "the package nodejs")
			if name == "Playwright" {
				needNodeModule(t, "playwright-core")
				needChromium(t)
			}
			s.write("crash.go", goProgram)
			for range 2 {
				scraper := s.with("GOCACHE="+goCache).wrap("a", c.script).start()
				equal(t, scraper.Wait() != nil, true)
			}
			s.tells(c.says, "!Node.js v")
			equal(t, s.causes("a"), []string{c.cause})
		})
	}
}

func TestOneCrashIsToldWithTheStaleAlert(t *testing.T) {
	s := newSite(t)
	s.config("[sources.daily]\nmax_age = '50m'")
	s.record(1, "daily --items 60")
	s.wrap("daily", `python3 -c 'import selectolax_typo'`).exits(1)
	s.quiet(4)
	s.tells("stale", "the latest run failed", "It ended with: ModuleNotFoundError: No module named 'selectolax_typo'.", "!timer")
}

func TestACategoryLostToOne503IsAnnounced(t *testing.T) {
	s := newSite(t)
	crawlLosing := func(lost int) {
		var log, feed strings.Builder
		for category := range 16 {
			if category == lost {
				fmt.Fprintf(&log, "level=error event=fetch url=http://shop.example/c/%d status=503\n", category)
				continue
			}
			fmt.Fprintf(&log, "level=info event=fetch url=http://shop.example/c/%d status=200\n", category)
			for n := range 17 {
				fmt.Fprintf(&feed, `{"url":"/p/%d/%d","category":"c%d"}`+"\n", category, n, category)
			}
		}
		s.write("log", log.String())
		s.write("items", feed.String())
		s.wrap("products --feed out.jsonl", "cat log; cp items out.jsonl").exits(0)
	}
	for range 12 {
		crawlLosing(-1)
	}
	s.quiet(1)
	crawlLosing(7)
	s.tells(`"c7" has 0 items, usually 17`, "1 of 16 responses was 503; usually none are.")
	equal(t, s.causes("products"), []string{"site_down"})
}

func TestAKilledCrawleeRunKeepsIts429s(t *testing.T) {
	s := newSite(t)
	log := testdata("samples/crawlee-3.18/mixed/stderr.log")
	s.wrap("a", "echo 'INFO  CheerioCrawler: Starting the crawler.'; cat "+log+" >&2; kill -9 $$").exits(137)
	equal(t, counts(s.latest("a")), []any{nil, nil, 12, nil})
}

func TestStatusesComeFromEveryReporter(t *testing.T) {
	s := newSite(t)
	_, server := s.serve("crawl-ingest serve")
	s.record(1, "flags --status-count 200=9 --status-count 429=2")
	s.wrap("stats", "echo event=stats status.200=9 status.429=2 finish_reason=done").exits(0)
	s.wrap("json", `echo '{"event":"stats","statuses":{"200":9,"429":2}}'`).exits(0)
	s.wrap("fetches", "yes event=fetch status=200 | head -9; yes event=fetch status=429 | head -2").exits(0)
	equal(t, send(t, "GET", server+"/ping/x/ping?status.200=9&status.429=2", "", "").status, 200)
	equal(t, send(t, "POST", server+"/api/v1/runs", "", `{"source":"api","statuses":{"200":9,"429":2}}`).status, 200)
	s.ok("crawl-ingest import", s.write("runs.csv", "source,finished_at,statuses\ncsv,2026-01-01,\"{\"\"200\"\":9,\"\"429\"\":2}\"\n"))
	for _, source := range []string{"flags", "stats", "json", "fetches", "ping", "api", "csv"} {
		run := s.latest(source)
		equal(t, []any{source, run.Statuses, run.HTTP429}, []any{source, map[string]int{"200": 9, "429": 2}, 2})
	}
	equal(t, s.latest("stats").FinishReason, "done")
	s.record(1, "partial --status-count 403=2")
	equal(t, s.latest("partial").HTTP429, nil)
	contains(t, s.fails(2, "crawl-ingest record --source a --status-count forbidden=1"), `"forbidden" is not an HTTP status`)
	equal(t, send(t, "POST", server+"/api/v1/runs", "", `{"source":"api","statuses":{"20":9}}`).status, 422)
}

func TestAQuotedErrorKeepsItsSecrets(t *testing.T) {
	s := newSite(t)
	s.config("[sources.private]\nprivate_fields = ['email']")
	for range 2 {
		s.wrap("a", `python3 -c 'raise OSError("ProxyError: http://user:" + "hunter" * 2 + "@proxy.example:8080")'`).exits(1)
	}
	s.tells("the proxy is failing", "!hunterhunter")
	for range 2 {
		s.wrap("private", `python3 -c 'raise ValueError("ann" + "@mail.example")'`).exits(1)
	}
	s.tells("runs are failing", "!ann@mail.example")
	equal(t, s.latest("private").Error.Line, "")
}

func TestADeadProxyIsOneIncident(t *testing.T) {
	s := newSite(t)
	const crash = `printf 'Traceback (most recent call last):\n  File "a.py", line 1\n%s\n' "$0" >&2; exit 1`
	sources := 0
	fail := func(more int) {
		for range more {
			sources++
			for range 2 {
				line := fmt.Sprintf("requests.exceptions.ProxyError: HTTPSConnectionPool(host='shop%d.example')", sources)
				s.command(fmt.Sprintf("crawl-ingest run --source shop-%02d -- sh -c", sources), crash, line).exits(1)
			}
		}
	}
	fail(4)
	s.tells("Incident: a failing proxy", "4 sources failing", "It ended with: requests.exceptions.ProxyError")
	fail(7)
	s.tells("Incident has grown: a failing proxy", "11 sources failing")
	fail(3)
	s.quiet(1)
	for n := 1; n <= sources; n++ {
		equal(t, s.state(fmt.Sprintf("shop-%02d", n)), "firing")
		s.record(1, fmt.Sprintf("shop-%02d --items 5", n))
		if n%5 == 0 {
			s.quiet(1)
		}
	}
	s.tells("Incident over: a failing proxy", "14 sources recovered")
	s.quiet(1)
}
