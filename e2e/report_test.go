package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"crawlwatch/checker/recap"
	"crawlwatch/internal/crawl"
	"crawlwatch/internal/rig"
)

const neverStale = "[defaults]\ndisable = ['stale']\n"

// importDaily stores five weeks of daily runs, the last an hour ago.
func (s *site) importDaily(source string, figures func(back int) string) {
	s.importRuns(35, func(back int) string { return fmt.Sprintf(`"source":%q,%s`, source, figures(back)) })
}

func withItems(count int) string { return fmt.Sprintf(`"items":%d`, count) }

func steadily(int) string { return withItems(1000) }

// changingOn gives one set of figures before a number of days ago, and another since.
func changingOn(daysAgo int, before, since string) func(int) string {
	return func(back int) string {
		if back > daysAgo {
			return before
		}
		return since
	}
}

func onceOn(daysAgo int, figures string) func(int) string {
	return func(back int) string {
		if back == daysAgo {
			return figures
		}
		return steadily(back)
	}
}

// passByTheClock makes a pass by the real clock, which is the one that the report reads.
func (s *site) passByTheClock() {
	s.t.Helper()
	s.ok("crawl-checker check")
	s.slack.Take()
}

func (s *site) recap(flags ...string) recap.Recap {
	s.t.Helper()
	return decode[recap.Recap](s.t, s.ok("crawl-checker report --json", flags...))
}

func (s *site) changes(flags ...string) (lines []string) {
	s.t.Helper()
	for _, c := range s.recap(flags...).Changed {
		lines = append(lines, c.Source+" "+string(c.Kind)+": "+c.Text)
	}
	return lines
}

func TestReportOfAQuietFleetIsThreeLines(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config(neverStale)
		s.importDaily("steady", steadily)
		s.importDaily("wandering", func(back int) string { return withItems(850 + back*back*7919%331) })
		s.importDaily("weekly", func(back int) string { return withItems([]int{1000, 990, 1010, 820, 810, 1000, 1500}[back%7]) })
		s.importDaily("long-ago", changingOn(20, withItems(1000), withItems(830)))
		contains(t, s.ok("crawl-checker report"), "never completed a pass", "!Every source was checked")
		s.passByTheClock()
		lines := strings.Split(strings.TrimSpace(s.ok("crawl-checker report")), "\n")
		contains(t, lines[0], "the 7d to", "4 sources, 28 runs")
		equal(t, lines[1:], []string{"No alert was open, and nothing changed without one.", "Every source was checked."})
		equal(t, s.changes("--since", "22d"), []string{"long-ago fall: a lasting fall to about 830 items, 17% below the usual 1,000"})
		contains(t, s.fails(2, "crawl-checker report --since 0s"), "more than 0")

		equal(t, len(decode[[]crawl.Run](t, s.ok("crawl-checker runs steady --since 3d --json"))), 3)
		equal(t, strings.Count(s.ok("crawl-checker runs --since 20d"), "\n"), 1+4*20)
		s.record(1, "steady --items 1000") // still in the queue
		equal(t, len(decode[[]crawl.Run](t, s.ok("crawl-checker runs --since 30m --json"))), 1)
	})
}

// eventfulWeek is the fleet of the manual's example.
func (s *site) eventfulWeek() {
	s.config(neverStale + "[sources.archive]\npaused = true\n")
	s.importDaily("products", changingOn(5, withItems(1000), withItems(830)))
	s.importDaily("reviews", onceOn(3, withItems(110)))
	s.importDaily("news", onceOn(2, `"status":"failed"`))
	s.importDaily("jobs", changingOn(4, `"items":400,"nulls":{"title":0}`, `"items":400,"nulls":{"title":0,"salary":20,"remote":0}`))
	for _, source := range []string{"shop-de", "shop-fr", "prices"} {
		s.importDaily(source, steadily)
	}
	s.passByTheClock()
	for _, minutes := range []time.Duration{50, 45} {
		for _, shop := range []string{"shop-de", "shop-fr"} {
			s.record(1, shop+" --items 0 --status-count 407=50 --finished-at "+ago(minutes*time.Minute))
		}
	}
	for range 2 { // so that prices does not break with them
		s.passByTheClock()
	}
	for _, minutes := range []time.Duration{30, 25, 20} {
		s.record(1, "shop-de --items 1000 --status-count 200=50 --finished-at "+ago(minutes*time.Minute))
	}
	for i, items := range []string{"0", "1000", "1000", "1000", "0", "1000", "1000", "1000"} {
		s.record(1, "prices --items "+items+" --finished-at "+ago(time.Duration(40-2*i)*time.Minute))
		s.passByTheClock()
	}
}

func TestReportIsAsInTheManual(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.eventfulWeek()
		printed := s.ok("crawl-checker report")
		// The alerts' own words are left out, with the times.
		varying := regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d UTC|after \w+|: [^:\n]*\. From [^;\n]*;`)
		example := sectionOf("alerts.md", "$ crawl-checker report\n", "```")
		if varying.ReplaceAllString(printed, "") != varying.ReplaceAllString(example, "") {
			t.Errorf("docs/alerts.md differs from:\n%s", printed)
		}
		incident := s.recap().Broke[0]
		equal(t, []any{incident.Sources, incident.Open, incident.ClosedBy["recovered"]}, []any{[]string{"shop-de", "shop-fr"}, 1, 1})
		equal(t, incident.Seconds >= 50*60 && incident.Seconds < 60*60, true)
	})
}

func TestReportListsFieldsAndSteps(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config(neverStale)
		s.importDaily("lost", changingOn(3, `"items":400,"nulls":{"id":0,"badge":360}`, `"items":400,"nulls":{"id":0}`))
		s.importDaily("mended", changingOn(3, `"items":400,"nulls":{"id":0,"price":200}`, `"items":400,"nulls":{"id":0,"price":0}`))
		s.importDaily("doubled", onceOn(2, withItems(2000)))
		s.importDaily("fickle", func(back int) string {
			return fmt.Sprintf(`"items":400,"nulls":{"id":0,"price":%d}`, 200*min(back%7, 1))
		})
		s.importDaily("told", steadily)
		s.passByTheClock()
		s.record(3, "told --items 500")
		s.passByTheClock()
		equal(t, s.changes(), []string{
			"lost fields_gone: 1 lost field: badge",
			"doubled step: 2,000 items, 100% above the usual 1,000",
			"mended step: price: missing 0%, usually 50%",
		})
		equal(t, s.recap().Broke[0].Sources, []string{"told"})
	})
}

func TestReportTellsOfOneBadRunOnce(t *testing.T) {
	s := newSite(t)
	s.config(neverStale)
	for run := range 14 {
		var feed strings.Builder
		for i := range 100 {
			link := fmt.Sprintf("https://shop.example/p/%d", i)
			if run == 12 {
				link = "https://shop.example/in?who=ana"
			}
			fmt.Fprintf(&feed, `{"id":"p%d","link":%q,"stock":%d}`+"\n", i, link, (i+run)%50+1)
		}
		s.record(1, "shop --feed "+s.write("feed.jsonl", feed.String()))
	}
	s.passByTheClock()
	r := s.recap()
	equal(t, []any{len(r.Broke), len(r.Changed), r.Changed[0].Fields}, []any{0, 1, []string{"link"}})
	equal(t, len(r.Changed[0].Also) > 1, true)
	equal(t, s.recap("--send").Changed, r.Changed)
	contains(t, texts(s.slack)[0], "shop: link", "other figures", "!who=ana")
}

func TestReportTellsWhatIsUnchecked(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config(neverStale)
		contains(t, s.ok("crawl-checker report"), "no source is watched")
		s.record(1, "idle --items 5 --finished-at "+ago(9*crawl.Day))
		s.record(1, "uncounted")
		s.record(1, "hushed --items 5")
		s.record(1, "sudden --items 5")
		s.ok("crawl-checker silence hushed --for 2h")
		s.passByTheClock()
		s.record(2, "sudden --status failed")
		sql(t, s.db, `UPDATE crawl_meta SET value = '{"at":"2020-01-01T00:00:00Z","complete_at":"2020-01-01T00:00:00Z"}' WHERE name = 'last_pass'`)
		contains(t, s.ok("crawl-checker report"), "idle: no run in the period", "uncounted: data not checked", "hushed: silenced until",
			"sudden: failing, with no alert yet", "its last pass at 2020-01-01", "!Every source")
	})
}

func TestReportOfALargeFleetStaysShort(t *testing.T) {
	s := newSite(t)
	s.config(neverStale + "[checker]\ndashboard_url = 'https://watch.example/'\n[channels.chat]\ntype = 'discord'\nurl = '${ALERT_WEBHOOK_URL}'")
	var lines strings.Builder
	for i := range 300 {
		for back, status := range []string{"ok", "failed", "ok"} {
			fmt.Fprintf(&lines, `{"source":"%s-%d","status":%q,"finished_at":%q}`+"\n",
				strings.Repeat("long", 20), i, status, ago(time.Duration(back+1)*time.Hour))
		}
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", lines.String()))
	s.passByTheClock()
	printed := s.ok("crawl-checker report")
	contains(t, printed, "and 290 more", "300 sources (")
	equal(t, strings.Count(printed, "\n") < 20, true)
	r := s.recap()
	equal(t, []int{len(r.Changed), len(r.Unchecked[0].Sources)}, []int{300, 300})
	s.ok("crawl-checker report --send")
	sent := texts(s.slack)[0]
	contains(t, sent, "Unchecked", "[Full report](https://watch.example/report?since=7d&until=")
	equal(t, len(sent) <= 2000, true)
}

func TestReportGoesToEachChatWithItsOwnSources(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		shops, others := receiver(t, slackWebhook), receiver(t, nil)
		s.config(neverStale+`[checker]
			dashboard_url = 'https://watch.example'
			[channels]
			all = { type = 'slack', url = %q }
			shops = { type = 'slack', url = %q, sources = ['shop-*'] }
			boss = { type = 'slack', url = %[3]q, escalate_after = '9d' }
			urgent = { type = 'slack', url = %[3]q, min_severity = 'critical' }
			events = { type = 'webhook', url = %[3]q }
			pager = { type = 'pagerduty', url = %[3]q, routing_key = 'k' }`, s.slack.URL, shops.URL, others.URL)
		s.importDaily("shop-de", steadily)
		s.importDaily("people", changingOn(2, `"items":40,"nulls":{"id":0}`, `"items":40,"nulls":{"id":0,"<!channel>":0,"Ana Lopez":39}`))
		s.importDaily("tags", func(back int) string {
			return fmt.Sprintf(`"items":20,"nulls":{"id":0,"Bo Berg":%d}`, 20-9*(1-min(max(back-1, 1-back), 1)))
		})
		s.passByTheClock()
		s.wrap("people", "echo 'ValueError: no price for Cy Young' >&2; exit 1").exits(1)
		s.wrap("people", "echo 'ValueError: no price for Cy Young' >&2; exit 1").exits(1)
		s.passByTheClock()
		others.Take()
		contains(t, s.ok("crawl-checker report"), "Bo Berg")

		equal(t, s.ok("crawl-checker report --send"), "all: sent\nshops: sent\n")
		contains(t, texts(s.slack)[0], "3 sources", "still open", "1 new field: &lt;!channel&gt;", "tags: a rare field changed",
			"!Lopez", "!Berg", "!Young")
		own := texts(shops)[0]
		contains(t, own, "1 source,", "!people", "<https://watch.example/report?since=7d&amp;until=")
		equal(t, []any{strings.Count(own, "\n"), strings.HasSuffix(own, "|Full report>"), len(others.Requests())}, []any{2, true, 0})

		shops.Outage(&rig.Reply{Status: 404})
		contains(t, s.command("crawl-checker report --send").exits(1).out.String(), "all: sent", "shops: failed")
		s.slack.Take()
		s.slack.Script(rig.Reply{Status: 400})
		s.command("crawl-checker report --send").exits(1)
		contains(t, texts(s.slack)[0], "What broke", "Full report", "!people")
		s.config("[channels.events]\ntype = 'webhook'\nurl = %q", others.URL)
		contains(t, s.fails(2, "crawl-checker report --send"), "no channel takes a report")
	})
}

func TestReportIsSentOnceForEachSlot(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		second := receiver(t, slackWebhook)
		schedule := func(line string) {
			s.config(neverStale+"[checker]\ntimezone = 'Asia/Tokyo'\n%s\n[channels]\nfirst = {type = 'slack', url = %q}\nsecond = {type = 'slack', url = %q}",
				line, s.slack.URL, second.URL)
		}
		slot := time.Now().UTC().Truncate(crawl.Day).Add(2 * crawl.Day) // 09:00 in Tokyo
		passAt := func(after time.Duration, code int, toFirst, toSecond int) (messages []string, log string) {
			t.Helper()
			log = s.command("crawl-checker check --now", slot.Add(after).Format(time.RFC3339)).exits(code).err.String()
			messages = texts(s.slack)
			equal(t, []int{len(messages), len(second.Requests()), len(s.deadMan.Take())}, []int{toFirst, toSecond, 1 - code})
			return append(messages, texts(second)...), log
		}
		covers := func(length string, days int) string {
			return "the " + length + " to " + slot.AddDate(0, 0, days).Format("2006-01-02 15:04")
		}
		s.record(1, "a --items 5")
		passAt(-time.Hour, 0, 0, 0)
		schedule("report_schedule = '0 9 * * *'")
		passAt(-time.Minute, 0, 0, 0)
		messages, _ := passAt(0, 0, 1, 1)
		contains(t, messages[0], covers("24h", 0), "a: no run in the period")
		passAt(15*time.Minute, 0, 0, 0)
		passAt(-time.Minute, 0, 0, 0) // the clock is set back
		passAt(time.Hour, 0, 0, 0)

		messages, _ = passAt(3*crawl.Day+time.Hour, 0, 1, 1) // the checker was down
		contains(t, messages[0], covers("3d", 3))

		second.Outage(&rig.Reply{Status: 404})
		_, log := passAt(4*crawl.Day, 1, 1, 1)
		contains(t, log, "the report was not sent to second")
		contains(t, s.ok("crawl-checker status"), "the report was not sent to second")
		second.Outage(nil)
		messages, _ = passAt(4*crawl.Day+time.Hour, 0, 0, 1)
		contains(t, messages[0], covers("24h", 4))

		schedule("report_schedule = '0 * * * *'")
		passAt(4*crawl.Day+5*time.Hour, 0, 0, 0)
		schedule("")
		passAt(5*crawl.Day, 0, 0, 0)
		schedule("report_schedule = '0 * * * *'")
		passAt(6*crawl.Day, 0, 0, 0)
		passAt(0, 0, 0, 0) // all that was a drill
		passAt(time.Hour, 0, 1, 1)
	})
}

func TestReportPage(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	s.eventfulWeek()
	s.importDaily(strings.Repeat("averylongname", 8), onceOn(1, `"status":"failed"`))
	address := s.dashboard()
	b.open(address + "/")
	contains(t, b.follow(`header a[href="/report"]`), "shop-de, shop-fr", "17% below", "remote, salary", "2 alerts", "paused in the config")
	equal(t, b.eval("document.querySelectorAll('#changed svg').length"), "5")
	b.resize(360, 700)
	equal(t, b.eval("document.documentElement.scrollWidth <= innerWidth"), "true")
	contains(t, b.follow(`#periods a`), "in the 24h to", "!89% below")
	b.open(address + "/report")
	contains(t, b.follow(`#changed li:nth-child(2) a[href^="/run"]`), "reviews", "110")
	contains(t, readPage(t, address+"/report?since=1d&until="+fmt.Sprint(time.Now().Add(-3*crawl.Day).Unix())), "89% below", "No alert was open")
	equal(t, get(t, address+"/report?since=soon", "").status, 400)

	sql(t, s.db, `UPDATE crawl_meta SET value = '{"at":"2020-01-01T00:00:00Z"}' WHERE name = 'last_pass'`)
	contains(t, get(t, address+"/report", "").body, `class="blind"`, "alerts may be missing")
}

func TestReportLeavesARenamedFieldToItsAlert(t *testing.T) {
	s := newSite(t)
	s.recordCatalogues(5, "nothing", "shop")
	for day := range 2 {
		s.write("goods.jsonl", strings.ReplaceAll(catalogue(5+day, "nothing"), `"price"`, `"cost"`))
		s.record(1, "shop --feed goods.jsonl")
	}
	s.tells("cost appeared at the same time")
	contains(t, s.ok("crawl-checker report"), "price is missing", "!new field")
}
