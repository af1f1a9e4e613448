package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

func TestScheduler(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const jobs = `[scheduler]
max_concurrent = 1
[sources.missed]
command = 'echo "$GREETING from $(basename $PWD)" >>../ran; echo event=stats items=3'
workdir = "work"
env_file = "job.env"
schedule = "yearly"
[sources.slow]
command = ["sh", "-c", "trap 'exit 9' TERM; echo slow started; while :; do sleep 0.1; done"]
`
		s.config(jobs)
		s.write("work/x", "")
		s.write("job.env", "\uFEFF# a comment\r\nexport GREETING=\"hello there\"\r\n")
		s.record(1, "missed --finished-at 2020-06-01")
		contains(t, s.fails(1, "crawl-ingest trigger slow"), "no scheduler")
		s.fails(2, "crawl-ingest trigger unknown")

		scheduler, url := s.serve("crawl-ingest schedule")
		other := s.otherHost().command("crawl-ingest schedule missed").start().awaitOutput("scheduler started")
		await(t, "the catch-up", func() bool { return s.read("ran") != "" && s.latest("missed").Status == crawl.OK })
		other.signal(syscall.SIGTERM).exits(0)
		await(t, "readiness", func() bool { return get(t, url+"/health/ready", "").status == 200 })

		s.config(jobs + "[sources.added]\ncommand = 'echo added ran'")
		scheduler.awaitOutput("config reloaded")
		await(t, "the new source", func() bool { return s.command("crawl-ingest trigger added").Run() == nil })
		scheduler.awaitOutput("added ran")
		s.config("broken = ")
		scheduler.awaitOutput("was not reloaded")
		s.config(jobs)

		s.ok("crawl-ingest trigger slow")
		scheduler.awaitOutput("slow started")
		s.ok("crawl-ingest trigger missed") // must wait for the one free place
		await(t, "the trigger to be taken", func() bool { return sql(t, s.db, "SELECT source FROM crawl_triggers") == nil })
		scheduler.signal(syscall.SIGTERM).exits(0)
		equal(t, []any{s.read("ran"), s.latest("slow").ExitCode, sql(t, s.db, "SELECT name FROM crawl_schedulers")}, []any{"hello there from work\n", 9, nil})
	})
}

func TestStalledSchedulerIsReported(t *testing.T) {
	s := newSite(t)
	s.config("[sources.a]\ncommand = 'true'\nschedule = 'yearly'")
	scheduler := s.command("crawl-ingest schedule").start()
	await(t, "its beat", func() bool { return s.command("crawl-ingest trigger a").Run() == nil })
	s.awaitRun("a", crawl.OK)
	s.quiet(1)
	scheduler.signal(syscall.SIGKILL).exits(-1)
	sql(t, s.db, "UPDATE crawl_schedulers SET beat_at = beat_at - 600000000")
	s.tells("scheduler has stalled")
	s.command("crawl-ingest schedule").start()
	await(t, "its beat", func() bool { return s.command("crawl-ingest trigger a").Run() == nil })
	s.tells(`" is over`)
}

func TestOneProducerAmongHosts(t *testing.T) {
	t.Parallel()
	s := siteOn(t, testkit.Postgres(t))
	s.config("[sources.a]\ncommand = 'echo scraping'\nschedule = 'yearly'")
	hosts := []*site{s.otherHost(), s.otherHost()}
	for range testkit.Size(100, 5) {
		stdin, release, err := os.Pipe()
		check(t, err)
		var racers []*process
		for _, host := range hosts {
			p := host.wrap("a", "echo producing; cat")
			p.Stdin = stdin
			racers = append(racers, p.start())
		}
		for _, p := range racers {
			await(t, "a racer to win or lose", func() bool { return p.out.String() != "" || strings.Contains(p.err.String(), "skipped") })
		}
		check(t, release.Close())
		equal(t, racers[0].exits(0).out.String()+racers[1].exits(0).out.String(), "producing\n")
		contains(t, racers[0].err.String()+racers[1].err.String(), "the lock is held by run ")
		check(t, stdin.Close())
	}

	holder := hosts[0].wrap("a", "echo producing; sleep 600").start().awaitOutput("producing")
	check(t, syscall.Kill(-holder.Process.Pid, syscall.SIGKILL))
	holder.exits(-1)
	equal(t, hosts[1].ok("crawl-ingest run --source a --lock wait --scheduled"), "scraping\n")
	late := hosts[0].command("crawl-ingest run --source a --scheduled").exits(0)
	contains(t, late.out.String()+late.err.String(), "!scraping", "was claimed by")
}

func TestGeneratedUnitsAndCrontab(t *testing.T) {
	s := newSite(t)
	analyze := testkit.Need(t, "systemd-analyze", "the package systemd")
	s = s.with("CRAWLWATCH_CONFIG="+s.write(`odd 50% $HOME "dir's"/c.toml`, `[sources.'odd 100% $x "name"']
command = ["echo", "it ran"]
schedule = "30 6 * * 1-5"
timeout = "1h"
jitter = "5m"
[sources.elsewhere]
command = "echo must not run"
schedule = "0 0 29 2 *"
timezone = "Asia/Kathmandu"
pm2_app = "app"`), "TZ=UTC")
	files := strings.Fields(s.ok("crawl-ingest units --dir units"))
	equal(t, len(files), 6)
	equal(t, s.command(analyze+" verify", files...).exits(0).err.String(), "")
	contains(t, s.ok("crawl-ingest units"), `--source "odd 100%% $$x \"name\""`, "RandomizedDelaySec=300", "Persistent=true", "TimeoutStartSec=4500", "OnCalendar=*-*-* *:*:00")

	var output string
	for line := range strings.Lines(s.ok("crawl-ingest units --crontab")) {
		if strings.Contains(line, "crawl-ingest --config") {
			equal(t, strings.Count(line, "%"), strings.Count(line, `\%`))
			output += s.ok("sh -c", strings.ReplaceAll(strings.SplitN(line, " ", 6)[5], `\%`, "%"))
		}
	}
	equal(t, []any{output, len(s.runs(`odd 100% $x "name"`))}, []any{"it ran\n", 1})

	shipped := testkit.Must(filepath.Glob(testdata("../../systemd/crawl*")))
	equal(t, []any{len(shipped), s.command(analyze+" verify", shipped...).exits(0).err.String()}, []any{4, ""})
}

func TestWeekdayJobIsNotStaleOnSunday(t *testing.T) {
	s := newSite(t)
	s.config("[defaults]\nmax_age = '26h'\n[sources.a]\nschedule = '30 6 * * 1-5'\ntimezone = 'Asia/Hong_Kong'\ngrace = '30m'")
	s.record(1, "a --finished-at 2026-10-02T06:35:00+08:00")
	s.now = testkit.Must(time.Parse(time.RFC3339, "2026-10-05T06:00:00+08:00"))
	s.quiet(5)
	s.tells("a: stale", "its slot is 2026-10-04 22:30 UTC, with 30m of grace")
}
