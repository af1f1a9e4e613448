package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func (s *site) outcomeOf(source string) []any {
	run := s.latest(source)
	return []any{run.Status, run.Reason, run.Items}
}

func TestAnOldFileIsNoFreshRun(t *testing.T) {
	s := newSite(t)
	s.write("new.jsonl", itemLines(50))
	s.record(3, "a --feed new.jsonl")
	s.gate("a --within 1h", "good")
	s.writeAt(daysAgo(30), "old.jsonl", itemLines(50))
	s.record(1, "a --feed old.jsonl")
	s.gate("a --within 1h", "bad", "it was last written at", "--finished-at")
	s.record(1, "a --feed old.jsonl")
	s.tells("a: blind", "it was last written at")

	s.writeAt(daysAgo(30), "old.log", "event=stats items=50\n")
	s.record(1, "logged --log-file old.log")
	equal(t, s.latest("logged").Items, nil)
	s.writeAt(time.Now().Add(-3*time.Hour), "morning.jsonl", itemLines(50))
	s.record(1, "earlier --feed morning.jsonl")
	s.gate("earlier --within 1h", "too_old")
	s.gate("earlier --within 4h", "good")
	s.record(1, "past --feed old.jsonl --finished-at "+daysAgo(30).Format(time.RFC3339))
	s.gate("past", "good", "50 items")
}

func TestALogThatEndsBadlyIsAFailedRun(t *testing.T) {
	s := newSite(t)
	const traceback = "Traceback (most recent call last):\n  File \"scrape.py\", line 9, in <module>\nKeyError: 'price'\n"
	const begun, at = "INFO:root:fetching\n", "2026-01-05 06:00:00 "
	for i, c := range []struct {
		log    string
		reason crawl.Reason
	}{
		{begun + traceback, crawl.ReasonExit},
		{traceback + "[SQL: INSERT INTO items]\n(Background on this error at: e/f405)\n\n", crawl.ReasonExit},
		{begun + "TypeError: x is not a function\n    at main (/srv/scrape.js:3:9)\n\nNode.js v20.1.0\n", crawl.ReasonExit},
		{begun + "panic: nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/srv/main.go:9 +0x1d\nexit status 2\n", crawl.ReasonExit},
		{at + "[scrapy.statscollectors] INFO: Dumping Scrapy stats:\n{'item_scraped_count': 5}\n" +
			at + "[scrapy.core.engine] INFO: Spider closed (shutdown)\n", crawl.ReasonInterrupted},
		{begun + traceback + "INFO:root:saved\n", ""},
		{traceback + "Saved 1,200 rows\n", ""},
		{begun + "Exception ignored in: <function Driver.__del__>\n" + traceback, ""},
	} {
		source, status := fmt.Sprint("s", i), map[bool]crawl.Status{true: crawl.OK, false: crawl.Failed}[c.reason == ""]
		s.record(1, source+" --log-file "+s.write(source+".log", c.log))
		equal(t, []any{c.log, s.outcomeOf(source)[:2]}, []any{c.log, []any{status, c.reason}})
	}
	equal(t, s.latest("s0").Error.Line, "KeyError: 'price'")
	s.gate("s0", "failed")
	s.writeAt(daysAgo(3), "logs/one.log", begun+traceback)
	s.ok("crawl-ingest collect --source collected --log-file logs/*.log")
	equal(t, s.latest("collected").Status, crawl.Failed)
}

func TestALogThatMayEndInACrashIsNoGoodRun(t *testing.T) {
	s := newSite(t)
	const traceback = "Traceback (most recent call last):\n  File \"scrape.py\", line 9, in <module>\n" +
		"pydantic_core.ValidationError: 1 validation error for Item\nprice\n  Field required [type=missing]\n"
	s.record(1, "a --items 5 --log-file "+s.write("a.log", traceback))
	s.gate("a", "bad", "not clear whether the job ended with its last error")
	s.record(1, "told --items 5 --status ok --log-file a.log")
	s.gate("told", "good")
	s.record(1, "survived --items 5 --log-file "+s.write("b.log", traceback+"Saved 5 rows\n\n"))
	s.gate("survived", "good")
}

func TestAnAppendedLogCountsOnlyItsNewPart(t *testing.T) {
	s := newSite(t)
	const fine, bad = "INFO:root:fetching\n", "ERROR:root:no page\n"
	log := ""
	for _, c := range []struct {
		log    string
		errors int
	}{{fine + strings.Repeat(bad, 7), 7}, {"+" + fine, 0}, {"+" + fine + bad, 1}, {"+", 1}, {bad + strings.Repeat(fine, 20) + bad, 2}} {
		more, appends := strings.CutPrefix(c.log, "+")
		log = map[bool]string{true: log}[appends] + more
		s.record(1, "a --log-file "+s.write("scrape.log", log))
		equal(t, s.latest("a").Errors, c.errors)
	}
	s.record(1, "another --log-file scrape.log")
	equal(t, s.latest("another").Errors, 2)
}

func TestADamagedFeedAlertsAndIsNeverLearned(t *testing.T) {
	s := newSite(t)
	list := func(items int) string {
		return "[" + strings.ReplaceAll(strings.TrimSpace(itemLines(items)), "\n", ",\n")
	}
	run := func(times int, feed string) {
		s.write("site.json", feed)
		for range times {
			s.wrap("a --feed out.json", "cp site.json out.json").exits(0)
		}
	}
	run(3, list(100)+"]")
	s.quiet(1)
	run(3, list(80)+`,{"id`)
	s.tells("a: its feed is damaged", "cut off at line 80")
	run(testkit.Size(12, 5), list(80)+`,{"id`)
	s.quiet(1)
	s.gate("a", "bad", "its feed is damaged")
	contains(t, s.ok("crawl-checker status"), "80 / 100")
	run(1, list(100)+"]")
	s.tells(`recovered from "its feed is damaged"`)
}

func TestDamageShutsTheGate(t *testing.T) {
	s := newSite(t)
	s.record(1, "torn --feed "+s.write("torn.jsonl", strings.Repeat(itemLines(23)+"{\"id\":\n"+itemLines(23)+"{oops\n"+itemLines(1)+"{\"a\n", 2)))
	s.gate("torn", "bad", "damaged lines")
	s.config("[sources.torn]\ndisable = ['blind']")
	s.gate("torn", "bad", "damaged")

	_, url := openShop(t)
	for _, file := range []string{"x.json", "x.xml"} {
		s.scrapy(url, "-o", file).exits(0)
		s.gate("products", "good")
		s.scrapy(url, "-o", file).exits(0)
		s.gate("products", "bad", "a second document follows", "scrapy -O")
	}
	for range 2 {
		s.write("site.json", "[\n"+`{"id":1}`+"\n]\n")
		s.wrap("named --feed y.json", "cat site.json >>y.json").exits(0)
		s.wrap("lines --feed y.jsonl", `echo '{"id":1}' >>y.jsonl`).exits(0)
	}
	s.gate("named", "bad", "a second document follows")
	s.gate("lines", "good")
}

func TestWhatWasCountedOutranksWhatWasClaimed(t *testing.T) {
	s := newSite(t)
	s.write("three.jsonl", itemLines(3))
	s.wrap("lost --feed out.jsonl", "cp three.jsonl out.jsonl; echo event=stats items=1200").exits(0)
	equal(t, s.outcomeOf("lost"), []any{crawl.Failed, crawl.ReasonOutputLost, 3})
	s.gate("lost", "failed")
	s.tells("lost: output was lost")
	contains(t, s.latest("lost").Notes, "1,200 items were reported, but the feed holds 3")
	s.record(1, "stated --items 1200 --feed three.jsonl")
	equal(t, s.outcomeOf("stated"), []any{crawl.Failed, crawl.ReasonOutputLost, 3})

	s.write("hundred.jsonl", itemLines(100))
	s.wrap("shards --feed part-*.jsonl", "for n in 1 2 3 4; do (cp hundred.jsonl part-$n.jsonl; echo event=stats items=100) & done; wait").exits(0)
	equal(t, s.outcomeOf("shards"), []any{crawl.OK, "", 400})
	s.wrap("nulls --feed out.jsonl", `echo '{"price":null}' >out.jsonl; echo event=stats items=1 null.price=0`).exits(0)
	equal(t, s.latest("nulls").Nulls["price"], 1)

	sql(t, s.db, "CREATE TABLE goods (id INTEGER)", "INSERT INTO goods VALUES (1), (2)")
	s.config("[sources.table]\ntable = 'goods'")
	s.wrap("table", "echo event=stats items=300").exits(0)
	equal(t, s.outcomeOf("table"), []any{crawl.OK, "", 2})
}

func TestChatterAndErrorRepliesAreNoItems(t *testing.T) {
	s := newSite(t)
	s.wrap("chatter --feed -", "echo Starting; echo Fetching the list; echo Done").exits(0)
	equal(t, s.latest("chatter").Items, nil)
	s.gate("chatter", "bad", "blind", "feed_key")
	for _, feed := range []string{`{"type":"about:blank","title":"Forbidden","status":403}`, `[null,null]`, `[{},{}]`} {
		s.record(1, "refused --feed "+s.write("out.json", feed))
		s.gate("refused", "bad", "0 items")
	}
}

func TestARunThatCouldNotBeKeptShutsTheGate(t *testing.T) {
	s := newSite(t)
	s.record(3, "a --items 5")
	s.record(1, "b --items 5")
	wrapped := s.command("sh -c", "ulimit -f 0; exec crawl-ingest run --source a -- echo event=stats items=5").exits(0)
	equal(t, wrapped.out.String(), "event=stats items=5\n")
	s.gate("a", "spooled")
	s.gate("b", "good")
	s.tells("a: run was not recorded")
	s.gate("a", "failed", "not_kept")

	_, printed, _ := strings.Cut(wrapped.err.String(), "take it from here: ")
	printed, _, _ = strings.Cut(strings.ReplaceAll(printed, `\"`, `"`), "]\"")
	s.ok("crawl-ingest import", s.write("printed.json", printed+"]"))
	s.gate("a", "good", "5 items")
	equal(t, len(s.runs("a")), 4)
}

func TestARunStampedAheadHidesNoLaterOne(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		check := func() []string {
			s.ok("crawl-checker check")
			s.deadMan.Take()
			return texts(s.slack)
		}
		for _, source := range []string{"near", "far", "own"} {
			s.record(3, source+" --items 100")
		}
		equal(t, check(), nil)
		s.record(1, "near --items 100 --finished-at "+ago(-50*time.Second))
		s.record(1, "far --items 100 --finished-at "+ago(-2*time.Hour))
		sql(t, s.db, "INSERT INTO crawl_runs (run_id, source, finished_at, status, items) VALUES ('r', 'own', '"+ago(-50*time.Second)+"', 'ok', 100)")
		for _, source := range []string{"near", "far", "own"} {
			s.record(1, source+" --items 0")
			s.command("crawl-checker gate --dry-run", source).exits(heldBack)
		}
		contains(t, check(), "volume collapsed.* 3 sources failing: far, near, own.", "!recovered")
		s.quiet(1)
		for _, source := range []string{"near", "far", "own"} {
			s.gate(source, "bad", "0 items")
		}
	})
}

func TestAnEmptyRunEndsNoBlindAlert(t *testing.T) {
	s := newSite(t)
	s.config("[sources.a]\nmin_items = 0")
	s.record(2, "a --feed "+s.write("out.json", `{"jobs":[{"a":1}],"firms":[{"b":1}]}`))
	s.tells("a: blind")
	s.record(1, "a --feed "+s.write("out.json", ""))
	s.record(1, "a --feed absent.json")
	s.quiet(1)
	s.gate("a", "unchecked", "still firing")
	s.record(1, "a --feed "+s.write("out.json", `[{"a":1}]`))
	s.tells(`recovered from "blind`)
}

func TestOutputsAreLookedForWhereTheCommandRan(t *testing.T) {
	s := newSite(t)
	workdir := t.TempDir()
	script := s.write("scrape.sh", "cat $HOME/site.jsonl >$1o.jsonl; echo ERROR:root:x >$1o.log; echo '{\"requests\": 9}' >$1o.stats")
	s.write("site.jsonl", itemLines(7))
	s.config("[defaults]\nfeed = 'o.jsonl'\nlog_file = 'o.log'\nstats_file = 'o.stats'\nworkdir = %q\n"+
		"[sources.there]\ncommand = ['sh', %q]\n[sources.beside]\ncommand = ['sh', %[2]q, %q]", workdir, script, s.dir+"/")
	for _, source := range []string{"there", "beside"} {
		s.ok("crawl-ingest run --source", source)
		equal(t, counts(s.latest(source)), []any{7, 1, nil, 9})
		contains(t, s.ok("crawl-ingest profile --source", source), "7 items")
	}
}

func TestAFeedThatWasTakenAwayOrPackedToday(t *testing.T) {
	s := newSite(t)
	s.write("site.jsonl", itemLines(40))
	s.write("sent/.keep", "")
	for feed, script := range map[string]string{
		"o.jsonl": "cp site.jsonl o.jsonl; mv o.jsonl sent/", "p.jsonl": "cp site.jsonl p.jsonl; gzip p.jsonl",
		"q-*.jsonl": "cp site.jsonl q-1.jsonl; rm q-1.jsonl", "new/r.jsonl": "mkdir new; cp site.jsonl new/r.jsonl; mv new sent/",
	} {
		s.wrap("gone --feed "+feed, script).exits(0)
		equal(t, s.latest("gone").Items, nil)
	}
	s.tells("gone: blind", "the file is gone", "!selector")
	s.write("stale.jsonl", itemLines(40))
	s.wrap("empty --feed stale.jsonl", "rm stale.jsonl; : >other.tmp; rm other.tmp").exits(0)
	equal(t, []any{s.latest("empty").Items, s.latest("empty").Blind}, []any{0, nil})

	for i, pack := range []string{"gzip out/1.jsonl", "gzip <out/1.jsonl >out/1.jsonl.gz; rm out/1.jsonl", "mv out/1.jsonl out/0.jsonl; gzip out/0.jsonl", ":"} {
		check(t, os.RemoveAll(filepath.Join(s.dir, "out")))
		s.write("out/1.jsonl", itemLines(30))
		s.wrap("packed --feed out/*", pack+"; cp site.jsonl out/2.jsonl"+[]string{"", "; gzip out/2.jsonl"}[i%2]).exits(0)
		equal(t, []any{pack, s.latest("packed").Items}, []any{pack, 40})
	}
	s.wrap("packed --feed out/*", "cp site.jsonl out/1.jsonl; gzip out/1.jsonl").exits(0)
	equal(t, s.latest("packed").Items, 40)
}

func TestScrapydReusesAJobID(t *testing.T) {
	s := newSite(t)
	const generated = "0123456789abcdef0123456789abcdef"
	for spider, job := range map[string]string{"own": "daily", "generated": generated} {
		log, feed := "", ""
		for i, items := range []int{10, 20, 30, 40} {
			if i == 3 {
				log, feed = "", "" // it was written anew
			}
			log, feed = log+scrapyLog(daysAgo(9-i), items), feed+itemLines(items)
			s.writeAt(daysAgo(9-i).Add(time.Hour), "scrapyd/logs/shop/"+spider+"/"+job+".log", log)
			s.writeAt(daysAgo(9-i).Add(time.Hour), "scrapyd/items/shop/"+spider+"/"+job+".jl", feed)
			if i != 1 {
				s.ok("crawl-ingest collect --scrapyd scrapyd")
			}
		}
		contains(t, s.ok("crawl-ingest collect --scrapyd scrapyd"), "Collected 0 runs")
		equal(t, itemsOf(s.runs(spider)), []int{40, 30, 20, 10})
	}
}
