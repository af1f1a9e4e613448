package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"crawlwatch/examples/shop"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

// openProxy starts a forward proxy on an address, and returns the way to kill it.
func openProxy(t *testing.T, address string) (kill func()) {
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: &http.Transport{}})
	check(t, proxy.Listener.Close())
	proxy.Listener = testkit.Must(net.Listen("tcp", address))
	proxy.Start()
	t.Cleanup(proxy.Close)
	return proxy.Close
}

// onCall is a site with Slack's webhook and bot, and PagerDuty.
type onCall struct {
	*site
	bot, pager *rig.Receiver
	// messages are all that the webhook has had.
	messages []string
}

func newOnCall(t *testing.T) *onCall {
	c, posts := &onCall{site: newSite(t)}, 0
	c.bot = receiver(t, func(rig.Request) rig.Reply {
		posts++
		return rig.Reply{Status: 200, Body: fmt.Sprintf(`{"ok":true,"channel":"C1","ts":"1503435956.%06d"}`, posts)}
	})
	c.pager = receiver(t, func(rig.Request) rig.Reply { return rig.Reply{Status: 202} })
	c.config(`channels.hook = { type = "slack", url = %q }
		channels.bot = { type = "slack", token = "xoxb-1234567890-secret", channel = "#ops", url = %q }
		channels.pager = { type = "pagerduty", routing_key = "%032d", url = %q }`, c.slack.URL, c.bot.URL, 7, c.pager.URL)
	return c
}

func (c *onCall) listen() {
	c.t.Helper()
	c.messages = append(c.messages, c.pass()...)
}

// threads counts the bot's posts by the thread that they are in. Those in the channel itself are under "".
func (c *onCall) threads() map[string]int {
	threads := map[string]int{}
	for _, r := range c.bot.Requests() {
		if r.URI == "/chat.postMessage" {
			threads[testkit.Must(url.ParseQuery(r.Body)).Get("thread_ts")]++
		}
	}
	return threads
}

func (c *onCall) pages() (actions []string, incidents int) {
	keys := map[any]bool{}
	for _, r := range c.pager.Requests() {
		event := decode[map[string]any](c.t, r.Body)
		actions, keys[event["dedup_key"]] = append(actions, fmt.Sprint(event["event_action"])), true
	}
	return actions, len(keys)
}

func TestOneDeadProxyUnderTwentyScrapers(t *testing.T) {
	c := newOnCall(t)
	scrapy := forkedScrapy(t)
	_, shopURL := openShop(t)
	address := testkit.Must(rig.FreeAddress())
	proxied := c.with("http_proxy=http://"+address, "PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+testdata(""))
	manners := slices.Repeat([]string{"silent", "crash", "log", "exit", "scrapy"}, 4)
	sourceOf := func(n int) string { return fmt.Sprintf("%s-%02d", manners[n], n) }
	scrape := func(from, to int) {
		var wave []*process
		for n := from; n < to; n++ {
			command := []string{"python3", testdata("proxied.py"), manners[n], shopURL}
			if manners[n] == "scrapy" {
				command = []string{scrapy, "runspider", testdata("spider.py"), "-a", "url=" + shopURL, "-L", "INFO"}
			}
			wave = append(wave, proxied.command("crawl-ingest run --source "+sourceOf(n)+" --", command...).start())
		}
		for _, scraper := range wave {
			_ = scraper.Wait()
		}
		c.listen()
	}

	kill := openProxy(t, address)
	for n, manner := range manners {
		c.record(3, sourceOf(n)+map[bool]string{false: " --items 20", true: " --items 60"}[manner == "scrapy"])
	}
	scrape(0, 20)
	equal(t, c.messages, nil)

	kill()
	for range 2 { // the first to show it says nothing of why, and the crashes take two runs
		scrape(0, 1)
		scrape(1, 10)
		scrape(10, 20)
	}
	for n := range manners {
		equal(t, []string{sourceOf(n), c.state(sourceOf(n))}, []string{sourceOf(n), "firing"})
	}
	openProxy(t, address)
	scrape(0, 10)
	scrape(10, 20)
	c.listen()

	equal(t, []any{c.messages, len(c.messages)}, []any{c.messages, 3})
	contains(t, c.messages[1], "Incident: a failing proxy.", "Check that the proxy is up")
	contains(t, c.messages[2], "Incident over: a failing proxy.", "20 sources recovered")
	contains(t, c.messages, "!selector")
	equal(t, c.threads(), map[string]int{"": 2, "1503435956.000002": 1})
	actions, incidents := c.pages()
	equal(t, []any{actions, incidents}, []any{[]string{"trigger", "resolve"}, 1})
}

func TestTwoUnrelatedFaultsInOnePassAreTwoAlerts(t *testing.T) {
	c := newOnCall(t)
	for _, source := range []string{"empty", "refused"} {
		c.record(3, source+" --items 60")
	}
	c.listen()
	c.record(1, "empty --items 0")
	c.record(1, "refused --items 0 --status-count 403=61")
	c.listen()
	_, incidents := c.pages()
	equal(t, []int{len(c.messages), c.threads()[""], incidents}, []int{2, 2, 2})
	contains(t, c.messages, "*empty: volume collapsed.*", "*refused: blocked by the site.*", "!Incident")
}

const deadProxy = "echo 'ProxyError: Cannot connect to proxy'; echo event=stats items=0"

func TestASourceThatOutlivesItsIncidentIsToldAlone(t *testing.T) {
	s := newSite(t)
	for _, source := range []string{"a", "b", "other"} {
		s.record(3, source+" --items 60")
	}
	s.quiet(1)
	s.wrap("a", deadProxy).exits(0)
	s.wrap("b", deadProxy).exits(0)
	s.record(1, "other --items 0")
	s.tells("Incident: a failing proxy", "3 sources failing", "For 1 of them")
	s.record(1, "a --items 60")
	s.record(1, "b --items 60")
	s.quiet(1)
	s.record(1, "other --items 0")
	contains(t, s.pass(), "*other: volume collapsed.*", "Incident over: a failing proxy.*\n2 sources recovered: a, b.")
	s.record(1, "other --items 60")
	s.tells("other: recovered")
}

// One pass may cover days, after an import or while the checker was down.
func TestASourceThatFailedBeforeTheCauseIsNotBlamedOnIt(t *testing.T) {
	s := newSite(t)
	ago := func(hours time.Duration) string {
		return " --finished-at " + s.now.Add(-hours*time.Hour).Format(time.RFC3339)
	}
	for _, source := range []string{"a", "b", "earlier", "meanwhile"} {
		s.record(3, source+" --items 60"+ago(5))
	}
	s.record(1, "earlier --items 0"+ago(3))
	s.record(1, "meanwhile --items 0"+ago(1))
	s.wrap("a", deadProxy).exits(0)
	s.wrap("b", deadProxy).exits(0)
	contains(t, s.pass(), "*earlier: volume collapsed.*", "3 sources failing: a, b, meanwhile.")
}

func TestAVolumeAlertIsShort(t *testing.T) {
	s := newSite(t)
	const source = "supermarket-prices-north-rhine"
	s.config("checker.dashboard_url = 'https://watch.example'")
	link := regexp.MustCompile(` <https://watch\.example/source\?name=` + source + `\|Dashboard>$`)
	ids := []string{s.record(14, source+" --items 1200000")}
	s.quiet(1)
	for _, items := range []string{"700000", "700000"} {
		ids = append(ids, s.record(1, source+" --items "+items))
	}
	dropped := s.pass()[0]
	contains(t, dropped, "volume dropped", "700,000 items", "Since 20", "crawl-checker accept "+source)
	s.wrap(source, "echo 'ERROR the request has failed "+strings.Repeat("and failed ", 40)+"'; echo event=stats items=0").exits(0)
	for _, message := range []string{dropped, s.pass()[0]} {
		contains(t, message, "!Learned", "!selector", "!"+ids[0], "!"+ids[1], "!"+ids[2])
		equal(t, []any{message, link.MatchString(message), utf8.RuneCountInString(link.ReplaceAllString(message, "")) <= 300}, []any{message, true, true})
	}
	contains(t, s.ok("crawl-checker show", source), s.runs(source)[0].ID, "Learned: it usually has 1,200,000 items, and no worse in the last 14 good runs.")
}

func TestBareStatusIsOneLineASource(t *testing.T) {
	s := newSite(t)
	s.record(12, "fine --items 60")
	s.record(12, "broken --items 60 --errors 0")
	s.record(2, "broken --items 9 --errors 30 --http-429 7")
	s.record(1, "uncounted")
	s.ok("crawl-checker ack broken --by ana")
	table, _, _ := strings.Cut(s.ok("crawl-checker status"), "\n\n")
	lines := strings.Split(table, "\n")
	equal(t, len(lines), 1+3)
	contains(t, lines[1], "broken", "FIRING", "(and 2 more)", "acknowledged by ana")
	contains(t, s.ok("crawl-checker status"), "!Learned")
	contains(t, s.ok("crawl-checker status broken"), "Learned", "too many errors", "What to do: ")
}

func TestACauseIsRightOrAbsent(t *testing.T) {
	t.Parallel()
	const spider = `import scrapy
class S(scrapy.Spider):
    name = "s"
    custom_settings = {"TELNETCONSOLE_ENABLED": False}
    def start_requests(self):
        for n in range(3):
            yield scrapy.Request(f"{self.url}/?n={n}", meta={"proxy": self.proxy} if self.proxy else {})
    def parse(self, response):
        yield from ({"url": link} for link in response.css("a.product::attr(href)").getall())
`
	challenge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = w.Write([]byte("<html><title>Just a moment...</title></html>"))
	}))
	t.Cleanup(challenge.Close)
	closed := "http://" + testkit.Must(rig.FreeAddress())
	const upload = "python3 -c 'import urllib.request as r\ndef %s(): r.urlopen(\"%s\", b\"items\")\n%s\n%[1]s()'"
	for name, c := range map[string]struct{ script, cause, says string }{
		"one line":           {"echo 'ProxyError: Cannot connect to proxy' >&2; exit 1", "proxy", "It ended with: ProxyError"},
		"one line, a status": {"echo 'Error: 403 Client Error: Forbidden'; exit 1", "blocked", "403 Client Error"},
		"a proxy in meta":    {"scrapy runspider s.py -a url=" + challenge.URL + " -a proxy=" + closed, "", "could not connect"},
		"a challenge":        {"scrapy runspider s.py -a proxy= -a url=" + challenge.URL, "", "a challenge page"},
		"an upload":          {fmt.Sprintf(upload, "upload", challenge.URL, ""), "crash", "HTTP Error 403"},
		"after the items":    {fmt.Sprintf(upload, "finish", challenge.URL, `print("event=stats items=60")`), "crash", "HTTP Error 403"},
		"before the items":   {fmt.Sprintf(upload, "search", challenge.URL, `print("event=stats items=5")`), "blocked", "HTTP Error 403"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t).with(pathWith(filepath.Dir(forkedScrapy(t))))
			s.write("s.py", spider)
			s.record(3, "a --items 60")
			s.quiet(1)
			for range 2 {
				_ = s.wrap("a", c.script).start().Wait()
			}
			s.tells(c.says, "!selector")
			equal(t, s.causes("a"), []string{c.cause})
		})
	}
}

func TestATableThatTakesNoneOfTheItemsHasLostThem(t *testing.T) {
	s := newSite(t)
	items := s.write("items.db", "")
	sql(t, items, "CREATE TABLE items (run_id TEXT, n INTEGER)")
	s.config("[sources.a]\ndatabase = %q\ntable = 'items'\nrun_column = 'run_id'", items)
	const scraper = `python3 -c 'import os, sqlite3
db = sqlite3.connect("items.db")
db.executemany("INSERT INTO items VALUES (?, ?)", [(os.environ["CRAWLWATCH_RUN_ID"], n) for n in range(%d)])
db.commit()
print("event=stats items=298 status.200=300")'`
	for range 4 {
		s.wrap("a", fmt.Sprintf(scraper, 298)).exits(0)
	}
	s.quiet(1)
	s.wrap("a", fmt.Sprintf(scraper, 0)).exits(0)
	s.tells("output was lost", "told of 298 items", "!layout")
	equal(t, s.causes("a"), []string{"output_lost"})
}

func TestAStoppedRunKeepsItsEvidence(t *testing.T) {
	s := newSite(t)
	s.record(3, "products --items 60 --status-count 200=63")
	s.quiet(1)
	store, shopURL := openShop(t)
	store.Break(shop.Forbidden)
	store.Endless()
	wrapper := s.stoppableScrapy(shopURL, "-s", "DOWNLOAD_DELAY=0.02").start()
	s.awaitRequests(40)
	s.quiet(1)
	s.tells("blocked by the site")
	s.ok("crawl-checker stop products")
	wrapper.exits(0)
	s.quiet(2)
	alerts := sql(t, s.db, "SELECT json_extract(body, '$.message') FROM crawl_alerts")
	equal(t, len(alerts), 1)
	equal(t, strings.Count(alerts[0], "responses were 403"), 1)
}
