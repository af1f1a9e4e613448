package e2e

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
)

func TestAScraperThatPrintsItsItems(t *testing.T) {
	s := newSite(t)
	s.write("items", `{"a":1,"event":"skip"}`+"\n"+`{"level":"error","msg":"scraped, not logged"}`+"\n")
	const script = "cat items; echo 'event=fetch status=429' >&2"
	equal(t, s.wrap("a --feed -", script).exits(0).out.String(), s.read("items"))
	run := s.latest("a")
	equal(t, []any{run.Status, counts(run), run.Nulls["a"]}, []any{"ok", []int{2, 0, 1, 1}, 1})

	s.config("[sources.b]\nfeed = '-'\n")
	s.ok("sh -c", `crawl-ingest --quiet run --source b -- sh -c "`+script+`" >both 2>&1`)
	equal(t, counts(s.latest("b")), []int{2, 0, 1, 1})
	contains(t, s.read("both"), s.read("items"), "event=fetch")

	for script, items := range map[string]int{"true": 0, `printf 'a,b\n1,2\n'`: 1, "gzip <items": 2, "echo starting; cat items": 2} {
		s.wrap("c --feed -", script).exits(0)
		equal(t, []any{script, s.latest("c").Items}, []any{script, items})
	}
	s.config("[sources.d]\nretry_backoff = '1ms'\n")
	s.wrap("d --feed - --retries 1", "cat items; [ -e tried ] || { touch tried; exit 1; }").exits(0)
	equal(t, s.latest("d").Items, 4)
}

func TestPrintedItemsThatCannotBeKeptStillPassThrough(t *testing.T) {
	s := newSite(t)
	equal(t, s.with("TMPDIR=/no/such/folder").wrap("a --feed -", "echo one").exits(0).out.String(), "one\n")
	run := s.latest("a")
	equal(t, run.Items, nil)
	contains(t, run.Blind["feed"], "temporary copy")

	s.ok("sh -c", "crawl-ingest run --source b --feed - -- yes | head -1")
	equal(t, s.latest("b").Items, nil)
}

func TestFeedCommand(t *testing.T) {
	s := newSite(t)
	s.write("conf/.env", "STORE_TOKEN=hunter2hunter2\n")
	s.write("conf/stored.jl", itemLines(3))
	s.write("conf/crawlwatch.toml", `
[defaults]
feed = "inherited.jl"
[sources.a]
env_file     = ".env"
feed_command = 'echo "$CRAWLWATCH_RUN_ID $CRAWLWATCH_SOURCE $CRAWLWATCH_STARTED_AT $CRAWLWATCH_FEED_URI $STORE_TOKEN" >told; cat stored.jl'
[sources.broken]
env_file     = ".env"
alert_after  = 1
feed_command = 'cat stored.jl; echo "no access with $STORE_TOKEN" >&2; exit 3'
[sources.slow]
feed_timeout = "1s"
feed_command = 'sleep 600 & echo $! >pid; wait'
[sources.absent]
feed_command = ["no-such-program"]
`)
	s = s.with("CRAWLWATCH_CONFIG=conf/crawlwatch.toml")
	announced := "2026-01-01 00:00:00 [scrapy.extensions.feedexport] INFO: Stored jl feed (3 items) in: s3://shop/a.jl\n"
	s.write("log", scrapyLog(time.Now(), 3)+announced)
	equal(t, s.wrap("a", "cat log >&2").exits(0).out.String(), "")
	run := s.latest("a")
	equal(t, []any{run.Items, run.Origins["items"], run.Profiled}, []any{3, "feed_command", true})
	equal(t, strings.Fields(s.read("conf/told")),
		[]string{run.ID, "a", run.StartedAt.Format("2006-01-02T15:04:05.000Z"), "s3://shop/a.jl", "hunter2hunter2"})
	contains(t, s.ok("crawl-ingest profile --source a"), "3 items")

	s.wrap("broken", "true").exits(0)
	equal(t, s.latest("broken").Items, nil)
	s.tells("broken: blind", "feed_command: exit status 3: no access with", "!hunter2")

	s.wrap("slow", "true").exits(0)
	contains(t, s.latest("slow").Blind["feed"], "it had not ended after 1s; feed_timeout")
	pid, err := strconv.Atoi(strings.TrimSpace(s.read("conf/pid")))
	check(t, err)
	await(t, "the command's child to end", func() bool {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})

	s.wrap("absent", "true").exits(0)
	contains(t, s.latest("absent").Blind["feed"], "no-such-program")

	s.write("conf/told", "")
	s.wrap("a", "exit 7").exits(7)
	equal(t, []any{s.read("conf/told"), s.latest("a").Status, s.latest("a").Items}, []any{"", crawl.Failed, nil})

	s.write("conf/crawlwatch.toml", "[sources.a]\nfeed = 'a.jl'\nfeed_command = 'true'\n")
	contains(t, s.fails(2, "crawl-checker validate"), "crawlwatch.toml:3", "cannot be used together with feed")
}
