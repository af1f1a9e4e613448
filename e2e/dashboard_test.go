package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/text"
)

// dashboard serves the pages, and returns their address once its only pass is over.
func (s *site) dashboard() string {
	s.t.Helper()
	server, address := s.serve("crawl-checker serve --every 1h")
	server.awaitOutput("pass finished")
	s.deadMan.Take()
	return address
}

// recordGoods records a run of each feed, with a price that may hold # for the item's number.
func (s *site) recordGoods(prices ...string) {
	for _, price := range prices {
		s.write("goods.jsonl", goods(len(s.runs("")), price))
		s.ok("crawl-ingest record --feed goods.jsonl --source goods")
	}
}

func TestFromAWrongValuesAlertToItsEvidence(t *testing.T) {
	s := newSite(t).with("CRAWLWATCH_TOKEN=" + token)
	b := newTab(t)
	s.config("[sources.goods]\nprivate_fields = ['email']")
	s.recordGoods("#.5", "#.5", "#.5", "#.5")
	address := s.dashboard()
	s.config("checker.dashboard_url = %q\n[sources.goods]\nprivate_fields = ['email']", address)
	s.recordGoods("#50", "#50")
	alert := s.pass()[0]
	contains(t, alert, "price has changed scale")
	_, link, _ := strings.Cut(alert, "<"+address)
	link, _, _ = strings.Cut(link, "|")

	contains(t, b.open(address+link), "Log in", "!goods")
	contains(t, b.enter("#token", token), "price has changed scale", "!private.example")
	contains(t, b.text("#first-bad"), "Last good run", "items 60 60")
	equal(t, b.text("#first-bad .broke"), "price: median size 39.5 3,950 failed 4.11 to 384")
	equal(t, b.eval("document.querySelector('#first-bad .measures thead a').search"), "?id="+s.runs("goods")[1].ID)
	contains(t, b.text("#fields"), "price values number 100% 100% median 3,950, from 1,050 to 6,950",
		"category text 100% 5% c0 33.3%", "email text 100% 100% private")
	equal(t, b.text("#runs .what"), "price has changed scale price has changed scale ok ok ok ok")
	contains(t, b.text("#checks"), "checks passed", "!the limit is")

	contains(t, b.follow(".evidence"), "median 39.5, from 10.5 to 69.5 median 3,950", "Median size")
	contains(t, b.text("#offenders"), "/p/", "price (median size)", "50")
	contains(t, b.eval("document.querySelector('.chart a:last-of-type').textContent"), "3,950, expected 4.11 to 384")
	contains(t, b.follow(".chart a:last-of-type rect"), "bad", "price (median size)", "3,950 failed")
	contains(t, b.text("#items"), "price changed in about 100%, all by ×100", "Field Before After price", "!private.example")
	contains(t, b.open(address+"/field?source=goods&name=email"), "private", "!private.example")

	contains(t, b.follow("#logout"), "You have logged out", "!goods", "!Log out")
	contains(t, b.open(address+link), "Log in", "!goods")
}

func TestAcceptAndUndoOnThePages(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	post := s.poster()
	scrape := func(times, items, missing int) {
		for range times {
			post("runs", `{"source":"shop","items":%d,"nulls":{"price":%d}}`, items, missing)
		}
	}
	scrape(12, 1000, 0)
	address := s.dashboard()
	scrape(2, 600, 300)
	s.tells("volume dropped", "price is missing")
	shown := s.latest("shop").ID
	b.open(address + "/source?name=shop")

	scrape(1, 0, 0) // which the page does not show
	contains(t, b.follow(".accept"), "Run "+shown+" (600 items) will be the new normal", "will accept volume", "!price", "!collapse")
	contains(t, b.follow("#confirm"), "(600 items) is the new normal", "Accepted: volume")
	contains(t, b.text("#problems"), "0 items", "price is missing")
	equal(t, []bool{s.runs("shop")[0].AcceptsAny(), s.runs("shop")[1].AcceptsAny()}, []bool{false, true})

	contains(t, b.follow(".accept"), "Empty runs will be normal", "This is a collapse")
	b.eval("document.querySelector('[name=sure]').required = false")
	contains(t, b.follow("#confirm"), "This is a collapse")
	equal(t, s.runs("shop")[0].AcceptsAny(), false)

	scrape(1, 600, 300)
	b.open(address + "/source?name=shop")
	contains(t, b.text("#problems"), "price is missing", "!volume")
	contains(t, b.text("#alerts"), "firing shop: price is missing", "No longer firing", "volume")
	contains(t, b.follow("[value=undo]"), "is no longer accepted", "!Accepted:")
	contains(t, b.text("#problems"), "price is missing", "600 items; expected at least")
	equal(t, s.runs("shop")[2].AcceptsAny(), false)

	scrape(2, 1000, 0)
	b.open(address + "/source?name=shop")
	contains(t, b.text("#alerts"), "over shop:", "The next pass closes the alert")
}

func TestStopARunFromItsPage(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	s.record(3, "shop --items 1200")
	address := s.dashboard()
	wrapper := s.wrap("shop", "echo event=stats items=420 status.200=430 status.403=61; "+untilGo).start()
	s.awaitRun("shop", crawl.Running)
	b.open(address + "/source?name=shop")
	await(t, "the totals", func() bool { return strings.Contains(b.refresh(), "420 items so far") })
	contains(t, b.text("#progress"), "usually has 1,200", "430 × 200, 61 × 403")

	contains(t, b.follow("#stop"), "Stop this run?")
	contains(t, b.follow("#confirm"), "Asked the wrapper of run", "!Stop…")
	wrapper.exits(143)
	contains(t, b.refresh(), "failed (stopped)", "!items so far")

	// A page that was left open stops no later run.
	ended := s.latest("shop").ID
	s.wrap("shop", untilGo).start()
	s.awaitRun("shop", crawl.Running)
	b.open(address + "/confirm?action=stop&source=shop&run=" + ended)
	contains(t, b.follow("#confirm"), "Not done: run "+ended+" is no longer in progress")
	equal(t, sql(t, s.db, "SELECT stop FROM crawl_heartbeats WHERE stop <> '' AND run_id <> '"+ended+"'"), nil)
}

func TestChoresOnThePages(t *testing.T) {
	const name, renamed = "<script>document.title='owned'</script>", "shop & co"
	s := newSite(t)
	b := newTab(t)
	scrape := func(missing string) {
		s.ok("crawl-ingest run --source", name, "--", "sh", "-c",
			`echo event=phase phase=listing; echo '<script>alert(1)</script>'; `+
				`echo '{"event":"stats","items":60,"nulls":{"<script>f":`+missing+`}}'`)
	}
	for range 3 {
		scrape("0")
	}
	s.record(1, "fine --items 5")
	address := s.dashboard()
	scrape("24")
	scrape("24")

	// No pass has seen these runs.
	contains(t, b.open(address), "1 source firing", name, "Dead-man ping sent")
	contains(t, b.enter("[name=q]", "missing"), name, "!fine", "All 1 Firing 1 Pending 0 Unknown 0 Ok 0")
	contains(t, b.follow(`nav a[href="/alerts"]`), "<script>f is missing", "The next one opens the alert")
	contains(t, b.follow(".alerts a"), "<script>f missing in 24 of 60 items")
	b.typeIn("[name=by]", "<i>on call")
	contains(t, b.enter("[name=note]", "<b>on it"), "Acknowledged by <i>on call", ": <b>on it")
	contains(t, s.ok("crawl-checker status"), "<i>on call", "<b>on it")
	contains(t, s.pass()[0], "is missing")
	contains(t, b.follow("#problems .run"), "missing 0% 40% (24 of 60) failed", "<script>alert(1)</script>", "listing")
	contains(t, b.follow("#figures tbody a"), "field <script>f", "Missing")
	b.follow("h1 a")

	s.ok("crawl-checker silence * --for 1d --reason", "the move")
	type silence struct {
		EndsAt time.Time `json:"ends_at"`
	}
	end := decode[[]silence](t, s.ok("crawl-checker silence --list --json"))[0].EndsAt
	inTokyo := end.In(time.FixedZone("", 9*60*60)).Format("3:04 PM")
	b.follow("[value=silence]")
	b.follow("#standing li:last-child [value=unsilence]")
	contains(t, b.text(".flash"), "That silence has ended, but", "silenced with all of *", inTokyo, "(the move)", "!"+text.Moment(end))
	contains(t, b.follow("[value=unsilence]"), "all 2 sources that match *", name, "fine")
	contains(t, b.follow("#confirm"), "The silence has ended", "!No alerts go out")

	b.click("#chores summary")
	contains(t, b.enter("[name=to]", renamed), renamed+" firing", "Acknowledged by", "webhook sent")
	s.quiet(1)
	b.click("#chores summary")
	contains(t, b.follow("#forget"), "5 runs", "cannot be undone")
	equal(t, s.sourceNames(), []string{"fine", renamed})
	b.click("[name=sure]")
	contains(t, b.follow("#confirm"), "Nothing is firing")
	equal(t, s.sourceNames(), []string{"fine"})
}

func TestRunNowIsShownAsWaiting(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	s.config("[sources.job]\ncommand = 'echo triggered run'")
	scheduler := s.command("crawl-ingest schedule").start()
	await(t, "a beat", func() bool { return strings.Contains(s.ok("crawl-checker status"), "job") && s.schedulerBeats() })
	_ = scheduler.signal(syscall.SIGKILL).Wait()
	b.open(s.dashboard() + "/source?name=job")
	contains(t, b.follow("[value=trigger]"), "is waiting for a scheduler", "!Run now", "!may be down")
	sql(t, s.db, fmt.Sprint("UPDATE crawl_schedulers SET beat_at = beat_at - ", time.Minute.Microseconds()))
	contains(t, b.refresh(), "so it may be down")

	s.command("crawl-ingest schedule").start().awaitOutput("triggered run")
	s.awaitRun("job", crawl.OK)
	contains(t, b.refresh(), "Run now", "!is waiting")
}

func (s *site) schedulerBeats() bool {
	return len(sql(s.t, s.db, "SELECT name FROM crawl_schedulers")) > 0
}

func TestARefreshKeepsWhatTheViewerDid(t *testing.T) {
	s := newSite(t).with("CRAWLWATCH_TOKEN=" + token)
	b := newTab(t)
	s.record(12, "shop --items 1000")
	server, address := s.serve("crawl-checker serve --every 1h")
	contains(t, b.open(address+"/login"), "This server's token")
	contains(t, b.enter("#token", "wrong"), "That is not the token")
	b.enter("#token", token)
	b.open(address + "/source?name=shop")

	b.click("#checks summary")
	b.typeIn("[name=for]", "1w")
	b.typeIn("[name=reason]", "half a thou")
	b.eval("scrollTo(0, 500)")
	const viewer = `[document.querySelector("[name=for]").value, document.activeElement.value, checks.open,
		Math.round(runs.getBoundingClientRect().top)]`
	before := b.eval(viewer)
	contains(t, before, "1w,half a thou,true")
	s.record(1, "shop --items 0")
	contains(t, b.refresh(), "volume collapsed", "Acknowledge")
	contains(t, b.eval(viewer), "1w,half a thou,true")
	equal(t, b.eval("scrollY >= 500"), "true")

	b.eval("fetch('/logout', {method: 'POST'})")
	contains(t, b.refresh(), "This page is out of date. Your login has expired")
	contains(t, b.follow("[value=silence]"), "Your login has expired, so nothing was done")
	contains(t, b.enter("#token", token), "volume collapsed", "!No alerts go out")

	b.typeIn("[name=reason]", "still typing")
	b.eval("scrollTo(0, 500)")
	server.signal(syscall.SIGTERM).exits(0)
	contains(t, b.refresh(), "This page is out of date. The server is not answering")
	equal(t, b.eval("[stale.getBoundingClientRect().top >= 0, main.className]"), "true,blind")
}

func TestEveryPageFitsAPhone(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	long := strings.Repeat("averylongname", 8)
	for _, price := range []string{"#", "#", "#", `"<b>` + long + `"`, `"<b>` + long + `"`} {
		s.write("goods.jsonl", strings.ReplaceAll(goods(len(s.runs("")), price), "price", long))
		s.ok("crawl-ingest record --feed goods.jsonl --status-count 200=5 --status-count 404=1 --source", long)
	}
	address := s.dashboard()
	b.resize(360, 700)
	for _, path := range []string{
		"/", "/alerts", "/source?name=" + long, "/runs?source=" + long, "/run?id=" + s.latest(long).ID,
		"/field?source=" + long + "&name=" + long, "/confirm?action=accept&source=" + long, "/source?name=" + long + "x",
	} {
		contains(t, b.open(address+path), long)
		b.eval("document.querySelectorAll('details').forEach(fold => fold.open = true)")
		equal(t, []string{path, b.eval("document.documentElement.scrollWidth <= innerWidth")}, []string{path, "true"})
	}
}

func TestDashboardGuards(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 5")
	address := s.dashboard()
	contains(t, get(t, address, "").header.Get("Content-Security-Policy"), "default-src 'none'", "!unsafe")

	form := formOn(t, address, "/source?name=a", "silence", "for", "2h").fields.Encode()
	post := func(form string, headers ...string) answer {
		headers = append(headers, "Content-Type", "application/x-www-form-urlencoded")
		return send(t, "POST", address+"/action", "", form, headers...)
	}
	equal(t, post(form, "Host", "evil.example").status, 403)
	for status, answers := range map[int][]answer{
		400: {post("source=a&action=dance"), get(t, address+"/confirm?source=a&action=accept&run=none", "")},
		403: {post(form, "Origin", "https://evil.example"), post(form, "Sec-Fetch-Site", "cross-site")},
		404: {
			get(t, address+"/source?name=none", ""), get(t, address+"/run?id=none", ""), get(t, address+"/nowhere", ""),
			get(t, address+"/field?source=a&name=none", ""), get(t, address+"/runs", ""),
		},
		405: {get(t, address+"/action?"+form, "")},
	} {
		for _, refusal := range answers {
			equal(t, refusal.status, status)
			contains(t, refusal.body, "Back to the fleet")
		}
	}
	equal(t, strings.TrimSpace(s.ok("crawl-checker silence --list --json")), "[]")
	equal(t, post(form, "Origin", address).status, 303)

	// Nothing is accepted or forgotten that was not shown first.
	contains(t, post("source=a&action=accept").header.Get("Location"), "/confirm?")
	contains(t, post("source=a&action=forget").header.Get("Location"), "/confirm?")
	equal(t, s.runs("a")[0].AcceptsAny(), false)
}
