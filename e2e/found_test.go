package e2e

import (
	"os"
	"syscall"
	"testing"

	"crawlwatch/internal/testkit"
)

func TestAlertsAndShowSayWhatWasFoundInAFeed(t *testing.T) {
	s := newSite(t)
	s.config("[defaults]\nfeed = 'out.json'\nalert_after = 1\n")
	write := func(source, content string) {
		s.write("answer", content)
		s.wrap(source, "cp answer out.json").exits(0)
	}
	write("a", `{"total":2,"data":{"jobs":[{"id":1},{"id":2}]}}`)
	contains(t, s.ok("crawl-checker show", s.latest("a").ID), "JSON, the items at data.jobs")

	write("a", "<!DOCTYPE html><title>Access denied</title>")
	equal(t, s.latest("a").Items, 0)
	s.tells("a: volume collapsed; blind", `web page titled "Access denied"`)

	write("b", `{"jobs":[{"id":1},{"id":2}],"firms":[{"id":3}]}`)
	equal(t, s.latest("b").Items, nil)
	s.tells("b: blind", "set feed_key = 'jobs' (2 items) or feed_key = 'firms' (1 item)")
}

func TestItemsThatMoveAreBlindUntilThatIsSettled(t *testing.T) {
	t.Parallel()
	const jobs, shops = `{"jobs":[{"id":1},{"id":2}]}`, `{"shops":[{"id":1},{"id":2}]}`
	for name, c := range map[string]struct {
		settings, told, ending string
		settle                 func(s *site)
	}{
		"moved back": {"", "found at feed_key = 'jobs', and now at feed_key = 'shops' (2 items)", "recovered", func(s *site) {
			s.write("answer", jobs)
			s.wrap("a", "cp answer out.json").exits(0)
		}},
		"named": {"", "accept the run", "recovered", func(s *site) {
			s.config("[sources.a]\nfeed = 'out.json'\nfeed_key = 'shops'")
			s.wrap("a", "cp answer out.json").exits(0)
		}},
		"accepted": {"private_fields = ['email']", "!shops", "accepted", func(s *site) {
			contains(t, s.ok("crawl-checker accept a --rule blind"), "Accepted blind")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.config("[sources.a]\nfeed = 'out.json'\n%s", c.settings)
			for _, content := range []string{jobs, jobs, shops, shops} {
				s.write("answer", content)
				s.wrap("a", "cp answer out.json").exits(0)
			}
			s.tells("a: blind, its items have moved", c.told)
			s.command("crawl-checker gate a").exits(3)
			c.settle(s)
			s.tells(c.ending)
			s.ok("crawl-checker gate a")
		})
	}
}

func TestAStopWhileTheFeedIsReadIsNamed(t *testing.T) {
	s := newSite(t)
	s.write("answer", bomb(".zst", "a,b\n", "1,2\n"))
	scratch := t.TempDir()
	p := s.with("TMPDIR=" + scratch).command("crawl-ingest run --source a --feed out.csv.zst -- cp answer out.csv.zst").start()
	await(t, "the reading", func() bool { return len(testkit.Must(os.ReadDir(scratch))) > 0 })
	p.signal(syscall.SIGTERM).exits(0)
	contains(t, s.latest("a").Blind["feed"], "a signal stopped crawl-ingest before it had finished; let whatever stops the job wait longer")
	await(t, "the reader's end", func() bool { return len(testkit.Must(os.ReadDir(scratch))) == 0 })
}
