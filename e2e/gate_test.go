package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/finding"
	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

const heldBack = 3

type gateResult struct {
	Good               bool
	Outcome, Message   string
	RunID              *string `json:"run_id"`
	Findings, Unjudged []finding.Finding
}

// gate demands this outcome, with its exit code, and these parts in what is printed without --json.
func (s *site) gate(arguments, outcome string, parts ...string) gateResult {
	s.t.Helper()
	code, answer := heldBack, ": held back. "
	if outcome == "good" {
		code, answer = 0, ": good. "
	}
	contains(s.t, s.command("crawl-checker gate "+arguments).exits(code).out.String(), append(parts, answer)...)
	result := decode[gateResult](s.t, s.command("crawl-checker gate --json "+arguments).exits(code).out.String())
	equal(s.t, []any{result.Outcome, result.Good}, []any{outcome, code == 0})
	return result
}

func ago(span time.Duration) string { return time.Now().Add(-span).Format(time.RFC3339) }

func TestGateNeedsOneFailureAndADryRunChangesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[sources.a]\nseverity = 'critical'")
		s.record(4, "a --items 100 --errors 0")
		s.gate("a", "good", "100 items")
		s.quiet(1)
		s.ok("crawl-checker silence a --for 1d")
		id := s.record(1, "a --items 40 --errors 30")

		stored := func() (all [][]string) {
			for _, query := range []string{"run_id FROM crawl_queue", "state FROM crawl_sources", "memory FROM crawl_baselines",
				"count(*) FROM crawl_alerts", "count(*) FROM crawl_outbox", "count(*) FROM crawl_judged"} {
				all = append(all, sql(t, s.db, "SELECT "+query))
			}
			return all
		}
		before := stored()
		unjudged := s.gate("a --dry-run", "bad", id, "2 checks", "volume dropped\n  40 items", "crawl-checker diff", "too many errors")
		equal(t, stored(), before)
		equal(t, len(s.slack.Requests())+len(s.deadMan.Requests()), 0)
		first := unjudged.Findings[0]
		equal(t, []any{unjudged.RunID, first.Rule, first.State, first.Severity}, []any{id, "volume", "pending", "critical"})

		s.quiet(1)
		equal(t, s.gate("a --dry-run", "bad"), unjudged)
		s.ok("crawl-checker accept a")
		s.gate("a", "bad", "too many errors", "!volume")
		s.record(1, "a --items 40 --errors 0")
		s.gate("a", "good")
	})
}

func TestGateLetsNoEarlierRunVouch(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		const scraper = "echo event=stats items=100"
		good := func() {
			s.wrap("a", scraper).exits(0)
			s.gate("a", "good")
		}
		good()
		s.quiet(1)
		s.wrap("a --adhoc", scraper).exits(0)
		s.gate("a", "excluded")
		good()
		s.ok("crawl-checker exclude", s.latest("a").ID)
		s.gate("a", "excluded")
		good()
		s.wrap("a", scraper+"; exit 4").exits(4)
		s.gate("a", "failed", "failed (exit 4)", "runs are failing")
		good()

		running := s.wrap("a --lock skip", untilGo+"; "+scraper).start()
		s.awaitRun("a", crawl.Running)
		s.gate("a", "running", "has not reported its end")
		s.otherHost().gate("a", "running")
		s.wrap("a", scraper).exits(0)
		s.gate("a", "skipped", "the lock is held by")
		s.tells("runs are failing, and has since recovered", "The gate held the run back.", "!event=stats")
		s.gate("a", "skipped")
		s.write("go", "")
		running.exits(0)
		s.gate("a", "good")
	})
}

func TestGateHoldsBackWhatIsNotChecked(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[sources.listed]\n[sources.retired]\nretired = true\n[sources.chore]\ndisable = ['volume']\n" +
			"[sources.keyed]\nkey = 'url'")
		s.record(1, "retired --items 5")
		s.gate("retired", "no_run", "it is retired")
		equal(t, s.gate("listed", "no_run", "It has no run").RunID, nil)
		s.gate("lsted", "no_run", `did you mean "listed"`)
		for _, source := range []string{"uncounted", "chore"} {
			s.record(1, source)
			s.gate(source, "unchecked", "has no item count", "--feed", "!disable")
		}

		feed := s.write("feed.jsonl", goods(1, "#"))
		s.record(1, "a --feed "+feed)
		s.gate("a", "good")
		s.record(1, "a --feed "+s.write("feed.jsonl", goods(2, "#")+`{"url":"/p`))
		s.gate("a", "bad", "its feed is damaged", "cut off at line 61", "Note: ")
		s.record(1, "a --feed "+s.write("feed.jsonl", goods(3, "#")))
		s.config("[sources.a]\nkey = 'url'")
		s.gate("a", "unchecked", "not counted in its latest run: duplicates")

		s.record(1, "ahead --items 5 --finished-at "+ago(-time.Hour))
		s.gate("ahead", "unchecked", "in the future")
		s.pass()
		s.gate("ahead", "unchecked", "in the future")

		s.record(1, "b --items 5")
		const insert = "INSERT INTO crawl_runs (run_id, source, started_at, finished_at, status) " +
			"VALUES ('%s', 'b', '%s', '%[2]s', 'odd')"
		sql(t, s.db, fmt.Sprintf(insert, "old", ago(time.Hour)))
		s.gate("b", "good")
		sql(t, s.db, fmt.Sprintf(insert, "new", ago(-time.Second)))
		s.gate("b", "unchecked", `Run "new" may be the latest`)
		s.ok("crawl-checker exclude new")
		s.gate("b", "good")
	})
}

func TestGateAndAlertsThatAreOpen(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[sources.late]\nmax_age = '1h'")
		s.record(1, "late --items 5 --finished-at "+ago(3*time.Hour))
		contains(t, s.ok("crawl-checker status late"), "stale: ")
		s.gate("late", "too_old", "ended 3h ago, and the source is stale")
		s.gate("late --within 4h", "good")
		s.gate("late --within 2h", "too_old", "ended 3h ago; the limit is 2h")

		earlier := s.record(2, "a --items 100 --errors 50")
		s.record(1, "a --items 100")
		result := s.gate("a", "unchecked", "too many errors", "Not judged on this run. On run "+earlier)
		equal(t, []int{len(result.Findings), len(result.Unjudged)}, []int{0, 1})

		for range 4 {
			s.record(1, "flapping --items 100 --errors 50")
			s.record(1, "flapping --items 100 --errors 0")
		}
		contains(t, s.ok("crawl-checker status flapping"), "FIRING", "it comes and goes")
		s.gate("flapping", "good")
	})
}

// The rule duration has a finding about the latest run and one about those in progress, and status shows only one.
func TestGateGoesByTheRunsOwnDuration(t *testing.T) {
	s := newSite(t)
	s.config("[sources.a]\nmax_duration = '10m'")
	post := s.poster()
	post("runs", `{"source":"a","run_id":"stuck","status":"running","started_at":%q}`, ago(time.Hour))
	post("heartbeats", `{"source":"a","run_id":"stuck","pulse":true}`)
	post("runs", `{"source":"a","items":5,"duration_sec":60}`)
	contains(t, s.ok("crawl-checker status a"), "run is taking too long")
	s.gate("a", "good")
	post("runs", `{"source":"a","items":5,"duration_sec":900}`)
	s.gate("a", "bad", "runs are too slow", "!taking too long")
}

func TestGateAfterAnUpgrade(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		s.restoreReleased()
		s.gate("shop", "bad", "volume collapsed")
		s.record(1, "shop --items 100")
		s.gate("shop", "good")
	})
}

func TestGateLooksInTheSpool(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		cutOff := s.with("CRAWLWATCH_SERVER=http://" + testkit.Must(rig.FreeAddress()))
		cutOff.record(1, "a --items 100")
		s.record(1, "a --items 100")
		cutOff.record(1, "another --items 100")
		s.gate("a", "good")
		id := cutOff.record(1, "a --items 100")
		equal(t, s.gate("a", "spooled", id).RunID, nil)
		s.gate("another", "spooled")
		waiting := testkit.Must(filepath.Glob(s.dir + "/state/spool/*"))
		equal(t, len(waiting), 3)
		check(t, os.Rename(waiting[2], waiting[2]+".damaged"))
		s.gate("a", "spooled", id)
		s.record(1, "a --items 100")
		s.gate("a", "good")

		s.writeAt(time.Now().Add(-time.Hour), "state/spool/old.jsonl", "{")
		s.gate("a", "good")
		s.writeAt(time.Now(), "state/spool/new.jsonl", "{")
		s.gate("a", "spooled", "new.jsonl may hold a newer run")
		check(t, os.RemoveAll(s.dir+"/state/spool"))

		killed := cutOff.wrap("a", "echo begun; "+untilGo).start().awaitOutput("begun")
		killed.signal(syscall.SIGKILL)
		s.write("go", "")
		killed.exits(-1)
		s.gate("a", "running", "has not reported its end")
	})
}

func TestGateThatCannotLook(t *testing.T) {
	s := newSite(t)
	contains(t, s.fails(1, "crawl-checker gate a"), "no such file")
	equal(t, testkit.Must(filepath.Glob(s.dir+"/*.db")), nil)
	contains(t, s.fails(1, "crawl-checker gate a --db", s.write("notes.db", strings.Repeat("text ", 100))), "not a database")
	s.fails(1, "crawl-checker gate a --db postgres://nobody@"+testkit.Must(rig.FreeAddress())+"/none")

	s.record(1, "a --items 5")
	contains(t, s.fails(2, "crawl-checker gate", ""), "the source is required")
	contains(t, s.fails(2, "crawl-checker gate a --within 0s"), "--within")
	s.config("max_age =")
	s.fails(2, "crawl-checker gate a")
}

func TestGateCannotReadAnotherUsersSpool(t *testing.T) {
	s := newSite(t)
	s.openToOthers()
	check(t, os.Chown(s.dir, owner, owner))
	s.command("crawl-ingest record --source a --items 5").asUser(owner).exits(0)
	s.writeAt(time.Now(), "state/spool/theirs.jsonl", "{}")
	check(t, os.Chmod(s.dir+"/state/spool/theirs.jsonl", 0o600))
	gate := s.command("crawl-checker gate a").asUser(owner).exits(heldBack)
	contains(t, gate.out.String(), "theirs.jsonl", "permission denied")
	check(t, os.Chmod(s.dir+"/state/spool", 0o700))
	contains(t, s.command("crawl-checker gate a").asUser(owner).exits(1).err.String(), "the spool may hold a newer run")
}

func TestGateSaysWhenItHasNoLimitYet(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 1000")
	s.gate("a", "good", "No lower limit for its items is known yet")
	s.record(1, "a --items 5")
	s.gate("a", "bad", "expected at least 200")
	s.record(1, "a --items 1000")
	s.gate("a", "good", "!No lower limit")
}

func TestGateAndStatusPrintACause(t *testing.T) {
	s := newSite(t)
	s.record(1, "a --items 0")
	s.gate("a", "bad", "!cause")
	s.record(1, "a --items 0 --status-count 200=3")
	equal(t, s.gate("a", "bad", "volume collapsed (cause: layout)").Findings[0].Cause, "layout")
	contains(t, s.ok("crawl-checker status a"), "firing (cause: layout)")
}

// repeated is as many items as goods, all from the first page.
func repeated() string {
	const page, pages = 6, 10
	lines := strings.SplitAfter(goods(0, "#"), "\n")
	return strings.Repeat(strings.Join(lines[:page], ""), pages)
}
