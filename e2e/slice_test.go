package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

// slicesOf lists a source's runs, oldest first.
func (s *site) slicesOf(source string) []crawl.Run {
	s.t.Helper()
	runs := decode[[]crawl.Run](s.t, s.ok("crawl-checker runs --json --limit 1000 --source", source))
	slices.SortFunc(runs, func(a, b crawl.Run) int { return a.StartedAt.Compare(b.StartedAt) })
	return runs
}

// awaitSlices waits for finished slices that have items.
func (s *site) awaitSlices(source string, count int) {
	s.t.Helper()
	await(s.t, "slices with items", func() bool {
		isEmpty := func(run crawl.Run) bool { return run.Status == crawl.Running || run.Items == nil || *run.Items == 0 }
		return len(slices.DeleteFunc(s.slicesOf(source), isEmpty)) >= count
	})
}

// itemsInSlices also checks that the slices are good, and follow one another on the second.
func (s *site) itemsInSlices(source string) (items int64) {
	s.t.Helper()
	runs := s.slicesOf(source)
	for i, run := range runs {
		equal(s.t, []any{run.Status, run.Slice, len(run.Blind)}, []any{crawl.OK, 1, 0})
		if i > 0 {
			equal(s.t, []any{run.StartedAt, run.StartedAt.Nanosecond()}, []any{runs[i-1].FinishedAt, 0})
		}
		if run.Items != nil {
			items += *run.Items
		}
	}
	return items
}

// worker repeats a step, with its number in $n, until a TERM. It then notes how many it made.
func worker(step string) string {
	return `trap 'stop=1' TERM; n=0; until [ "$stop" ]; do n=$((n+1)); ` + step + `; sleep 0.02; done; echo $n >made; exit 143`
}

func (s *site) made() int64 {
	return testkit.Must(strconv.ParseInt(strings.TrimSpace(s.read("made")), 10, 64))
}

func TestEveryItemOfAWorkerIsInOneSlice(t *testing.T) {
	t.Parallel()
	const torn = `printf '{"id":%d,' $n; sleep 0.01; echo '"price":5}'`
	for name, job := range map[string]struct{ flags, step string }{
		"rotated": {"--feed out.jl", `{ ` + torn + `; } >>out.jl; [ $((n%20)) != 0 ] || mv out.jl out.jl.$n; echo event=stats items=$((n*9))`},
		"printed": {"--feed -", torn},
		"batches": {"--feed out", `mkdir -p out; f=out/$((n/15)).csv; [ -e $f ] || echo id,price >$f; echo $n,5 >>$f`},
		"logged":  {"", "echo event=item"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			pings := receiver(t, nil)
			wrapper := s.wrap("shop --slice 1s --heartbeat-url "+pings.URL+" "+job.flags, worker(job.step)).start()
			s.awaitSlices("shop", 3)
			wrapper.signal(syscall.SIGTERM).exits(143)
			equal(t, s.itemsInSlices("shop"), s.made())
			equal(t, len(pings.Take()), len(s.runs("shop")))
			contains(t, wrapper.err.String(), "!incomplete")
		})
	}
}

func TestEveryRowOfAWorkerIsInOneSlice(t *testing.T) {
	t.Parallel()
	testkit.OnScraperDatabases(t, everyRowIsInOneSlice)
}

func everyRowIsInOneSlice(t *testing.T, database string) {
	s := siteOn(t, "")
	sql(t, database, "CREATE TABLE items (run TEXT, at DOUBLE PRECISION)")
	s.config("[sources.shop]\nslice = '1s'\ndatabase = %q\ntable = 'items'\ntime_column = 'at'\nrun_column = 'run'\n", database)
	wrapper := s.wrap("shop", `echo "$CRAWLWATCH_RUN_ID"; `+untilGo)
	id := strings.TrimSpace(wrapper.start().awaitOutput("\n").out.String())
	// The rows are there before their times come, so none depends on how soon it is committed.
	from := time.Now().Unix() + 3
	for at := from; at < from+3; at++ {
		sql(t, database, fmt.Sprintf("INSERT INTO items VALUES ('%s', %d), ('%[1]s', %[2]d.5), ('other', %[2]d)", id, at))
	}
	await(t, "a slice after the last row", func() bool {
		return slices.ContainsFunc(s.runs("shop"), func(run crawl.Run) bool { return run.FinishedAt.Unix() > from+3 })
	})
	wrapper.signal(syscall.SIGTERM).exits(143)
	equal(t, s.itemsInSlices("shop"), 6)
}

func TestHowAWorkerEndsIsInItsLastSlice(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]struct {
		flags, script string
		code          int
		reason        crawl.Reason
	}{
		"crash":   {"", "exit 3", 3, crawl.ReasonExit},
		"killed":  {"", "kill -9 $$", 137, crawl.ReasonSignal},
		"retried": {"--retries 1", "[ -e tried ] && exit 0; touch tried; exit 3", 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.config("[sources.shop]\nretry_backoff = '0s'\n")
			wrapper := s.wrap("shop --slice 1s --feed out.jl "+ending.flags, `echo '{"a":1}' >>out.jl; `+untilGo+"; "+ending.script).start()
			s.awaitSlices("shop", 1)
			s.write("go", "")
			wrapper.exits(ending.code)
			runs := s.slicesOf("shop")
			equal(t, []any{runs[0].Status, runs[len(runs)-1].Reason}, []any{crawl.OK, ending.reason})
			equal(t, slices.ContainsFunc(runs, func(run crawl.Run) bool { return len(run.Attempts) > 0 }), ending.flags != "")
		})
	}
}

func TestAWrapperThatIsKilledMidSliceIsSeenDead(t *testing.T) {
	s := newSite(t)
	wrapper := s.wrap("shop --slice 1s", worker("echo event=item")).start()
	s.awaitSlices("shop", 1)
	check(t, syscall.Kill(-wrapper.Process.Pid, syscall.SIGKILL))
	wrapper.exits(-1)
	await(t, "its death to be stored", func() bool {
		s.ok("crawl-ingest flush")
		runs := s.slicesOf("shop")
		return runs[len(runs)-1].Reason == crawl.ReasonKilled
	})
}

func TestBeatsAndStopsReachThePresentSliceThroughTheServer(t *testing.T) {
	s := newSite(t)
	_, server := s.serve("crawl-ingest serve")
	step := "echo event=item; [ ! -e go ] || { rm go; crawl-ingest beat --phase resting; }"
	wrapper := s.otherHost().with("CRAWLWATCH_DB=").wrap("shop --slice 1s --retries 3 --server "+server, worker(step)).start()
	s.awaitSlices("shop", 1)
	s.write("go", "")
	await(t, "the beat to be a later slice's", func() bool {
		ids := sql(t, s.db, "SELECT run_id FROM crawl_phases WHERE phase = 'resting'")
		return slices.ContainsFunc(s.slicesOf("shop")[1:], func(run crawl.Run) bool { return slices.Contains(ids, run.ID) })
	})
	await(t, "a slice to be asked to stop", func() bool { return s.command("crawl-checker stop shop --yes").Run() == nil })
	wrapper.exits(143)
	runs := s.slicesOf("shop")
	equal(t, runs[len(runs)-1].Reason, crawl.ReasonStopped)
}

func TestSlicesWaitInTheSpoolWhileTheDatabaseIsAway(t *testing.T) {
	s := newSite(t)
	s.db = s.write("away", "") + "/ops.db"
	s = s.with("CRAWLWATCH_DB="+s.db, "CRAWLWATCH_STATE_DIR="+t.TempDir())
	wrapper := s.wrap("shop --slice 1s", worker("echo event=item")).start().awaitOutput("waits in the spool")
	wrapper.signal(syscall.SIGTERM).exits(143)
	s.ok("sh -c", "rm away; mkdir away")
	s.ok("crawl-ingest flush")
	equal(t, []any{s.itemsInSlices("shop"), len(s.runs("shop")) > 1}, []any{s.made(), true})
}

func TestScrapyAsAWorker(t *testing.T) {
	s := newSite(t)
	scrapy := freshScrapy(t)
	_, url := openShop(t)
	s.write("endless.py", `import os, scrapy
class Endless(scrapy.Spider):
    name, made = "endless", 0
    custom_settings = {"TELNETCONSOLE_ENABLED": False, "DOWNLOAD_DELAY": 0.05}
    start_urls = ["`+url+`"]
    def parse(self, response):
        for _ in range(20):
            self.made += 1
            yield {"id": self.made, "name": "x" * 100}
        if not os.path.exists("go"):
            yield response.request.replace(dont_filter=True)
        self.crawler.signals.connect(self.idle, scrapy.signals.spider_idle)
    def idle(self):
        open("made", "w").write(str(self.made))
        raise scrapy.exceptions.DontCloseSpider
`)
	wrapper := s.command("crawl-ingest run --source shop --slice 1s --feed out.json --", scrapy, "runspider", "endless.py", "-o", "out.json").start()
	s.awaitSlices("shop", 2)
	// Scrapy loses a signal that comes while it is writing to its log.
	s.write("go", "")
	await(t, "the spider to be idle", func() bool { return s.read("made") != "" })
	wrapper.signal(syscall.SIGTERM).exits(0)
	equal(t, s.itemsInSlices("shop"), s.made())
	var requests int64
	for _, run := range s.runs("shop") {
		if run.Requests != nil {
			requests += *run.Requests
		}
	}
	equal(t, requests, s.made()/20)
}

func TestSlicingIsSuggestedAndChecked(t *testing.T) {
	s := newSite(t)
	contains(t, s.fails(2, "crawl-ingest run --source shop --slice 0.5s true"), "at least 1s")
	s.wrap("shop", untilGo).start()
	await(t, "its pulse", func() bool {
		return len(s.runs("shop")) > 0 && len(sql(t, s.db, "SELECT run_id FROM crawl_heartbeats")) > 0
	})
	contains(t, s.ok("crawl-checker status"), "a job that never ends needs run --slice", "!If shop never ends")
	sql(t, s.db, "UPDATE crawl_runs SET started_at = '"+time.Now().UTC().Add(-7*time.Hour).Format(time.RFC3339)+"'")
	contains(t, s.ok("crawl-checker status"), "If shop never ends, wrap it with --slice 15m")
	contains(t, s.ok("crawl-checker status --json"), "seems_endless")
}

func TestAScheduledWorkerHoldsNoPlaceAndIsNotStartedTwice(t *testing.T) {
	s := newSite(t)
	s.config("[scheduler]\nmax_concurrent = 1\n[sources.worker]\nslice = '1s'\ncommand = ['sh', '-c', %q]\n"+
		"[sources.job]\ncommand = ['true']\n", worker("echo event=item"))
	scheduler := s.command("crawl-ingest schedule").start()
	t.Cleanup(func() { _ = scheduler.Process.Signal(syscall.SIGTERM); _ = scheduler.Wait() }) // its jobs have groups of their own
	await(t, "the scheduler to take a trigger", func() bool { return s.command("crawl-ingest trigger worker").Run() == nil })
	s.awaitSlices("worker", 1)
	s.ok("crawl-ingest trigger worker")
	s.ok("crawl-ingest trigger job")
	s.awaitRun("job", crawl.OK)
	scheduler.signal(syscall.SIGTERM).exits(0)
	equal(t, s.itemsInSlices("worker"), s.made())
}
