package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/testkit"
)

// marker begins every text that must be kept nowhere.
const marker = "zqmarkerzq"

// leaky makes a scraper's output, with a new marker for each @ in it.
type leaky struct {
	*rand.Rand
	dir string // outside the site, all of which is searched
	t   *testing.T
}

func (l leaky) mark(template string) string {
	for strings.Contains(template, "@") {
		template = strings.Replace(template, "@", fmt.Sprint(marker, l.IntN(1000)), 1)
	}
	return template
}

func (l leaky) pick(templates ...string) string { return l.mark(templates[l.IntN(len(templates))]) }

func (l leaky) feed(sound bool) string {
	var items []string
	for n := range 30 {
		item := fmt.Sprintf(`{"id":%d,"price":%d,"offer":{"size":%d},`, n, 10+n+l.IntN(5), n)
		items = append(items, item+l.mark(`"name":"@","email":"@","notes":["@","@"],"contacts":{"@":"@","`+marker+`":{"@":1}}}`))
	}
	lines := strings.Join(items, "\n") + "\n"
	if sound {
		return lines
	}
	return l.pick(lines+`{"email":"@`, strings.ReplaceAll(lines, `"`+marker, `"<b>`+marker), strings.Repeat(items[0]+"\n", 30),
		strings.ReplaceAll(lines, `"`+marker+`":{`, `"other":{`), `<html><title>@</title>`,
		`<a><@></a>`, "{\n"+`"@":[{"a":1},{"a":2}],"@x":[{"b":1}]}`, "{\n"+`"@":[`+strings.Join(items, ",")+`]}`)
}

func (l leaky) log() string {
	const at = "2026-01-05 06:00:00 "
	var lines []string
	for range 12 {
		lines = append(lines, l.pick("@", `{"email":"@"}`, "ERROR:root:no page for @", "event=item email=@",
			"event=phase phase=@ detail=@", "event=stats finish_reason=@", "event=stats errors=@", "event=stats status.@=1",
			"event=stats site=north status=@ null.contacts.@=1", "event=parse missing=contacts.@", "event=coverage from=@",
			`event=fetch url=http://@.example/@ error="connection refused by @"`, "event=fetch url=http://@.example/ status=403",
			"INFO  CheerioCrawler: Pausing... @", "INFO  CheerioCrawler: Crawler.stop() was called for @",
			at+"[scrapy.core.scraper] DEBUG: Scraped from <200 http://@/>\n{'email': '@'}",
			at+"[scrapy.core.scraper] WARNING: Dropped: Seen: @\n{'email': '@'}",
			at+"[scrapy.extensions.feedexport] ERROR: Error storing jsonl feed in: @\nOSError: No space left on device: @",
			at+"[scrapy.core.engine] ERROR: Error while obtaining start requests @",
			at+"[scrapy.extensions.feedexport] INFO: Stored jsonl feed (30 items) in: @.jsonl",
			at+"[scrapy.core.engine] INFO: Spider closed (@)",
			at+"[scrapy.statscollectors] INFO: Dumping Scrapy stats:\n{'finish_reason': '@',\n 'item_dropped_count': 1,\n 'item_scraped_count': 30}"))
	}
	return strings.Join(lines, "\n") + l.pick("\n", "\nTraceback (most recent call last):\n  File \"@\", line 1\nKeyError: '@'\n")
}

// report has one run of people reach the site in one of the ways that there are.
func (l leaky) report(s *site, way int, sound bool) {
	dir := testkit.Must(os.MkdirTemp(l.dir, l.mark("@")))
	feed, log := testkit.Write(l.t, dir, l.mark("@.jsonl"), l.feed(sound)), testkit.Write(l.t, dir, "run.log", "")
	if !sound {
		testkit.Write(l.t, dir, "run.log", l.log())
	}
	s = s.with(l.mark("CUSTOMER=@"))
	var p *process
	switch out := filepath.Join(dir, "out.jsonl"); way {
	case 0:
		script := fmt.Sprintf(`cat %s; cp %s %s; echo "$CUSTOMER $1" >&2; crawl-ingest beat --phase "$1" --detail "$CUSTOMER"`, log, feed, out)
		if !sound {
			script += l.pick("", "; exit 1")
		}
		p = s.command("crawl-ingest run --source people --feed "+out+" -- sh -c", script, "sh", l.mark("@"))
	case 1:
		p = s.command("crawl-ingest record --source people --feed", feed, "--log-file", log)
	case 2:
		p = s.command("crawl-ingest run --source people --feed - -- sh -c", "cat "+feed+"; cat >&2 "+log)
	default:
		p = s.command("crawl-ingest run --source people --", l.mark("./@"), l.mark("@"))
	}
	_ = p.start().Wait()
}

// everythingKept is the databases, the spool and the rest of the state, as bytes.
func (s *site) everythingKept() string {
	all := s.stored()
	if sqldb.IsPostgres(s.db) {
		queries := sql(s.t, s.db, "SELECT 'SELECT t::text FROM ' || tablename || ' t' FROM pg_tables WHERE schemaname = 'public'")
		all += fmt.Sprint(sql(s.t, s.db, strings.Join(append(queries, "SELECT ''"), " UNION ALL ")))
	}
	return all
}

func noMarkerIn(t *testing.T, what, content string) {
	t.Helper()
	if at := strings.Index(content, marker); at >= 0 {
		t.Fatalf("%s: %q", what, content[max(0, at-200):min(len(content), at+100)])
	}
}

const peopleConfig = "[checker]\ntextfile = 'metrics.prom'\n[sources.people]\nalert_after = 1\n" +
	"private_fields = ['name', 'email', 'notes', 'contacts']\n" +
	"max_null_share = { '*' = 0.15 }\n" // which gives every field its gauges

func TestNoMarkerIsKeptOrSent(t *testing.T) {
	t.Parallel()
	for seed, name := range []string{"private fields", "a broken config", "a silent server", "a server"} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, s *site) {
				l := leaky{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(len(t.Name())))), dir: t.TempDir(), t: t}
				s.config(peopleConfig)
				scraper, away := s, new(atomic.Bool)
				switch name {
				case "a broken config":
					scraper = s.with("CRAWLWATCH_CONFIG=" + testkit.Write(t, l.dir, "broken.toml", peopleConfig+"oops"))
				case "a silent server", "a server":
					_, server := s.serve("crawl-ingest serve")
					own := testkit.Write(t, l.dir, "own.toml", "[sources.people]\nkey = 'id'")
					scraper = s.with("CRAWLWATCH_CONFIG="+own, "CRAWLWATCH_SERVER="+unreliable(t, server, away))
				}
				var messages []string
				const soundRuns = 4
				rounds := soundRuns + testkit.Size(14, 6)
				for round := range rounds {
					sound := round < soundRuns
					away.Store(name == "a silent server")
					l.report(scraper, map[bool]int{true: round % 3, false: l.IntN(7) / 2}[sound], sound)
					noMarkerIn(t, "before the flush", s.everythingKept())
					away.Store(false)
					scraper.ok("crawl-ingest flush")
					messages = append(messages, s.pass()...)
					noMarkerIn(t, "stored, or in the metrics", s.everythingKept())
					noMarkerIn(t, "sent", fmt.Sprint(messages))
					if round == soundRuns-1 {
						equal(t, itemsOf(s.runs("people")), []int{30, 30, 30, 30})
						contains(t, s.read("metrics.prom"), `field="contacts.~`)
					}
				}
				equal(t, len(decode[[]any](t, s.ok("crawl-checker runs --json --limit 100 --source people"))), rounds)
				contains(t, messages, "people: ")
			})
		})
	}
}

// These ways bring runs that were measured elsewhere, with no thought of what is private.
func TestNoMarkerInRunsFromElsewhere(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		l := leaky{Rand: rand.New(rand.NewPCG(1, 1)), dir: t.TempDir(), t: t}
		careless := siteOn(t, "")
		for round := range 12 {
			l.report(careless, round%3, round == 0)
		}
		var runs []string
		for _, run := range careless.runs("people") {
			runs = append(runs, careless.ok("crawl-checker show --json", run.ID))
		}
		contains(t, runs, marker)
		under := func(prefix, run string) string { return strings.Replace(run, `"run_id":"`, `"run_id":"`+prefix, 1) }

		s.config(peopleConfig + "[sources.north]\nprivate_fields = ['contacts']")
		_, server := s.serve("crawl-ingest serve")
		s.ok("crawl-ingest import", careless.db)
		for i, run := range runs {
			equal(t, send(t, "POST", server+"/api/v1/runs", "", under("posted", run)).status, 200)
			equal(t, send(t, "POST", server+"/ping/any/people/"+[]string{"log", "fail", "0"}[i%3], "", l.log()).status, 200)
			s.ok("crawl-ingest import", testkit.Write(t, l.dir, "run.jsonl", under("imported", run)))
			s.write("state/spool/old.jsonl", fmt.Sprintf(`{"version":1,"database":%q,"runs":[%s]}`,
				sqldb.Identity(s.db), strings.TrimSpace(under("spooled", run))))
			s.ok("crawl-ingest flush")
			s.writeOutside(l.dir, fmt.Sprintf("old/2026-02-%02d.jsonl", i+1), l.feed(i%3 > 0))
			s.writeOutside(l.dir, fmt.Sprintf("old/2026-02-%02d.log", i+1), strings.ReplaceAll(l.log(), "01-05", fmt.Sprintf("02-%02d", i+1)))
		}
		equal(t, send(t, "POST", server+"/api/v1/heartbeats", "", l.mark(`{"source":"people","phase":"@","detail":"@"}`)).status, 200)
		contains(t, s.ok("crawl-ingest collect --source people --feed", l.dir+"/old/*.jsonl", "--log-file", l.dir+"/old/*.log"), "Collected 12")
		noMarkerIn(t, "sent", fmt.Sprint(s.pass()))
		noMarkerIn(t, "stored", s.everythingKept())
	})
}

func (s *site) writeOutside(dir, name, content string) {
	check(s.t, os.Chtimes(testkit.Write(s.t, dir, name, content), daysAgo(9), daysAgo(9)))
}

func nested(price string) string {
	var lines strings.Builder
	for n := range 40 {
		fmt.Fprintf(&lines, `{"id":%d,"offer":{"price":%s,"stock":%d},"owner":{"phone":"555-%[1]d","city":"Lyon"}}`+"\n",
			n, strings.ReplaceAll(price, "#", fmt.Sprint(10+n)), rand.IntN(50)+1)
	}
	return lines.String()
}

func TestWithheldFieldsAreStillJudged(t *testing.T) {
	s := newSite(t)
	const config = "[sources.a]\nalert_after = 1\nprivate_fields = ['owner']\nmax_null_share = { 'owner.phone' = '5%%' }\n"
	s.config(config)
	broken := s.with("CRAWLWATCH_CONFIG=" + testkit.Write(t, t.TempDir(), "broken.toml", "oops"))
	record := func(by *site, feed string) { by.record(1, "a --feed "+s.write("feed.jsonl", feed)) }

	record(broken, nested("#"))
	s.gate("a", "unchecked", "2 fields, since its wrapper could not read the settings")
	for range 4 {
		record(s, nested("#"))
	}
	record(broken, nested("#"))
	s.quiet(1)
	s.gate("a", "good")
	record(broken, strings.Replace(nested("#"), "{", `{"`+marker+`":{"a":1},`, 1))
	noMarkerIn(t, "stored", s.everythingKept())
	record(broken, nested("null"))
	s.tells("offer.price is missing")
	record(s, strings.NewReplacer(`"phone"`, `"fax"`, `"city"`, `"town"`).Replace(nested("#")))
	s.tells("2 fields are missing: owner.phone, owner."+crawl.TagOf("owner.city"), "!city", "!fax", `recovered from "offer.price`)
}

func TestAPrivateSourceKeepsThePhasesThatItsSettingsName(t *testing.T) {
	s := newSite(t)
	s.config("[sources.a]\nprivate_fields = ['email']\nmax_phase = { login = '1m' }")
	_, server := s.serve("crawl-ingest serve")
	bare := s.otherHost().with("CRAWLWATCH_CONFIG=" + testkit.Write(t, t.TempDir(), "empty.toml", ""))
	bare.wrap("a --server "+server, "echo event=phase phase=login detail="+marker+"; "+untilGo).start()
	await(t, "the phase", func() bool {
		return len(s.runs("a")) > 0 && len(sql(t, s.db, "SELECT 1 FROM crawl_heartbeats WHERE phase = 'login'")) == 1
	})
	s.quiet(1)
	s.tells("hung in phase login", "!"+marker)
}

func TestScrapysItemsAreNotInItsOutput(t *testing.T) {
	s := newSite(t)
	_, url := openShop(t)
	names := func(settings string, args ...string) crawl.Run {
		s.config("[sources.products]\n%s", settings)
		s.scrapy(url, append(args, "-O", "feed.jl")...).exits(0)
		var first struct{ Name string }
		check(t, json.NewDecoder(strings.NewReader(s.read("feed.jl"))).Decode(&first))
		contains(t, s.stored(), "!"+strings.TrimRight(first.Name, "0123456789"))
		return s.latest("products")
	}
	contains(t, names("private_fields = ['name']", "-a", "fault=seen").Notes, "a pipeline dropped 15 items")
	run := names("ignore_fields = ['name']", "-a", "fault=seen")
	contains(t, run.Output, "Scraped from <200 ", "'item_scraped_count': 45", "!'price'")
	contains(t, run.Notes, `the first with "Seen"`)
	contains(t, run.Samples, "price=")
}

func TestASecretOnTheCommandLineIsMasked(t *testing.T) {
	s := newSite(t).with("MYSQL_PWD=env-s3cret-value")
	s.command("crawl-ingest run --source a -- sh -c", `echo "login failed for $2 and $MYSQL_PWD"; exit 1`, "sh", "--password", "arg-s3cret-value").exits(1)
	contains(t, s.latest("a").Output, "login failed for [redacted] and [redacted]")
	contains(t, s.stored(), "!s3cret")
}

func TestAServerThatIsBackByTheEndIsAskedAgain(t *testing.T) {
	s := newSite(t)
	_, server := s.serve("crawl-ingest serve")
	var away atomic.Bool
	away.Store(true)
	wrapper := s.wrap("a --server "+unreliable(t, server, &away), "echo begun; "+untilGo).start().awaitOutput("begun")
	away.Store(false)
	s.write("go", "")
	wrapper.exits(0)
	equal(t, []any{s.latest("a").Output, s.latest("a").FiguresOnly}, []any{"begun\n", false})
}
