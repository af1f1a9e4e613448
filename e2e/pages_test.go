package e2e

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
)

var (
	htmlTag  = regexp.MustCompile(`<[^>]*>`)
	nextLink = regexp.MustCompile(`rel="next" href="([^"]*)"`)
)

// readPage is a page's words, folded ones too.
func readPage(t *testing.T, address string) string {
	t.Helper()
	page := get(t, address, "")
	equal(t, page.status, 200)
	return words(html.UnescapeString(htmlTag.ReplaceAllString(page.body, " ")))
}

// readAllPages follows a list to its end.
func readAllPages(t *testing.T, server, path string) (all string) {
	for {
		all += readPage(t, server+path)
		next := nextLink.FindStringSubmatch(get(t, server+path, "").body)
		if next == nil {
			return all
		}
		path = html.UnescapeString(next[1])
	}
}

func (s *site) importRuns(count int, line func(back int) string) {
	var lines strings.Builder
	for back := range count {
		fmt.Fprintf(&lines, `{"finished_at":%q,%s}`+"\n", ago(time.Hour+time.Duration(back)*crawl.Day), line(back))
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", lines.String()))
}

func TestANewInstallationShowsItsFirstSourceAtOnce(t *testing.T) {
	s := newSite(t)
	server, address := s.serve("crawl-checker serve --every 1h")
	server.awaitOutput("nothing to watch")
	contains(t, readPage(t, address), "No runs yet", "crawl-ingest run --source", "no dead-man ping goes out", "!not doing its job")
	equal(t, len(s.deadMan.Requests()), 0)
	s.record(1, "first --items 5")
	contains(t, readPage(t, address), "first", "!not doing its job", "!nothing to watch")
	await(t, "a pass", func() bool { return strings.Contains(readPage(t, address), "Dead-man ping sent") })
}

func TestAFailedPassLeavesNothingGreen(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 5")
	s.deadMan.Close()
	server, address := s.serve("crawl-checker serve --every 1h")
	server.awaitOutput("the pass failed")
	contains(t, get(t, address, "").body, `class="blind"`, "The last pass failed", "State unknown",
		"no pass confirms it", "!Checked and fine")
}

func TestTheFleetPageGroupsItsSources(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		for _, name := range []string{"north", "south", "west"} {
			s.record(4, name+" --items 100 --status-count 200=10")
			s.record(1, name+" --items 0 --status-count 407=10")
		}
		for _, name := range []string{"alone", "apart"} {
			s.record(4, name+" --items 100 --null price=0")
			s.record(2, name+" --items 100 --null price=100")
		}
		s.record(1, "uncounted")
		s.record(1, "fine --items 5")
		address := s.dashboard()
		inOrder := func(parts ...string) {
			t.Helper()
			page := readPage(t, address)
			if !regexp.MustCompile(strings.Join(parts, ".*")).MatchString(page) {
				t.Fatalf("want %q in that order: %s", parts, page)
			}
		}
		inOrder("One incident in 3 sources: a failing proxy", "north", "south", "west",
			"In trouble 2", "alone", "apart", "Not checked", "uncounted", "Checked and fine 1", "fine")
		contains(t, readPage(t, address+"/source?name=north"), "cause: proxy", "10 × 200 10 × 407", "refused")

		s.record(1, "north --items 100 --status-count 200=10")
		inOrder("One incident in 2 sources", "south", "west", "Checked and fine 2", "north")
	})
}

func TestEveryAlertAndRunIsWithinReach(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const count = 116
		s.importRuns(count, func(back int) string {
			items := 5000 + back
			if back == 110 {
				items = 0
			}
			return fmt.Sprintf(`"source":"shop","items":%d`, items)
		})
		var rows []string
		for n := range count {
			rows = append(rows, fmt.Sprintf(`('a%d', 'shop', 1, %d, '{"source":"shop","title":"Übel \u003c%d\u003e",`+
				`"closed_by":"recovered","closed_at":"2026-01-01T00:00:00Z"}')`, n, n+2, n))
		}
		sql(t, s.db, "INSERT INTO crawl_alerts (id, source, opened_at, closed_at, body) VALUES "+strings.Join(rows, ", "))
		address := s.dashboard()

		alerts, runs := readAllPages(t, address, "/alerts"), readAllPages(t, address, "/runs?source=shop")
		for n := range count {
			equal(t, strings.Count(alerts, fmt.Sprintf("Übel <%d>", n)), 1)
		}
		equal(t, []int{strings.Count(runs, " ok 5,"), strings.Count(runs, " volume collapsed 0 ")}, []int{count - 1, 1})
		equal(t, strings.Count(readAllPages(t, address, "/alerts?q=%C3%BCbel+%3C1"), "Übel"), 1+10+16)
		contains(t, readPage(t, address+"/alerts?q=closed_by"), "!Übel")
		contains(t, readPage(t, address+"/alerts?source=other"), "!Übel")
	})
}

func TestRunsOfOneMomentAreNotLostBetweenPages(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		var runs strings.Builder
		count := 0
		for day, ofThatDay := range []int{60, 120, 20, 40} {
			for range ofThatDay {
				fmt.Fprintf(&runs, `{"source":"shop","run_id":"r%d","items":%d,"finished_at":"2026-01-0%d"}`+"\n", count, 5000+count, day+1)
				count++
			}
		}
		s.ok("crawl-ingest import", s.write("runs.jsonl", runs.String()))
		listed := readAllPages(t, s.dashboard(), "/runs?source=shop")
		for n := range count {
			equal(t, strings.Count(listed, fmt.Sprintf(" 5,%03d ", n)), 1)
		}
	})
}

func TestAnUnreadableRunHidesNoOthers(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const count = 120
		s.importRuns(count, func(back int) string {
			return fmt.Sprintf(`"source":"shop","run_id":"r%d","items":%d`, back, 5000+back)
		})
		address := s.dashboard()
		sql(t, s.db, "UPDATE crawl_runs SET items = -1 WHERE run_id = 'r5'")

		equal(t, strings.Count(readAllPages(t, address, "/runs?source=shop"), " ok 5,"), count-1)
		equal(t, len(decode[[]crawl.Run](t, s.ok("crawl-checker runs --json --limit 10"))), 10)
	})
}

func TestASourceOfManyFieldsStaysShort(t *testing.T) {
	s := newSite(t)
	s.importRuns(40, func(back int) string {
		var nulls []string
		for n := range 900 {
			missing := (n + back) % 7 * 10
			if n == 899 && back < 2 {
				missing = 1000
			}
			nulls = append(nulls, fmt.Sprintf(`"a.rather.long.name.of.field%03d":%d`, n, missing))
		}
		return `"source":"wide","items":1000,"errors":0,"nulls":{` + strings.Join(nulls, ",") + `}`
	})
	source := s.dashboard() + "/source?name=wide"
	page := get(t, source, "").body
	equal(t, len(page) < 300_000, true)
	unfolded, _, _ := strings.Cut(page, "<details")
	contains(t, unfolded, "field899", "field008", "!field009", "errors (0%)", "Not measured: 429s.")
	equal(t, strings.Count(unfolded, `class="bars"`), 1) // of the count of fields
	contains(t, page, "90 more fields, none in trouble", "Search to reach the other 800", "!field555")
	contains(t, readPage(t, source+"&field=FIELD555"), "field555", "!field008")
}

func TestAChartHoldsAnySize(t *testing.T) {
	s := newSite(t)
	s.recordGoods("1.#e308", "1.#e308", "1.#e308", "1.#e308", "#e-308")
	contains(t, get(t, s.dashboard()+"/field?source=goods&name=price", "").body, "Median size", "out of bounds", "!NaN")
}

func TestALostCategoryIsShownOverTime(t *testing.T) {
	s := newSite(t)
	s.config("[sources.goods]\nsegment_by = ['category']")
	for day := range 12 {
		feed := goods(day, "#")
		if day >= 10 {
			feed = strings.ReplaceAll(feed, `"c2"`, `"c1"`)
		}
		s.write("goods.jsonl", feed)
		s.record(1, "goods --feed goods.jsonl")
	}
	contains(t, readPage(t, s.dashboard()+"/source?name=goods"), "Items by category", "c2 0, peak 20",
		"category “c2” 33.3% 0% failed")
}

func TestARunGoesByItsEndOnEveryPage(t *testing.T) {
	s := newSite(t)
	s.config("[sources.shop]\nschedule = '0 * * * *'")
	day := time.Now().UTC().Truncate(crawl.Day).Add(-crawl.Day)
	var runs strings.Builder
	for n, items := range []int{1000, 1000, 1000, 1000, 1000, 1000, 400, 400} {
		start := day.Add(time.Duration(n) * time.Hour)
		fmt.Fprintf(&runs, `{"source":"shop","run_id":"r%d","items":%d,"nulls":{"price":%d},"started_at":%q,"finished_at":%q}`+"\n",
			n, items, (1000-items)/2, start.Format(time.RFC3339), start.Add(20*time.Minute).Format(time.RFC3339))
	}
	s.ok("crawl-ingest import", s.write("runs.jsonl", runs.String()))
	address := s.dashboard()

	runLink := regexp.MustCompile(`href="/run\?id=r(\d)"[^>]*>([a-z ]*)<time datetime="[^"]*T0(\d):(\d\d)`)
	for _, path := range []string{shopPage, "/field?source=shop&name=price", "/run?id=r6", "/runs?source=shop", "/alerts"} {
		links := runLink.FindAllStringSubmatch(get(t, address+path, "").body, -1)
		equal(t, []any{path, len(links) > 0}, []any{path, true})
		for _, link := range links {
			equal(t, []string{path, link[3], link[4]}, []string{path, link[1], "20"})
			if link[2] == "since " {
				equal(t, link[1], "6")
			}
		}
	}
	contains(t, get(t, address+shopPage, "").body, `class="since" href="/run?id=r6"`)
	contains(t, readPage(t, address+shopPage), "Last good run ended", "Ended Verdict", "overdue", "!was due", "Learned: ", "See run r7")
	contains(t, readPage(t, address+"/run?id=r7"), "run r7", "07:00 UTC · ended", "07:20 UTC", "Learned: ")
	contains(t, readPage(t, address), "Next run", " overdue", "!due 1")
}

func TestItemsAreShownWhenTheirKeyIsGone(t *testing.T) {
	s := newSite(t)
	s.recordCatalogues(4, "nothing", "goods")
	s.recordCatalogues(2, "url", "goods")
	field := readPage(t, s.dashboard()+"/field?source=goods&name=url")
	contains(t, field, "Offending examples", "url (missing)", "Items before and after", "/p/")
	contains(t, words(s.ok("crawl-checker show", s.latest("goods").ID)), "url missing ")
	contains(t, words(s.ok("crawl-checker diff goods")), `url "/p/`)
}

func TestASearchLooksInEveryTab(t *testing.T) {
	s := newSite(t)
	b := newTab(t)
	s.record(1, "fine --items 5")
	address := s.dashboard()
	contains(t, b.open(address+"/?state=firing&q=fine"), "Look in all tabs")
	b.open(address + "/?state=firing")
	b.enter("[name=q]", "fin")
	contains(t, b.text("#sources"), "fine", "!No source matches")
}

func TestARunThatIsBlockedOrWasStoppedForItSaysSo(t *testing.T) {
	s := newSite(t)
	s.config("[sources.products]\nstop_on = ['blocked']")
	s.record(3, "products --items 60 --status-count 200=63")
	address := s.dashboard()
	wrapper := s.wrap("products", fetches(61, 403, 403)).start()
	s.awaitRequests(61)
	page := address + "/run?id=" + s.runs("products")[0].ID
	problems := func() string {
		_, rest, _ := strings.Cut(get(t, page, "").body, `<div id="problems">`)
		before, _, _ := strings.Cut(rest, `id="progress"`)
		return before
	}
	s.pass()
	contains(t, problems(), "cause: blocked")
	s.write("step1", "")
	s.awaitRequests(122)
	s.pass()
	wrapper.exits(143)
	s.pass()
	contains(t, problems(), "cause: blocked", "were 403")

	s.record(2, "products --items 60 --status-count 200=63")
	s.pass()
	equal(t, s.state("products"), "ok")
	contains(t, problems(), "cause: blocked", "were 403")
	contains(t, readPage(t, address+"/run?id="+s.runs("products")[1].ID), "!cause: blocked")
	contains(t, readPage(t, address+"/alerts"), "fired: webhook sent", "closed: webhook sent")
}
