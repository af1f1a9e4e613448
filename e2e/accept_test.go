package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"crawlwatch/internal/crawl"
	"crawlwatch/internal/testkit"
)

const acceptShop = "crawl-checker accept shop"

// findingsOfShop is all that status says of the findings.
func (s *site) findingsOfShop() []map[string]any {
	type report struct {
		Sources []struct{ Findings []map[string]any }
	}
	return decode[report](s.t, s.ok("crawl-checker status --json shop")).Sources[0].Findings
}

func (s *site) firingInShop() (names []string) {
	for _, finding := range s.findingsOfShop() {
		if finding["state"] == "firing" {
			names = append(names, strings.TrimSpace(fmt.Sprint(finding["rule"], " ", finding["field"])))
		}
	}
	return names
}

// breakShop leaves three findings firing, and returns the latest run.
func (s *site) breakShop() string {
	s.record(10, "shop --items 1000 --null price=0 --null title=0")
	s.quiet(1)
	id := s.record(2, "shop --items 600 --null price=600 --null title=300")
	s.tells("volume dropped; 2 fields are missing: price, title.")
	return id
}

func TestAcceptTakesTheRunThatWasShown(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.record(10, "shop --items 1000")
		shown := s.record(2, "shop --items 600")
		s.tells("volume dropped")
		empty := s.record(1, "shop --items 0")
		contains(t, s.ok(acceptShop, "--run", shown, "--rule", "volume"), shown+" (600 items) is the new normal",
			"Accepted volume: 600 items", "Still firing: volume on run "+empty+": 0 items", "median 600", "!Empty runs")
		s.tells("volume collapsed", "!accepted")
		s.record(1, "shop --items 600")
		s.tells(`recovered from "volume`)
	})
}

func TestAcceptOneFindingAndUndoIt(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.breakShop()
		before := s.findingsOfShop()
		contains(t, s.ok(acceptShop+" --rule null_share --field price"),
			"Accepted null_share (price)", "Still firing: volume: 600", "Still firing: null_share (title)")
		equal(t, s.firingInShop(), []string{"volume", "null_share title"})
		s.quiet(1) // the alert goes on for the other two
		contains(t, s.ok(acceptShop+" --field price"), "already accepted")
		run := s.latest("shop")
		equal(t, run.Acceptance,
			crawl.Acceptance{AcceptedFindings: []crawl.Subject{{Rule: "null_share", Field: "price"}}})

		contains(t, s.ok(acceptShop+" --undo --field price"), "no longer accepted", "Now firing: null_share (price)")
		equal(t, s.findingsOfShop(), before)
		s.quiet(1) // the finding is back in its alert
		contains(t, sql(t, s.db, "SELECT body FROM crawl_alerts"), "2 fields are missing: price, title", "!accepted")
		equal(t, s.findingsOfShop(), before)
		contains(t, s.fails(1, acceptShop+" --undo"), "nothing to undo")
	})
}

func TestAcceptWholeAndUndoOneFinding(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		id := s.breakShop()
		contains(t, s.ok(acceptShop),
			"Accepted volume", "Accepted null_share (price)", "Accepted null_share (title)", "!Still")
		contains(t, s.ok("crawl-checker show --json", id), `"accepted":true`, "!accepted_findings")
		s.tells(`"volume dropped; 2 fields are missing: price, title" closed, because the new level was accepted`, "!recovered")
		s.record(1, "shop --items 600 --null price=600 --null title=300")
		s.quiet(1)

		contains(t, s.fails(1, acceptShop+" --undo --rule memory"),
			"memory is not accepted on run "+id, "null_share (price)")
		contains(t, s.ok(acceptShop+" --undo --field title"),
			"in volume and null_share (price) only", "Taken back: null_share (title).")
		equal(t, s.firingInShop(), []string{"null_share title"})
		s.tells("title is missing")
		s.ok(acceptShop+" --undo --run", id)
		equal(t, s.firingInShop(), []string{"volume", "null_share price", "null_share title"})
	})
}

func TestAcceptOfAnEarlierRunClosesAsAccepted(t *testing.T) {
	s := newSite(t)
	s.record(10, "shop --items 1000")
	first := s.record(1, "shop --items 600")
	last := s.record(2, "shop --items 600")
	s.tells("volume dropped")
	s.ok(acceptShop+" --rule volume --run", first)
	s.tells("the new level was accepted")

	// An accept that is no news is not the reason why a later alert ends.
	contains(t, s.fails(1, acceptShop+" --run", last), "broke no rule")
	empty := s.record(1, "shop --items 0")
	s.tells("volume collapsed")
	s.ok("crawl-checker exclude", empty)
	s.tells("runs that it rested on have changed", "!level was accepted")
}

func TestAnAcceptDoesNotHideASettingWithNoData(t *testing.T) {
	s := newSite(t)
	s.config("[sources.goods]\nsegment_by = ['misspelt']")
	s.recordGoods("#", "#")
	contains(t, s.ok("crawl-checker status"), "segment_by has no data")
	s.ok("crawl-checker accept goods")
	s.recordGoods("#", "#")
	contains(t, s.ok("crawl-checker status"), "FIRING", "segment_by has no data")
}

func TestAcceptRefusals(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.config("[sources.shop]\nmax_null_share = { price = 0.1 }\n[sources.new]\n")
		good := s.record(10, "shop --items 1000 --null price=0")
		setOnly := s.record(1, "shop --items 1000 --null price=600")
		bad := s.record(1, "shop --items 600 --errors 500 --null price=600")
		for arguments, want := range map[string]string{
			"--run nope": `there is no run "nope"`,
			"--run " + s.record(1, "other --items 1"):        "belongs to other, not to shop",
			"--run " + s.record(1, "shop --status failed"):   "is failed, so it sets no level",
			"--run " + s.record(1, "shop --items 1 --adhoc"): "exclude --undo",
			"--run " + s.record(1, "shop --status running"):  "has not finished",
			"--rule volum":                  `there is no rule "volum"; name one of parts, blind, http_429, blocked`,
			"--rule memory":                 "memory did not fail on run " + bad + "; on that run you can",
			"--field title":                 `the field "title" did not fail`,
			"--rule volume --run " + good:   "volume failed on run " + bad,
			"--rule error_rate":             "accept does not apply to the rule error_rate",
			"--rule stale":                  "accept does not apply to the rule stale",
			"--field price":                 "null_share (price) failed on a limit that you set",
			"--run " + setOnly:              "a limit that you set",
			"--undo --run " + bad:           "nothing is accepted on run",
			"--undo --run nope --rule nope": "there is no rule",
		} {
			contains(t, s.fails(1, acceptShop+" "+arguments), want)
		}
		contains(t, s.fails(2, acceptShop+" --run", ""), "--run is empty")
		contains(t, s.fails(1, "crawl-checker accept new"), "no successful run")
		contains(t, s.fails(1, "crawl-checker accept shap"), `did you mean "shop"`)
		contains(t, s.ok("crawl-checker runs --json"), "!accepted")

		contains(t, s.ok(acceptShop),
			"Accepted volume", "null_share (price), which accept cannot end", "!Accepted null_share")
	})
}

func TestAcceptAsksAboutACollapseOnATerminal(t *testing.T) {
	s := newSite(t)
	const question = "Accept it? [y/N]"
	s.record(5, "shop --items 1000")
	s.record(1, "shop --items 0")
	answer := func(p *process, text string, meanwhile func()) *process {
		terminal := p.onTerminal()
		p.awaitOutput(question)
		contains(t, &p.out, "Empty runs will be normal", "This will accept volume: 0 items")
		meanwhile()
		testkit.Must(terminal.WriteString(text))
		return p
	}
	for _, no := range []string{"\n", "n\n", "\x04"} {
		answer(s.command(acceptShop), no, func() {}).exits(1)
		equal(t, s.firingInShop(), []string{"volume"})
	}
	unasked := func(line, outcome string) {
		p := s.command(line)
		p.onTerminal()
		contains(t, &p.exits(0).awaitOutput(outcome).out, "!"+question)
	}
	unasked(acceptShop+" --yes", "is the new normal")
	s.ok(acceptShop + " --undo")
	contains(t, s.ok(acceptShop), "Empty runs are now normal")
	s.ok(acceptShop + " --undo")

	answer(s.command(acceptShop), "y\n", func() { s.record(1, "shop --items 400") }).exits(0)
	runs := s.runs("shop")
	equal(t, []bool{runs[0].Accepted, runs[1].Accepted}, []bool{false, true})
	unasked(acceptShop, "It broke no limit, so none moves")
}

func TestAcceptOfOddAndPrivateFields(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const odd = `--größe, "a" (b):'c' \ %s*`
		feed := func(oddValue, email string) string {
			var lines strings.Builder
			for n := range 60 {
				address := strings.ReplaceAll(email, "#", fmt.Sprint(n))
				fmt.Fprintf(&lines, `{"url":"/p/%d",%q:%s,"email":%q}`+"\n", n, odd, oddValue, address)
			}
			return "shop --feed " + s.write("feed.jsonl", lines.String())
		}
		s.record(4, feed("1", "person#@private.example"))
		s.record(2, feed("null", "one@private.example"))
		s.config("[sources.shop]\nprivate_fields = ['email']") // the runs were stored with its values
		contains(t, s.ok(acceptShop, "--field", odd),
			"Accepted null_share ("+odd+")", "values (email)", "!private.example")
		equal(t, s.firingInShop(), []string{"values email"})
		contains(t, s.ok(acceptShop+" --rule values"), "Accepted values (email)", "!private.example")
		contains(t, s.ok(acceptShop+" --undo --field", odd), "in values (email) only", "!private.example")
		equal(t, s.firingInShop(), []string{"null_share " + odd})
	})
}

func TestAcceptsAtOnceAreAllKept(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.breakShop()
		var all []*process
		for _, selector := range []string{"--rule volume", "--field price", "--field title"} {
			all = append(all, s.command(acceptShop+" "+selector).start())
		}
		for _, p := range all {
			p.exits(0)
		}
		equal(t, s.firingInShop(), nil)
	})
}

func TestAcceptedFindingsLast(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		const goodRuns, acceptedRun, allRuns = 10, 11, 80
		var history strings.Builder
		for n := range allRuns {
			figures := `"items":600,"errors":0,"nulls":{"price":600}`
			if n < goodRuns {
				figures = `"items":600,"errors":0,"nulls":{"price":0}`
			}
			at := time.Now().AddDate(0, 0, n-allRuns).Format(time.RFC3339)
			fmt.Fprintf(&history, `{"run_id":"r%d","source":"shop","finished_at":%q,%s}`+"\n", n, at, figures)
		}
		s.ok("crawl-ingest import", s.write("history.jsonl", history.String()))
		id := fmt.Sprint("r", acceptedRun)
		s.ok(acceptShop+" --field price --run", id)
		// Each edit has the runs replayed, so that the verdict rests on what is stored of them.
		edits := 0
		holdsIn := func(where *site) {
			t.Helper()
			edits++
			s.config("retention = '9d'\n[sources.shop]\nalert_after = %d", edits)
			equal(t, where.firingInShop(), nil)
		}
		s.ok("crawl-ingest import history.jsonl")
		s.record(1, "shop --items 600 --run-id "+id)
		holdsIn(s)

		imported := s.with("CRAWLWATCH_DB=" + filepath.Join(s.dir, "imported.db"))
		imported.ok("crawl-ingest import", s.write("export.json", s.ok("crawl-checker runs --json")))
		holdsIn(imported)
		imported.ok(acceptShop + " --undo")
		equal(t, imported.firingInShop(), []string{"null_share price"})

		target := filepath.Join(s.dir, "moved.db")
		s.ok("crawl-checker move", target)
		holdsIn(s.with("CRAWLWATCH_DB=" + target))

		s.quiet(1)
		s.ok("crawl-checker prune")
		equal(t, slices.ContainsFunc(s.runs("shop"), func(run crawl.Run) bool { return run.ID == id }), false)
		holdsIn(s)
		contains(t, s.fails(1, acceptShop+" --undo --run", id), "pruned")
	})
}

func TestUndoEndsTheAlertThatTheAcceptCaused(t *testing.T) {
	s := newSite(t)
	s.record(10, "shop --items 1000")
	s.record(1, "shop --items 9000")
	s.ok(acceptShop)
	s.record(11, "shop --items 9000")
	s.quiet(1)
	s.record(2, "shop --items 1000")
	s.tells("volume dropped")
	s.ok(acceptShop + " --undo")
	s.tells(`" closed`, "runs that it rested on have changed", "!recovered")
}
